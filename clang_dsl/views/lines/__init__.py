"""`view lines`: values across the columns, cluster by cluster."""
