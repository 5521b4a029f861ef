"""Text to Sudachi's tokens, and the table that holds them."""
