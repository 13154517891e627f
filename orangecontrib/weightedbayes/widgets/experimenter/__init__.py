"""The parts of the Experimenter."""
