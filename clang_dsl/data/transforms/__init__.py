"""Changes to the features that are fitted once and can be applied to new rows."""
