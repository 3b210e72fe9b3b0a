"""The `segment` command's work: any table in, and memberships and a report out."""
