"""The reference pages: geattr's own, and the one in each generated package."""

from __future__ import annotations

import importlib
from collections.abc import Mapping

from ..package import Package
from ..render import Origin, render
from .accessors import accessor_page
from .public_names import describe_module

__all__ = ["render_package_reference", "render_reference"]

_PUBLIC_MODULES = ("geattr", "geattr.tensors", "geattr.tile", "geattr.domi")


def render_package_reference(name: str, package: Package, origin: Origin) -> str:
    """Return the page that lists a package's accessors."""
    return render("package_reference.md.j2", origin, page=accessor_page(name, package))


def render_reference(packages: Mapping[str, Package], origin: Origin) -> str:
    """Return the page that has every public name. `packages` are keyed by their import names."""
    pages = [accessor_page(name, package) for name, package in packages.items()]
    accessors = {name for page in pages for name in page.names}
    modules = {
        name: describe_module(importlib.import_module(name), skip=accessors)
        for name in _PUBLIC_MODULES
    }
    return render("reference.md.j2", origin, modules=modules, pages=pages)
