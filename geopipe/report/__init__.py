"""Turns a finished run into files: the report, its tables and figures, and `results.json`."""
