"""What the steps that work on a map share."""
