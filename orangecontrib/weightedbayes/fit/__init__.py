"""The mathematics: arrays in, arrays out, with no Orange and no Qt.

The data's way is `dataset`, `screening`, `sample`, `binning` and `counts`, then one learner's own
folder, such as `weighting`. `algorithms` puts those steps in order.
"""
