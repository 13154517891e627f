"""The parts of the Weight of Evidence widget."""
