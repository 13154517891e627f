"""The parts of the Attribute Weights widget."""
