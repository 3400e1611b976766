"""What changes the journal or the index."""
