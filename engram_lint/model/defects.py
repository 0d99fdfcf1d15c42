"""A fault in a file, as a host or a rule reports it."""

from enum import Enum
from typing import Literal, NamedTuple

from engram_lint.repository import Source
from engram_lint.syntax.document import Fix, Place

Severity = Literal["error", "warning", "note"]


class Related(NamedTuple):
    place: Place
    label: str


class Defect(NamedTuple):
    """A fault in a file, read as `<fault>: <host> <effect>. <advice>`."""

    place: Place
    fault: str
    effect: str
    advice: str
    # None leaves it at the rule's severity.
    severity: Severity | None = None
    fix: Fix | None = None
    related: tuple[Related, ...] = ()
    # The program that the effect is said of, where that is not the host.
    actor: str | None = None
    # For a fault that can grow, how large it is. A baseline then knows it by its file alone.
    amount: int | None = None
    # Tells apart two faults of one rule at one place.
    subject: str = ""
    # The files whose bytes add up to the amount, outermost first, where the amount is a number of bytes.
    measured: tuple[Source, ...] = ()

    @property
    def carriage_returns(self) -> int:
        """How much of the amount is due to CRLF line ends."""
        return sum(source.data.count(b"\r\n") for source in self.measured)


class Standing(Enum):
    """How far a host's view of a file counts. loading/ownership.py decides it."""

    OWN = "the file is there for this host"
    SHARED = "it lies where several hosts read it, so its words may be another host's"
    GUEST = "it lies in another host's place, so only losing it or breaking on it is a warning"
    LOOSE = "no host looks there, so only what fails in every host counts"
    CONTEXT = "the host reads it, and others check it"
