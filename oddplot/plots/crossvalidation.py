"""Cross-validated logistic regression, with many panels and folds fitted in one batch."""

import numpy as np

from oddplot.panels import Floats

# A normal prior with a standard deviation of 10 on each standardised coefficient. It leaves an
# ordinary fit as it is, and gives one where the classes are separated or predictors collinear.
RIDGE = 0.01
MAX_STEPS = 30
# A batch's largest array holds about this many numbers, so that it stays in the CPU's cache.
BATCH = 200_000


def held_out_scores(design: Floats, classes: Floats, folds: int) -> Floats:
    """Each row's log odds, from a model fitted to the other folds of its own panel.

    `design` is shaped (panels or 1, terms, rows). `classes` holds 0, 1, or NaN for padding; each
    class's rows are dealt to the folds in turn.
    """
    places = np.where(classes == 1, (classes == 1).cumsum(axis=1), -(classes == 0).cumsum(axis=1))
    fold = np.where(classes == 1, places - 1, places)[:, None] % folds
    training = (fold != np.arange(folds)[:, None]) & ~np.isnan(classes)[:, None]
    outcomes = np.nan_to_num(classes)[:, None]
    scores = np.empty_like(classes)
    size = max(1, BATCH // (folds * design[0].size))
    for start in range(0, len(classes), size):
        batch = slice(start, start + size)
        terms = design[batch] if len(design) > 1 else design
        log_odds = _fit(terms, outcomes[batch], training[batch]) @ terms
        scores[batch] = np.take_along_axis(log_odds, fold[batch], axis=1)[:, 0]
    return scores


def _fit(design: Floats, outcomes: Floats, training: np.ndarray) -> Floats:
    """Coefficients shaped (panels, folds, terms), by Newton's method."""
    terms = design.shape[1]
    transposed = design.swapaxes(1, 2)
    coefficients = np.zeros((*training.shape[:2], terms))
    for _ in range(MAX_STEPS):
        chances = 1 / (1 + np.exp(np.minimum(-coefficients @ design, 50)))
        gradient = (training * (outcomes - chances)) @ transposed - RIDGE * coefficients
        weighted = (training * chances * (1 - chances))[:, :, None] * design[:, None]
        curvature = weighted @ transposed[:, None] + RIDGE * np.eye(terms)
        step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
        # A long step can overshoot and never come back.
        longest = np.abs(step).max(axis=2, keepdims=True)
        coefficients += step * (4 / longest.clip(4))
        if longest.max() < 1e-3:
            break
    return coefficients
