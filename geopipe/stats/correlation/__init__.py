"""Correlations of one pair and of many, with ties, skew and replicates."""
