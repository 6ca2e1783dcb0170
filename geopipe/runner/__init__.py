"""Runs a recipe's steps in order: their columns, their rows, their failures and their reuse."""
