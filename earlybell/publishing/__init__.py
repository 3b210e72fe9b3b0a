"""The warehouse and its copies: written beside themselves, audited, and swapped in."""
