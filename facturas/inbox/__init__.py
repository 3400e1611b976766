"""The one API over the index: allowed folders, queries, result schemas and exports."""
