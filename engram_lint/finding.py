"""A finding, as the Python API and `--format json` give it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class RelatedPlace:
    """Another place that takes part in a finding."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str


@dataclass(frozen=True)
class Finding:
    """Paths are relative to the working directory, with `/`.

    Lines and columns start at 1 and count code points; `end_column` is one past the last character.
    """

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    severity: Literal["error", "warning", "note"]
    rule: str
    host: str
    message: str
    related: tuple[RelatedPlace, ...] = ()
