"""Figures as plain data (`spec`), and the code that draws them."""
