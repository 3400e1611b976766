"""Everything that might fill a field, with the facts that the clues ask about."""
