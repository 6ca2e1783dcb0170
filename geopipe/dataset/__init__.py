"""The table, with what is known of each column."""
