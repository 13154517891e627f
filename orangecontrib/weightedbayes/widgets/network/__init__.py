"""The parts of the Tree-Augmented Naive Bayes widget."""
