"""Holders: mappings of attributes, with their text and JSON dumps."""
