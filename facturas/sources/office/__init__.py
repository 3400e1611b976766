"""Documents that hold text but no places: Word, spreadsheets and HTML.

Each format's module turns its file into `blocks`, and `typesetting` lays those out as pages of
positioned words, as near to their print as the reader needs.
"""
