"""What the steps on series share."""
