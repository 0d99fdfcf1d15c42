"""A fault in a file, as a host or a rule reports it."""

from enum import Enum
from typing import Literal, NamedTuple

from engram_lint.repository import Source
from engram_lint.syntax.document import Fix, Place

Severity = Literal["error", "warning", "note"]


class Excuse(Enum):
    """Why a fault is only a note. The value completes "only a note: ..."."""

    COPY = "a copy of it loads"
    SET_ASIDE = "the file looks set aside"
    POINTED_TO = "another file points the agent to it"
    THERE_ANYWAY = "the effect is there anyway"
    LITTLE_LOST = "little or nothing is lost"
    NOT_YET = "nothing is lost as things stand"
    SET_UP_LATER = "a script of the project sees to it"
    MAY_BE_MEANT = "it may well be meant"
    MAY_BE_ELSEWHERE = "it may exist outside what was read"
    USERS_FOLDER = "the folder seems to be a user's own, where other rules hold"
    UNVERIFIED = "this is not confirmed"
    FOR_ANOTHER_HOST = "it seems to be written for another host"
    HOST_NOT_IN_USE = "nothing shows that this host is used here"
    WORKS_IN_SOME_HOSTS = "no host looks here, and not all of them fail on it"
    ONLY_THE_SPECIFICATION = "no host enforces it"


# A note is never stated without its reason.
Grade = Literal["error", "warning"] | Excuse


def severity_of(grade: Grade) -> Severity:
    return "note" if isinstance(grade, Excuse) else grade


class Loss(Enum):
    PART = "the value or key has no effect, or the wrong one"
    WHOLE = "a whole file or entry is dropped"
    HOST = "the host does not start"


class Fatal(str):
    """Marks an effect's words as those for Loss.HOST."""


class Related(NamedTuple):
    place: Place
    label: str


class Defect(NamedTuple):
    """A fault in a file, read as `<fault>: <host> <effect>. <advice>`."""

    place: Place
    fault: str
    effect: str
    advice: str
    # None leaves it to the rule, and to engine/excuses.py.
    severity: Grade | None = None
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
    loss: Loss = Loss.PART

    @property
    def is_excused(self) -> bool:
        return isinstance(self.severity, Excuse)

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
