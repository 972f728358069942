"""One-sided tests that events are commoner than a predicted rate. The counts may be effective ones, and not whole."""

from scipy.special import betainc


def binomial_test(events: float, trials: float, predicted: float) -> float:
    """The chance of this many events or more."""
    return float(betainc(events, trials - events + 1, predicted)) if events else 1.0


def jeffreys_test(events: float, trials: float, predicted: float) -> float:
    """The chance, from Jeffreys' prior, that the true rate is no more than the predicted one."""
    return float(betainc(events + 0.5, trials - events + 0.5, predicted))
