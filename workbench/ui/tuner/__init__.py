"""The tuner: move a parameter, and watch the charts follow."""

from workbench.ui.tuner.widget import Tuner, tuner

__all__ = ["Tuner", "tuner"]
