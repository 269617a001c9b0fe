# A k-means scatter with base R.
paths <- commandArgs(trailingOnly = TRUE)
features <- Filter(is.numeric, read.csv(paths[1]))
set.seed(0)
model <- kmeans(features, centers = 3, nstart = 10)
svg(paths[2])
plot(prcomp(features)$x[, 1:2], col = model$cluster)
invisible(dev.off())
cat(sprintf('{"quality": %.10g}', model$tot.withinss))
