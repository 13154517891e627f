"""The workflows under Help → Example Workflows, and their data, from `scripts.make_examples`."""

from pathlib import Path

#: What `weightedbayes canvas` opens.
MAIN_WORKFLOW = Path(__file__).with_name("0-weighted-bayes.ows")
