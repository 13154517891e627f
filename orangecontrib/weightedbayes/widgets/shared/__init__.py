"""What several widgets share: base classes, controls, lists and messages."""
