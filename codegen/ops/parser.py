"""Read the `REG_OP` blocks of one header."""

from __future__ import annotations

import keyword
from collections.abc import Iterator
from typing import NamedTuple

from geattr import DataType, GeAttrError
from geattr.runtime.ops import ATTRIBUTE_TYPES, make_prototype, property_name

from .defaults import read_default
from .definitions import Definition, Member, define
from .tokens import Cursor, HeaderError, Token, tokenize

_PORT_MACROS = (
    "INPUT",
    "OPTIONAL_INPUT",
    "DYNAMIC_INPUT",
    "OUTPUT",
    "DYNAMIC_OUTPUT",
    "GRAPH",
    "DYNAMIC_GRAPH",
)
_SYNONYMS = {"int": "Int", "AscendString": "String", "ListAscendString": "ListString"}
_NAMES_IN_THE_PACKAGE = ("PROTOTYPES", "_attr", "_declarations", "_runtime", "_version")


class Block(NamedTuple):
    """A `REG_OP` block: its definition, or the reason why it has none."""

    type: str
    line: int
    result: Definition | HeaderError


def read_blocks(text: str) -> Iterator[Block]:
    """Yield each block. Raise `HeaderError` if the text cannot even be split into them."""
    if "\0" in text:
        raise HeaderError(1, "expected UTF-8 text, found NUL characters; is it UTF-16?")
    for start, *tokens in _split_at_each_block(text):
        cursor = Cursor(tokens, start.line)
        cursor.expect("(")
        op_type = cursor.name("the name of an op type")
        try:
            yield Block(op_type, start.line, _definition(cursor, op_type, start.line))
        except HeaderError as error:
            yield Block(op_type, start.line, error)


def _split_at_each_block(text: str) -> list[list[Token]]:
    blocks: list[list[Token]] = []
    for token in tokenize(text):
        if token.text == "REG_OP":
            blocks.append([])
        if blocks:
            blocks[-1].append(token)
    return blocks


def _definition(cursor: Cursor, op_type: str, line: int) -> Definition:
    if keyword.iskeyword(op_type) or op_type.startswith("__") or op_type in _NAMES_IN_THE_PACKAGE:
        raise HeaderError(line, f"{op_type!r} cannot be the name of a class in the package")
    cursor.expect(")")
    members: dict[tuple[str, str], Member] = {}
    while True:
        if not cursor.skip("."):
            raise cursor.unexpected(f"another macro, or .OP_END_FACTORY_REG({op_type})")
        macro = cursor.token
        cursor.name("a macro, such as INPUT")
        cursor.expect("(")
        if macro.text == "OP_END_FACTORY_REG":
            cursor.expect(op_type)
            cursor.expect(")")
            return define(op_type, members.values())
        if macro.text == "DATATYPE":
            _skip_arguments(cursor)
            continue
        member = _member(cursor, macro)
        name = property_name(member.name) if member.type else member.name
        if members.setdefault((member.group, name), member) is not member:
            raise HeaderError(macro.line, f"an earlier {member.group} has the name {name!r} too")


def _member(cursor: Cursor, macro: Token) -> Member:
    if macro.text in ("ATTR", "REQUIRED_ATTR"):
        return _attribute(cursor, macro)
    if macro.text not in _PORT_MACROS:
        raise cursor.unexpected("a macro, such as INPUT or ATTR", macro)
    name = cursor.name("a port's name")
    if cursor.token.text != ")":
        cursor.expect(",")
    _skip_arguments(cursor)
    return Member(macro.text, name)


def _attribute(cursor: Cursor, macro: Token) -> Member:
    name = cursor.name("an attribute's name")
    if name.startswith("__"):
        raise HeaderError(macro.line, f"{name!r} cannot be the name of a property in Python")
    cursor.expect(",")
    type_name = _SYNONYMS.get(cursor.token.text, cursor.token.text)
    if type_name not in ATTRIBUTE_TYPES:
        raise cursor.unexpected(f"one of the types {', '.join(ATTRIBUTE_TYPES)}")
    cursor.take()
    has_default = macro.text == "ATTR" and cursor.skip(",") and cursor.token.text != ")"
    default = read_default(cursor, type_name) if has_default else None
    cursor.expect(")")

    items = default if isinstance(default, tuple) else [default]
    if type_name in ("Int", "ListInt") and any(isinstance(item, DataType) for item in items):
        type_name = type_name.replace("Int", "TypeAsInt")
    member = Member(macro.text, name, type_name, _without_enums(default))
    _check_range(member, macro.line)
    return member


def _without_enums(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_without_enums, value))
    return value.value if isinstance(value, DataType) else value


def _check_range(member: Member, line: int) -> None:
    try:
        [attribute] = make_prototype("", [member.row]).attributes.values()
        if attribute.default is not None:
            attribute.kind.encode(attribute.default)
    except (GeAttrError, ValueError) as error:
        raise HeaderError(line, f"the default of {member.name}: {error}") from None


def _skip_arguments(cursor: Cursor) -> None:
    """Move past the parenthesis that closes a macro's arguments."""
    depth = 1
    while depth:
        at_next_macro = depth == 1 and cursor.token.text == "."
        if at_next_macro or cursor.token.sort in ("end", "directive"):
            raise cursor.unexpected("')'")
        depth += {"(": 1, ")": -1}.get(cursor.take().text, 0)
