"""The generator's one error."""


class GenerationError(Exception):
    """A table or a schema is wrong. Each argument is one problem."""

    def __str__(self) -> str:
        return "\n".join(self.args)
