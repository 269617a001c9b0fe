"""What a sheet's columns mean, and the dataset that they make."""
