"""Answers to the questions that people ask of a model file. Nothing here edits.

Each part is imported on its own, so that a command does not wait for the others to load.
"""
