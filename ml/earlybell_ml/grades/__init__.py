"""Course grades, forecast from incomplete transcripts."""
