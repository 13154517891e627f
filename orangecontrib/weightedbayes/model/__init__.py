"""The model as a plain value: its tables, their scoring, and its stored state."""
