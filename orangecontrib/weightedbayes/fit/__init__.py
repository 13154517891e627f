"""The mathematics: arrays in, arrays out, with no Orange and no Qt.

The data's way is `sample`, `binning`, `coding`, `counts`, then `weighting`, `selection` or
`refinement`, and last `scores`, which predicts.
"""
