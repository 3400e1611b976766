"""A spreadsheet's cells to lists of sales, takings or purchases, with a document for each row."""
