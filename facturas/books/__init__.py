"""Readings and decisions to ledger entries, summaries and returns. Pure."""
