"""What a caller may reach and how it asks: allowed folders, paths, typed text and paging."""
