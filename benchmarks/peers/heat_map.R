# A clustered heat map with base R.
paths <- commandArgs(trailingOnly = TRUE)
cells <- as.matrix(read.csv(paths[1], row.names = 1))
tree_of <- function(rows) hclust(as.dist(1 - cor(t(rows))), method = "average")
row_tree <- tree_of(cells)
svg(paths[2])
heatmap(cells, as.dendrogram(row_tree), as.dendrogram(tree_of(t(cells))),
        scale = "none", useRaster = TRUE)
invisible(dev.off())
cat(sprintf('{"quality": %.10g}', max(row_tree$height)))
