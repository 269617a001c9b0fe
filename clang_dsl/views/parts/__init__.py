"""Drawing parts that the views share."""
