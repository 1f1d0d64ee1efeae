"""Dataclasses to and from attributes."""
