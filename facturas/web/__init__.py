"""The review page: a thin face over the inbox."""
