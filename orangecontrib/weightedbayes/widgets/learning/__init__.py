"""The parts of the learner widgets."""
