"""The parts of Database Table."""
