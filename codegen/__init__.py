"""The generator: a table of kinds and a schema go in, and a typed package comes out."""
