"""What a project keeps for good: its runs and predictions, their checksums, and recovery."""
