"""Protobuf text, as GE prints it."""
