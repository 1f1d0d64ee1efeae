"""`python -m geattr`."""

from geattr._cli.main import run

run()
