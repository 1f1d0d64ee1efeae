"""The attributes that GE drops or refuses, at any depth."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from geattr._analysis.checking.constants import check_size
from geattr._analysis.checking.descriptors import check_formats
from geattr._analysis.checking.findings import Finding, attribute_path, fault, under, warning
from geattr._analysis.checking.ports import PORT_KEYS, check_ports
from geattr._generated import keys
from geattr._generated.ge.messages import GraphDef, NamedAttrs, TensorDef, TensorDescriptor
from geattr._graph import CONST_TYPES, is_a
from geattr.runtime import AnyKind, ListKind

if TYPE_CHECKING:
    from geattr._analysis.checking.context import Context
    from geattr._generated.ge.messages import AttrDef, ModelDef, OpDef

_UNTAGGED_BY_TORCHAIR = (
    keys.OUTPUT_DTYPES,
    keys.INPUT_PLACEMENTS,
    "input_layout_info",
    "output_layout_info",
)


class AttributeRules:
    """The rules, with what they have learned of one file."""

    def __init__(self, context: Context, on_graph: Callable[[GraphDef], None]) -> None:
        """`on_graph` is given each graph that an attribute holds."""
        self._context, self._reader = context, context.schema.reader
        # Most attributes are of a plain kind, and most descriptors are repeats.
        plain = [kind for kind in context.schema.kinds if not kind.holds_messages]
        self._plain_fields = {kind.slot.field for kind in plain if kind.depth != 1}
        self._sound_descriptors: set[bytes] = set()
        self._on_graph = on_graph

    def check_owner(self, owner: ModelDef | GraphDef) -> list[Finding]:
        """Check a model's or a graph's own attributes."""
        return [*self._check_all(owner.attr), *self._check_groups(owner)]

    def check_op(self, op: OpDef) -> list[Finding]:
        """Check an op's attributes and descriptors."""
        findings: list[Finding] = []
        attrs, port_lists = op.attr, {}
        for key in attrs:
            attr = attrs[key]
            if key in PORT_KEYS:
                port_lists[key] = attr
            elif attr.WhichOneof("value") in self._plain_fields:
                continue
            elif key == keys.VALUE and op.type in CONST_TYPES and attr.HasField("t"):
                # The rules for constants see to its data.
                findings += under('attr["value"].desc', self._check_descriptor(attr.t.desc))
            else:
                findings += self._check(key, attr)
        if port_lists:
            findings += check_ports(self._context, port_lists)
        if findings:
            findings.sort(key=lambda each: each.path)  # A map has no order of its own.
        findings += self._check_groups(op)
        for field, descs in (("input_desc", op.input_desc), ("output_desc", op.output_desc)):
            for index, desc in enumerate(descs[:]):
                if found := self._check_descriptor(desc):
                    findings += under(f"{field}[{index}]", found)
        return findings

    def _check_descriptor(self, desc: TensorDescriptor) -> list[Finding]:
        wire = desc.SerializeToString()
        if wire in self._sound_descriptors:
            return []
        findings = [*check_formats(self._context, desc), *self._check_groups(desc)]
        if attrs := desc.attr:
            has_shape = keys.ORIGIN_SHAPE in attrs and self._is_shape(attrs[keys.ORIGIN_SHAPE])
            skipped = keys.ORIGIN_SHAPE if has_shape else None
            findings += self._check_all({key: attrs[key] for key in attrs if key != skipped})
        if not findings:
            self._sound_descriptors.add(wire)
        return findings

    def _is_shape(self, attr: AttrDef) -> bool:
        """GE reads a descriptor's origin shape by name, and writes it with no tag."""
        return keys.ORIGIN_SHAPE.kind.holds(attr) or self._reader.is_empty(attr)

    def _check_groups(self, owner: ModelDef | GraphDef | OpDef | TensorDescriptor) -> list[Finding]:
        if owner.HasField("attr_groups") and owner.attr_groups.other_group_def.attr:
            return [self._context.loss("attr_groups.other_group_def", "GE drops these attributes")]
        return []

    def _check_all(self, attrs: Mapping[str, AttrDef], *, is_nested: bool = False) -> list[Finding]:
        others = [key for key in attrs if attrs[key].WhichOneof("value") not in self._plain_fields]
        return [each for key in sorted(others) for each in self._check(key, attrs[key], is_nested)]

    def _check(self, key: str, attr: AttrDef, is_nested: bool = False) -> list[Finding]:
        """`is_nested` is for an attribute of a NamedAttrs, where GE forgives nothing."""
        kind = self._reader.kind_of(attr)
        if attr.HasField("list") and (found := self._check_list(key, attr, kind, is_nested)):
            return [found]
        if kind is None:
            return list(self._check_kindless(key, attr, is_nested))
        if kind.holds_messages:
            return list(self._check_messages(attribute_path(key), kind.read(attr)))
        return []

    def _check_list(
        self, key: str, attr: AttrDef, kind: AnyKind | None, is_nested: bool
    ) -> Finding | None:
        stored = attr.list
        if not stored.val_type:
            is_known = key in _UNTAGGED_BY_TORCHAIR
            return self._dropped(key, "the list has no tag", is_nested, is_known)
        if not isinstance(kind, ListKind):
            return fault(attribute_path(key), f"the list's tag, {stored.val_type}, is unknown")
        for field, _ in stored.ListFields():
            if field.name not in (kind.slot.items.name, "val_type"):
                problem = f"it is tagged {kind.label}, so GE drops its elements in {field.name!r}"
                return self._context.loss(attribute_path(key), problem)
        return None

    def _check_kindless(self, key: str, attr: AttrDef, is_nested: bool) -> Iterator[Finding]:
        """A kind that our schema lacks is reported once for the file, as an unknown field."""
        if attr.HasField("expression"):
            yield fault(attribute_path(key), "GE's open source cannot load an expression")
        elif self._reader.is_empty(attr) and not self._context.file.omissions.empty_values:
            # GE itself saves the empty bytes of its internal attributes as no value.
            yield self._dropped(key, "it has no value", is_nested, key.startswith("_"))

    def _dropped(self, key: str, state: str, is_nested: bool, is_known: bool) -> Finding:
        """`is_known` means that the vendor's own tools write the attribute so."""
        path = attribute_path(key)
        if is_nested:
            return fault(path, f"{state}, and inside a NamedAttrs that fails the load")
        report = warning if is_known else self._context.loss
        return report(path, f"{state}, so GE drops it")

    def _check_messages(self, path: str, value: object) -> Iterator[Finding]:
        """Check what an attribute holds."""
        if isinstance(value, list):
            for index, item in enumerate(value):
                yield from self._check_messages(f"{path}[{index}]", item)
        elif is_a(value, GraphDef):
            self._on_graph(value)
        elif is_a(value, NamedAttrs):
            yield from under(path, self._check_all(value.attr, is_nested=True))
        elif is_a(value, TensorDescriptor):
            yield from under(path, self._check_descriptor(value))
        elif is_a(value, TensorDef):
            yield from under(f"{path}.desc", self._check_descriptor(value.desc))
            if size := len(value.data):
                yield from check_size(self._context, f"{path}.data", value.desc, size)
