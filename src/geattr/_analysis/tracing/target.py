"""What a history is asked about: an op, a value of an op, or a value of the model."""

from __future__ import annotations

import copy

from google.protobuf.message import Message

from geattr._analysis.diffing import Change, snapshot
from geattr._errors import GeAttrError, ItemIndexError, MissingError, MissingFieldError, wrong_type
from geattr._generated.ge.messages import OpDef
from geattr._graph import is_a
from geattr._paths import Step, key_step, parse, value_at
from geattr._prototypes import meant_data_type


class Target:
    """An op's name, a path, or both. With both, the path starts at the op."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise wrong_type("an op's name or a path", text)
        self.op: str | None = text
        self._steps: tuple[Step, ...] = ()
        # An op's name may hold dots, slashes and even brackets, so only these start a path.
        if text.startswith(("op[", "graph[", "attr[")):
            match parse(text):
                case [Step(key="op"), Step(is_name=False, key=str(name)), *rest]:
                    self.op, self._steps = name, tuple(rest)
                case steps:
                    self.op, self._steps = None, steps
        texts = (f".{step.key}" if step.is_name else key_step(step.key) for step in self._steps)
        self.path = "".join(texts).removeprefix(".")
        self.was_found = not self.path
        self.miss: GeAttrError | None = None
        """The last reason why the path led nowhere."""

    def value_in(self, root: Message) -> object:
        """Return a copy of the value in an op or a model, or `None` if there is none."""
        if not self.path:
            return None
        try:
            value = value_at(root, self.path)
        except (MissingError, MissingFieldError, ItemIndexError) as error:
            self.miss = copy.copy(error)  # The original's traceback would keep the stage alive.
            return None
        self.was_found = True
        match self._steps:
            case [Step(key="attr"), Step(key=str(key))] if is_a(root, OpDef):
                if (data_type := meant_data_type(root, key)) is not None:
                    return data_type
            case [Step(key="attr"), Step(key=str(key)), Step(key=int(index))] if is_a(root, OpDef):
                if isinstance(data_types := meant_data_type(root, key), list):
                    return data_types[index]
        return snapshot(value)

    def covers(self, change: Change) -> bool:
        """Return whether a change to the op lies inside the value."""
        return not self.path or change.path.startswith((f"{self.path}.", f"{self.path}["))
