"""The parts of the Compact Naive Bayes widget: the card, and the curve of its sizes."""
