"""The files that AEAT's site imports."""
