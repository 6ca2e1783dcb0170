"""YAML with positions, to validated models, or to problems with their file, line and column."""
