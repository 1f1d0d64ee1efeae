"""Attribute paths, on any Python object and on IR messages."""
