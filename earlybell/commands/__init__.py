"""The commands. Each module holds one function of its own name, and imports what is slow inside it."""
