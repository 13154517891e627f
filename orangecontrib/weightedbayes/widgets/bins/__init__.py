"""The parts of Edit Bins. `attributes`, `counting` and `measures` compute, and use no Qt class."""
