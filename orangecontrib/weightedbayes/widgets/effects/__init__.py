"""The parts of Attribute Effects."""
