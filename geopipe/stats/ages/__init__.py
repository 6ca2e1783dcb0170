"""Weighted means, and the comparison of whole distributions."""
