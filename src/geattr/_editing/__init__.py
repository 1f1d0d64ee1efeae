"""Changing a file's values and ops, as the command does."""

from geattr._editing.values import set_from_text, value_at

__all__ = ["set_from_text", "value_at"]
