"""Moved to `dependence`."""

from evalsheet.estimators.dependence import Dependence

__all__ = ["Dependence"]
