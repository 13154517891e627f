"""Makers of the project's generated files. Run one with `python -m scripts.NAME`."""
