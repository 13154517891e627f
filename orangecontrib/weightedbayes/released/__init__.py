"""All that exists only so that what earlier releases pickled still opens.

The versions of a scorecard's own state are in `model.migrations`.
"""
