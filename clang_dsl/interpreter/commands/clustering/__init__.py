"""`cluster`, and the constraints that it honours."""
