# A dendrogram with base R.
paths <- commandArgs(trailingOnly = TRUE)
tree <- hclust(dist(read.csv(paths[1], row.names = 1)), method = "average")
svg(paths[2], width = 30, height = 6)
plot(tree)
invisible(dev.off())
cat(sprintf('{"quality": %.10g}', max(tree$height)))
