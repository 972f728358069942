"""The group shortcut, in a sentence."""

from evalsheet.results import Results, Shortcut
from evalsheet.wording.phrases import quantity


def shortcut_figures(results: Results, shortcut: Shortcut) -> str:
    pooled = results.estimate(shortcut.alone.metric)
    assert pooled
    model, alone, within = (quantity(results, e, bare=True) for e in (pooled, shortcut.alone, shortcut.within))
    inside = f", and the model reaches {within} within groups" if within else ""
    return f"{results.measures[pooled.metric].label} is {model}, but the group alone gives {alone}{inside}."
