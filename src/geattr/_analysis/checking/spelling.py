"""Telling a slip of the hand from a name that is merely new to us."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from itertools import takewhile

_WORD = re.compile("[a-z]+")
_SHORT = 2  # Names of this length or less would all count as slips for each other.


def near_miss(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that differs only by case, or by one slip of the hand."""
    folded = name.casefold()
    near = [other for other in known if _is_slip(folded, other.casefold())]
    return min(near, key=lambda other: sorted(other.casefold()) != sorted(folded), default=None)


def misspelt(name: str, known: Collection[str]) -> str | None:
    """Like `near_miss`, for a set of names that each new version of GE adds to.

    Known words with other numbers, as in `DT_UINT4`, make a likely name for a new member.
    """
    folded = name.casefold()
    meant = near_miss(name, known)
    if meant is None:
        unprefixed = (other for other in known if other.casefold().partition("_")[2] == folded)
        return next(unprefixed, None) if name.isupper() else None
    has_known_words = set(_WORD.findall(folded)) <= set(_WORD.findall(" ".join(known).casefold()))
    is_rearranged = sorted(folded) == sorted(meant.casefold())
    return None if has_known_words and name[-1].isdigit() and not is_rearranged else meant


def _is_slip(typed: str, meant: str) -> bool:
    """One letter was added, left out or replaced, or two were swapped."""
    if abs(len(typed) - len(meant)) > 1:
        return False
    if len(meant) <= _SHORT:
        return set(typed) == set(meant)
    same = sum(
        1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(typed, meant, strict=False))
    )
    typed, meant = typed[same:], meant[same:]
    is_swap = typed[:2] == meant[:2][::-1] and typed[2:] == meant[2:]
    return is_swap or typed[1:] in (meant, meant[1:]) or typed == meant[1:]
