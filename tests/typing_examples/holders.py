"""What a type checker knows of a holder. An ignore that is no longer needed fails the check."""

from enum import Enum
from typing import Any

from google.protobuf.message import Message
from typing_extensions import assert_type

import geattr
from geattr import AttrHolder, OpDef, TensorDef, domi, keys


class Names(str, Enum):
    NOTE = "note"


def a_key_gives_its_type(holder: AttrHolder, text: str) -> None:
    assert_type(holder[keys.DATADUMP_ORIGINAL_OP_NAMES], list[str])
    assert_type(holder[keys.VALUE], TensorDef)
    assert_type(holder.get(keys.INDEX), int | None)
    assert_type(holder.get(keys.INDEX, -1), int)
    assert_type(holder.pop(keys.INDEX), int)
    assert_type(holder.pop(keys.INDEX, None), int | None)
    assert_type(holder.setdefault(keys.INDEX, 0), int)
    assert_type(holder[text], Any)


def right_writes(holder: AttrHolder, text: str) -> None:
    holder[keys.INDEX] = 1
    holder[keys.DATADUMP_ORIGINAL_OP_NAMES] = []
    holder[keys.DATADUMP_ORIGINAL_OP_NAMES] = ("conv", "relu")
    holder["note"] = holder[text] = holder[Names.NOTE] = 1.5


def wrong_writes(holder: AttrHolder) -> None:
    holder[keys.INDEX] = "1"  # type: ignore[misc]  # pyright: ignore[reportCallIssue, reportArgumentType]
    holder[keys.INDEX] = 1.5  # type: ignore[misc]  # pyright: ignore[reportCallIssue, reportArgumentType]
    holder[keys.INDEX] = [1]  # type: ignore[index]  # pyright: ignore[reportCallIssue, reportArgumentType]
    holder[keys.DATADUMP_ORIGINAL_OP_NAMES] = "conv"  # type: ignore[misc]  # pyright: ignore[reportCallIssue, reportArgumentType]
    holder[keys.DATADUMP_ORIGINAL_OP_NAMES] = [1]  # type: ignore[misc]  # pyright: ignore[reportCallIssue, reportArgumentType]
    holder.setdefault(keys.INDEX, "1")  # type: ignore[misc]  # pyright: ignore[reportCallIssue, reportArgumentType]


def a_value_is_of_the_messages_schema(op: OpDef, old: domi.OpDef, other: Message) -> None:
    assert_type(AttrHolder(op).value("k"), geattr.AttrValue)
    assert_type(AttrHolder().value("k"), geattr.AttrValue)
    assert_type(AttrHolder.from_json("{}").value("k"), geattr.AttrValue)
    assert_type(AttrHolder(old).value("k"), domi.AttrValue)
    AttrHolder(old).value("k").get_tensor()  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
    AttrHolder(other).value("k").get_tensor()  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
