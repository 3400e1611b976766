"""A client's screens, a module for each."""
