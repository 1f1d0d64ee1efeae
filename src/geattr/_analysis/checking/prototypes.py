"""An op's attributes, against those that its type declares."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from geattr._analysis.checking.findings import Finding, attribute_path, fault, warning
from geattr._analysis.checking.spelling import near_miss
from geattr._generated import keys
from geattr._prototypes import prototype_of, prototypes_in
from geattr._tensors import recorded
from geattr.runtime.ops import may_have_lost_attributes

if TYPE_CHECKING:
    from types import ModuleType

    from geattr._analysis.checking.context import Context
    from geattr._generated.ge.messages import OpDef
    from geattr.runtime.ops import Attribute, Prototype


class PrototypeRules:
    """The rules, with a user's own op types if there are any."""

    def __init__(self, context: Context, ops: ModuleType | None) -> None:
        if ops is not None:
            prototypes_in(ops)  # Refuse a wrong package, even for a file with no ops.
        self._context, self._reader = context, context.schema.reader
        # Ops of one type tend to have the same keys.
        self._prototype_of = cache(lambda op_type: prototype_of(op_type, ops))
        self._near_miss = cache(near_miss)

    def check_op(self, op: OpDef) -> list[Finding]:
        """Check an op. One of an unknown type has no findings."""
        prototype = self._prototype_of(op.type)
        if prototype is None:
            return []
        findings: list[Finding] = []
        missing = []
        attrs = op.attr
        for key, declared in prototype.attributes.items():
            if key not in attrs:
                missing.append(declared)
            elif not declared.kind.holds(attrs[key]):
                findings += self._check_kind(op, declared)
        if missing and not self._context.is_compiled:
            findings += _check_required(op, missing)
            findings += self._check_spelling(op, prototype, tuple(each.name for each in missing))
        return findings

    def _check_kind(self, op: OpDef, declared: Attribute) -> Iterator[Finding]:
        attr = op.attr[declared.name]
        # The rules for all attributes report one that has no kind.
        if self._reader.kind_of(attr):
            problem = (
                f"{op.type} declares {declared.kind.label}, found {self._reader.describe(attr)}"
            )
            yield self._context.loss(attribute_path(declared.name), problem)

    def _check_spelling(
        self, op: OpDef, prototype: Prototype, missing: tuple[str, ...]
    ) -> Iterator[Finding]:
        for key in sorted(op.attr):
            if key in prototype.attributes or key.startswith("_"):
                continue
            if meant := self._near_miss(key, missing):
                problem = f"{op.type} does not declare it; did you mean {meant!r}?"
                yield warning(attribute_path(key), problem)


def _check_required(op: OpDef, missing: list[Attribute]) -> Iterator[Finding]:
    required = [each for each in missing if each.required]
    if not required or may_have_lost_attributes(op):
        return
    # Prototypes change, and a newer file lists the names that its own CANN declared.
    declared_then = recorded(op, keys.IR_ATTR_NAMES)
    for each in required:
        if not declared_then or each.name in declared_then:
            problem = f"it is missing, and {op.type} requires it ({each.kind.label})"
            yield fault(attribute_path(each.name), problem)
