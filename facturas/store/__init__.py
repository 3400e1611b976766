"""All the SQL: the index, which is a cache, and the journal of decisions, which is not."""
