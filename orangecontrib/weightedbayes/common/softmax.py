"""From scores to probabilities, and their log loss."""

import numpy as np


def softmax(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the probabilities of scores (rows, classes), and the log of each row's divisor."""
    # NumPy reduces many long lines far faster than many short ones.
    by_class = scores.T.copy()
    top = by_class.max(axis=0)
    by_class -= top
    np.exp(by_class, out=by_class)
    total = by_class.sum(axis=0)
    by_class /= total
    return by_class.T, top + np.log(total)


def log_loss(scores: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the summed log loss of scores (rows, classes), and its gradient in the scores."""
    rows = np.arange(len(y))
    gradient, log_divisors = softmax(scores)
    gradient[rows, y] -= 1
    gradient *= weights[:, None]
    return float(np.sum(weights * (log_divisors - scores[rows, y]))), gradient
