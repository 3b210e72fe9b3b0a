"""What a student may ask of the project: to see all that it holds on them, and to be erased."""
