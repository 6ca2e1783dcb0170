"""Frozen dataclasses that load about twice as fast.

`dataclass(frozen=True)` compiles six methods for each class, and a run loads about 200 classes. Here they share five.
"""

from __future__ import annotations

from dataclasses import FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Kind = TypeVar("Kind")


def _set_once(self: Any, name: str, value: object) -> None:
    if name in (held := self.__dict__):
        raise FrozenInstanceError(f"cannot assign to field {name!r}")
    held[name] = value


def _refuse_deletion(self: Any, name: str) -> None:
    raise FrozenInstanceError(f"cannot delete field {name!r}")


def _equals(self: Any, other: Any) -> Any:
    return self._compared(self) == self._compared(other) if type(other) is type(self) else NotImplemented


def _hash(self: Any) -> int:
    return hash(self._compared(self))


def _repr(self: Any) -> str:
    shown = ", ".join(f"{own.name}={getattr(self, own.name)!r}" for own in fields(self))
    return f"{type(self).__qualname__}({shown})"


SHARED = {
    "__setattr__": _set_once,
    "__delattr__": _refuse_deletion,
    "__eq__": _equals,
    "__hash__": _hash,
    "__repr__": _repr,
}


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(kind: type[Kind]) -> type[Kind]:
    kind.__doc__ = kind.__doc__ or kind.__name__  # or `dataclass` would write one from the signature
    made: Any = dataclass(kind, repr=False, eq=False)
    made._compared = attrgetter("__class__", *(own.name for own in fields(made)))
    for name, method in SHARED.items():
        if name not in vars(made):
            setattr(made, name, method)
    return kind
