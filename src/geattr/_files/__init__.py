"""Real files: `.om` models, `.air` graphs and text dumps."""
