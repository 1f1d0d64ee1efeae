"""The `.om` container, and the encodings inside it."""
