"""Changing a file's values and ops, as the command does."""

from geattr._editing.extracting import extract
from geattr._editing.values import set_from_text

__all__ = ["extract", "set_from_text"]
