"""The `geattr` command: a thin layer that prints what the library computes."""
