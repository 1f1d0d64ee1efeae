"""`geattr generate`, which the generator defines."""

from importlib import import_module

import click

# A type checker cannot follow this import in a checkout, where the generator is `codegen`.
generate_command: click.Command = import_module(
    "geattr._generator.codegen.command"
).generate_command
