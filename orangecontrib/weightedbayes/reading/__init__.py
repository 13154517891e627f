"""CSV files and workbooks as people save them, read without Orange.

A `Sheet` finds the table and gives its cells as text, in chunks. `spelling` rewrites their numbers
and dates in the plain way. What is in doubt raises a ValueError, and what is left out is a warning.
"""
