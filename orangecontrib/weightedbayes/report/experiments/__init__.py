"""What the scores of learners on many data sets show: measures, tests and tables."""
