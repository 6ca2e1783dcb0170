"""Builds the figure specs that several steps share, from columns. Nothing here draws."""
