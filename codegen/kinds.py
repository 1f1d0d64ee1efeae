"""Each row, checked against the schema, with the names that it gives rise to."""

from __future__ import annotations

import keyword
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from geattr.runtime import label_for

from .conversions import Conversion, Conversions
from .errors import GenerationError
from .fields import proto_type
from .layout import Layout, Slot
from .names import LOWER_CASE_NAME, Namespace
from .table import Row

LIST_BASE = 1000
"""GE numbers the value type of a list by adding this to its element's."""

_UNNUMBERED_BASE = 100


@dataclass(frozen=True)
class Kind:
    """A row that fits the schema. It has a `slot`, a `list_slot` or both."""

    row: Row
    conversion: Conversion
    slot: Slot | None
    list_slot: Slot | None
    constant: str
    list_constant: str
    value_number: int

    @property
    def suffix(self) -> str:
        return self.row.suffix

    @property
    def label(self) -> str:
        return label_for(self.suffix)

    @property
    def returns(self) -> str:
        return self.conversion.returns

    @property
    def accepts(self) -> str:
        return self.conversion.accepts

    @property
    def first_slot(self) -> Slot:
        slot = self.slot or self.list_slot
        assert slot is not None
        return slot

    @property
    def arguments(self) -> str:
        """What the kind's class in the runtime takes."""
        slot = f"LAYOUT.slot({self.slot.arguments})" if self.slot else ""
        return ", ".join(filter(None, [f'"{self.suffix}"', slot, self.conversion.arguments]))

    @property
    def value_name(self) -> str:
        return self.row.value_name or self.suffix.upper()

    @property
    def list_value_number(self) -> int:
        return LIST_BASE + self.value_number

    def decode(self, stored: str) -> str:
        """Return the expression that decodes one stored value."""
        return self.conversion.decode.format(stored, kind=self.constant)

    def decode_all(self, stored: str) -> str:
        """Return the expression that decodes a repeated field."""
        return self.conversion.decode_all.format(stored, kind=self.constant)


def make_kind(row: Row, layout: Layout, conversions: Conversions, names: Namespace) -> Kind:
    """Return a row's kind, or raise with the first problem that the row has."""
    if not LOWER_CASE_NAME.fullmatch(row.suffix):
        raise GenerationError("a suffix is made of lower-case letters, digits and underscores")
    if row.value_name and not LOWER_CASE_NAME.fullmatch(row.value_name.lower()):
        raise GenerationError("a value_name is made of letters, digits and underscores")
    if keyword.iskeyword(row.value_name) or row.value_name == "mro":
        raise GenerationError(f"{row.value_name!r} cannot be the name of an enum's member")

    slot, list_slot = layout.slot(row), layout.list_slot(row)
    slots = [each for each in (slot, list_slot) if each]
    fields = [each.leaf for each in slots]
    if not fields:
        raise GenerationError("a row needs a field, a list_field or both")
    for field in fields:
        expected = row.proto_type or proto_type(fields[0])
        if proto_type(field) != expected:
            raise GenerationError(f"{field.full_name} is {proto_type(field)}, not {expected}")
    conversion = conversions.for_row(row, fields[0])
    if list_slot and not conversion.can_be_listed:
        raise GenerationError(f"{list_slot.leaf.full_name} cannot hold a list of {row.python}")
    constant = row.suffix.upper()
    list_constant = names.claim(f"LIST_{constant}") if list_slot else ""
    number = row.value_number or _UNNUMBERED_BASE + layout.number_of(slots[0])
    return Kind(row, conversion, slot, list_slot, names.claim(constant), list_constant, number)


def owners(kinds: list[Kind], layout: Layout) -> list[Kind]:
    """Return the first kind on each slot, which is what a stored value is said to be."""
    first = {layout.selector(kind.first_slot): kind for kind in reversed(kinds)}
    return [kind for kind in kinds if first[layout.selector(kind.first_slot)] is kind]


def clashes(kinds: list[Kind], layout: Layout) -> Iterator[str]:
    """Yield a problem for each name, number and slot that two rows claim."""
    owning = owners(kinds, layout)
    singles = [kind for kind in owning if kind.slot]
    lists = [kind for kind in owning if kind.list_slot]
    slots = [slot for kind in owning for slot in (kind.slot, kind.list_slot) if slot]
    groups = {
        "the suffix": [kind.suffix for kind in kinds]
        + [f"list_{kind.suffix}" for kind in kinds if kind.list_slot],
        "the value_name": ["NONE"]
        + [kind.value_name for kind in singles]
        + [f"LIST_{kind.value_name}" for kind in lists],
        "the value_number": ["0"]
        + [str(kind.value_number) for kind in singles]
        + [str(kind.list_value_number) for kind in lists],
        "the list_tag": [_tag_name(slot) for slot in slots if slot.tag and layout.tag_field],
        "the": [layout.selector(slot) for slot in slots],
    }
    for what, names in groups.items():
        for name, count in Counter(names).items():
            if count > 1:
                yield f"{count} rows have {what} {name}"
    by_selector = {layout.selector(kind.first_slot): kind for kind in owning}
    for kind in kinds:
        owner = by_selector[layout.selector(kind.first_slot)]
        if kind.first_slot not in (owner.slot, owner.list_slot):
            yield f"rows {owner.suffix!r} and {kind.suffix!r} cannot be told apart when stored"
        elif kind.list_slot and kind.list_slot != owner.list_slot:
            yield f"row {kind.suffix!r} shares a field with {owner.suffix!r}, but not its list"


def _tag_name(slot: Slot) -> str:
    """Return one name for all of the aliases of a tag."""
    assert slot.tag is not None
    return slot.tag.type.values_by_number[slot.tag.number].name
