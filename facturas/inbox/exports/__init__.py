"""The files that are written for other programs."""
