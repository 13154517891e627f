"""Files and folders as people save them, read without Orange.

`Files` finds the table and gives its cells in chunks, and the schema says what they mean. What is
in doubt raises a ValueError, and what is left out is a warning.
"""
