"""A file to a Dataset: one reader for each format, then one layout step, then one cell parser."""
