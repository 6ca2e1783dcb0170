"""Variograms, kriging, and places on a map or on the globe."""
