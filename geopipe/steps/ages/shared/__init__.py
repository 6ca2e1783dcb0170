"""What several steps of this family use."""
