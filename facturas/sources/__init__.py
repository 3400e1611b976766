"""Bytes to pages of positioned words, or to an e-invoice's own account of itself."""
