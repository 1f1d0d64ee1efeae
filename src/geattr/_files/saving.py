"""Writing a model. Everything that can refuse comes before the first write."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from geattr._errors import FormatError, RangeError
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
    real = path and real_path(path)
    in_place = real is not None and real == source.path
    make_draft = _writer(source.format, path, stated_format, in_place)

    model, luggage = _chosen_model(source.contents, number), None
    if weights:
        luggage = Luggage(model, source.weights, real and real.parent)
        model = luggage.packed_model()
    draft = make_draft(model, source.contents.style)
    if not drop_unknown:
        _refuse_losses(source.contents, draft, in_place)

    with (
        replacing(Path(target))
        if isinstance(target, str | os.PathLike)
        else nullcontext(target) as stream
    ):
        if luggage:
            luggage.copy_files()
        draft.write(stream)


def _writer(
    own: Format, path: Path | None, stated: str | None, in_place: bool
) -> Callable[[ModelDef, object], Draft]:
    writable = [each for each in FORMATS.values() if each.draft]
    extensions = " or ".join(sorted(each.extensions[0] for each in writable))
    if stated is not None and stated not in FORMATS:
        names = " or ".join(sorted(f'"{each.name}"' for each in writable))
        raise RangeError(f"expected the format {names}, found {stated!r}")

    implied = own if in_place else _format_of_extension(path)
    chosen = FORMATS[stated] if stated else implied
    if chosen is None and not own.draft:
        raise FormatError(f"the name gives no format; use {extensions}, or state the format")
    chosen = chosen or own
    # A compiled model cannot be made again from what we write, so it is never replaced.
    refused = implied if implied and implied.is_compiled else chosen
    if refused.draft is None or chosen.draft is None:
        reason = refused.read_only_reason or f"{refused.label} cannot be written"
        raise FormatError(f"{reason}; save it as {extensions}")
    return chosen.draft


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
