"""Writing a model. Everything that can refuse comes before the first write."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from geattr._errors import FormatError, RangeError, wrong_type
from geattr._files.atomic import real_path, replacing
from geattr._files.carrying import Luggage
from geattr._formats import FORMATS, Contents, Draft, Format

if TYPE_CHECKING:
    from geattr._files.source import Source
    from geattr._generated.ge.messages import ModelDef

_MOST_LISTED = 20


def save(
    source: Source,
    target: str | os.PathLike[str] | BinaryIO,
    stated_format: str | None,
    *,
    weights: bool,
    number: int | None,
    drop_unknown: bool,
) -> None:
    """Do the work of `ModelFile.save`."""
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    real = real_path(path) if path else None
    in_place = real is not None and real == source.path
    chosen = _chosen_format(source.format, path, stated_format, in_place)
    if chosen.draft is None:
        reason = chosen.read_only_reason or f"{chosen.label} cannot be written"
        raise FormatError(f"{reason}; save it as {_writable_extensions()}")

    luggage = Luggage(_chosen_model(source.contents, number), source.weights)
    if weights:
        luggage.pack_for(real.parent if real else None)
    draft = chosen.draft(luggage.model_to_write(), source.contents.style)
    if not drop_unknown:
        _refuse_losses(source.contents, draft, in_place)

    with _opened(target) as stream:
        if chosen.is_binary and stream.isatty():
            raise FormatError(
                "binary output would garble the terminal; redirect it, or ask for text"
            )
        luggage.copy_files()
        draft.write(stream)


def _opened(target: str | os.PathLike[str] | BinaryIO) -> AbstractContextManager[BinaryIO]:
    if isinstance(target, str | os.PathLike):
        return replacing(Path(target))
    if not isinstance(target, io.BufferedIOBase) and "b" not in getattr(target, "mode", ""):
        raise wrong_type("a path or a binary stream", target)
    return nullcontext(target)


def _chosen_format(own: Format, path: Path | None, stated: str | None, in_place: bool) -> Format:
    if stated is not None and stated not in FORMATS:
        names = " or ".join(sorted(f'"{name}"' for name, each in FORMATS.items() if each.draft))
        raise RangeError(f"expected the format {names}, found {stated!r}")
    implied = own if in_place else _format_of_extension(path)
    # A compiled model cannot be made again from what we write, so nothing may take its place.
    if implied and (implied.is_compiled or stated is None):
        return implied
    if stated is None and own.draft is None:
        raise FormatError(
            f"the name gives no format; use {_writable_extensions()}, or state the format"
        )
    return FORMATS[stated] if stated else own


def _writable_extensions() -> str:
    return " or ".join(sorted(each.extensions[0] for each in FORMATS.values() if each.draft))


def _format_of_extension(path: Path | None) -> Format | None:
    """Where two formats share an extension, the one that can be written is meant."""
    found = [each for each in FORMATS.values() if path and path.suffix.lower() in each.extensions]
    return min(found, key=lambda each: each.draft is None, default=None)


def _chosen_model(contents: Contents, number: int | None) -> ModelDef:
    count = len(contents.models)
    if number is None and not all(stored.repeats_root for stored in contents.models[1:]):
        raise FormatError(
            f"the file nests {count} models; say which with model= (--model), from 0 to {count - 1}"
        )
    return contents.model_at(number or 0).model


def _refuse_losses(contents: Contents, draft: Draft, in_place: bool) -> None:
    omissions = contents.omissions
    if unknown := [*contents.unknown_names, *draft.lost]:
        loss = f"lose what our schema lacks ({_listed(unknown)})"
    elif omissions.fields:
        loss = f"show as empty what {omissions.by} leaves out ({_listed(sorted(omissions.fields))})"
    elif in_place and contents.comment_lines:
        loss = f"destroy the file's comments (line {_listed(contents.comment_lines)})"
    else:
        return
    raise FormatError(f"it would {loss}; drop_unknown=True, or --drop-unknown, allows that")


def _listed(items: Sequence[object]) -> str:
    more = ["..."] if len(items) > _MOST_LISTED else []
    return ", ".join([*map(str, items[:_MOST_LISTED]), *more])
