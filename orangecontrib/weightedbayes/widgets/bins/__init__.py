"""The parts of Edit Bins."""
