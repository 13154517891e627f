"""A model as a query, a workbook or a page, and the files that hold them."""
