"""The output of `python -m codegen`: one package for each schema."""
