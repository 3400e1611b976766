"""Keeps the index equal to the folders: sweep, hash, parse, watch and reindex."""
