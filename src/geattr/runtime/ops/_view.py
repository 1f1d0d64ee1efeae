"""The base class of typed ops, and the properties that each one gets from its prototype."""

from __future__ import annotations

import keyword
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeGuard, TypeVar

from google.protobuf.message import Message

from geattr._errors import GeAttrError, KindError, MissingError, suggestion, wrong_type
from geattr._generated import ge
from geattr._generated.ge import OpDef
from geattr.runtime import ListKind, place_of
from geattr.runtime.ops._lost import why_no_default
from geattr.runtime.ops._output import Output, named_output_number, output_number
from geattr.runtime.ops._prototype import Attribute, Prototype, as_data_types

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:  # Only type checkers act on it, and Python 3.10 lacks it.

    def dataclass_transform(**options):
        return lambda cls: cls


_ViewT = TypeVar("_ViewT", bound="OpView")
_Setter = Callable[[OpDef, str, Any], None]


class AnyOpDef(Protocol):
    """GE's `OpDef`, from any version of the schema."""

    @property
    def type(self) -> str: ...
    @property
    def output_desc(self) -> object: ...


@dataclass_transform(kw_only_default=True, eq_default=False)
class OpView:
    """An op of one type, with a typed property for each attribute that the type declares.

    Calling a subclass makes a new op, with every default written out. `of` views an existing one.
    """

    __slots__ = ("op",)

    op: OpDef
    """The op, live."""
    prototype: ClassVar[Prototype]
    """What the op type declares. `prototype.type` is the type's name."""

    _setters: ClassVar[Mapping[str, tuple[str, _Setter]]]
    _required: ClassVar[frozenset[str]]
    _defaults: ClassVar[OpDef]

    def __init__(self, /, **values: object) -> None:
        setters = self._setters
        if not setters.keys() >= values.keys() >= self._required:
            raise self._bad_arguments(values)
        self.op = op = OpDef()
        op.CopyFrom(self._defaults)
        for name, value in values.items():
            key, store = setters[name]
            store(op, key, value)

    @classmethod
    def of(cls: type[_ViewT], op: AnyOpDef) -> _ViewT:
        """Return a live view of an op. Raise `KindError` if it is of another type."""
        if not is_op(op):
            raise wrong_type("an OpDef", op)
        if op.type != cls.prototype.type:
            raise _another_type(cls.prototype.type, op)
        view = cls.__new__(cls)
        view.op = op
        return view

    def output(self, port: str | int, /) -> Output:
        """Return one of the op's outputs, by its port's name or by its number."""
        try:
            if isinstance(port, str):
                return Output(self.op, named_output_number(self.op, self.prototype, port))
            return Output(self.op, output_number(self.op, port))
        except GeAttrError as error:
            raise error.at(place_of(self.op)) from None

    @classmethod
    def _bad_arguments(cls, values: Mapping[str, object]) -> KindError:
        for name in values:
            if name not in cls._setters:
                near = suggestion(name, list(cls._setters))
                return KindError(f"{cls.__name__} has no attribute {name!r}{near}")
        missing = [name for name in cls._setters if name in cls._required and name not in values]
        return KindError(f"{cls.__name__} needs a value for {', '.join(missing)}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.op.name!r}>"


# A stub's class refers to its attributes' types as `_attr.Int`, and its constructor takes `self`.
_TAKEN = {*vars(OpView), *OpView.__annotations__, "_attr", "self"}


def is_op(value: object) -> TypeGuard[OpDef]:
    """Return whether a value is GE's `OpDef`, from any descriptor pool."""
    return type(value) is OpDef or (
        isinstance(value, Message) and value.DESCRIPTOR.full_name == OpDef.DESCRIPTOR.full_name
    )


def property_name(key: str) -> str:
    """Return the name of a view's property for an attribute: `from_` for `from`, `op_` for `op`."""
    return f"{key}_" if keyword.iskeyword(key) or key in _TAKEN else key


def view_namespace(prototype: Prototype) -> dict[str, object]:
    """Return the body of the view class for an op type."""
    named = {property_name(key): attribute for key, attribute in prototype.attributes.items()}
    setters = {name: (each.name, _setter(each)) for name, each in named.items()}
    defaults = OpDef(type=prototype.type)
    for name, (key, store) in setters.items():
        if named[name].default is not None:
            store(defaults, key, named[name].default)
    return {
        "__slots__": (),
        "prototype": prototype,
        "_setters": setters,
        "_required": frozenset(name for name, each in named.items() if each.required),
        "_defaults": defaults,
        **{name: _property(attribute) for name, attribute in named.items()},
    }


def _property(attribute: Attribute) -> property:
    key, store = attribute.name, _setter(attribute)
    read = _getter(attribute)

    def get(view: OpView) -> object:
        value = read(view.op, key, None)
        return _default(view, attribute) if value is None else value

    def get_text(view: OpView) -> object:
        # Written out, since a string is the one kind where calling its accessor costs too much.
        attrs = view.op.attr
        if key in attrs and (stored := attrs[key].s):
            try:
                return stored.decode()
            except UnicodeDecodeError:
                pass
        return get(view)

    def set_(view: OpView, value: object) -> None:
        store(view.op, key, value)

    def delete(view: OpView) -> None:
        ge.del_op_attr(view.op, key)

    return property(get_text if attribute.value_type is ge.ValueType.STRING else get, set_, delete)


def _getter(attribute: Attribute) -> Callable[[OpDef, str, None], Any]:
    get: Callable[..., Any] = getattr(ge, f"get_op_attr_{attribute.kind.suffix}")

    def get_data_type(op: OpDef, key: str, default: None) -> object:
        numbers = get(op, key, default)
        return default if numbers is default else as_data_types(numbers)

    return get_data_type if attribute.is_data_type else get


def _setter(attribute: Attribute) -> _Setter:
    verb = "set" if isinstance(attribute.kind, ListKind) else "add"
    store: _Setter = getattr(ge, f"{verb}_op_attr_{attribute.kind.suffix}")

    def store_data_type(op: OpDef, key: str, value: object) -> None:
        try:
            data_types = attribute.meaning.encode(value)
        except GeAttrError as error:
            raise error.at(place_of(op, key)) from None
        store(op, key, data_types)

    return store_data_type if attribute.is_data_type else store


def _default(view: OpView, attribute: Attribute) -> object:
    """Return what a missing attribute reads as, unless that could be false."""
    op, key = view.op, attribute.name
    if op.type != view.prototype.type:
        raise _another_type(view.prototype.type, op)
    reason = why_no_default(op, key)
    if attribute.default is not None and reason is None:
        # Reading it back gives a new list, and a float that is rounded as a stored one is.
        return attribute.read(view._defaults.attr[key])
    if attribute.default is not None:
        problem = f"not found, and its default may be false: {reason}"
    else:
        problem = "not found, and it has no default" + (f"; {reason}" if reason else "")
    raise MissingError(problem, key, op.attr).at(place_of(op, key))


def _another_type(expected: str, op: OpDef) -> KindError:
    return KindError(f"expected the type {expected}, found {op.type or 'none'}", place_of(op))
