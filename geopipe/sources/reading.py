"""What the report tells of how a source was read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from geopipe.errors import Refusal
from geopipe.records import frozen


class Doubt(Refusal):
    """A file could be read in two ways. `keys` settle it in the likelier one, for the `reason` given."""

    def __init__(self, message: str, keys: Mapping[str, object], reason: str) -> None:
        super().__init__(message)
        self.keys, self.reason = keys, reason


@frozen
class SetAside:
    first: int
    last: int
    reason: str
    text: str


@dataclass
class Reading:
    """Of one file."""

    name: str
    sha256: str = ""
    how: str = ""  # such as "text separated by semicolons, names on line 3"
    rows: int = 0
    set_aside: list[SetAside] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)  # an archive's own header, which holds its citation

    def put_aside(self, line: int, reason: str, text: str = "") -> None:
        last = self.set_aside[-1] if self.set_aside else None
        if reason == "comment":
            self.comments.append(text)
            text = ""
        if last and not text and (last.last, last.reason, last.text) == (line - 1, reason, ""):
            self.set_aside[-1] = SetAside(last.first, line, reason, "")
        else:
            self.set_aside.append(SetAside(line, line, reason, text))
