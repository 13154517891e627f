"""Files and folders as DataFrames, read without Orange. Start at `files.Files`.

What is in doubt raises a ValueError, and what is left out is a warning.
"""
