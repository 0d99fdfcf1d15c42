"""How a host runs a guard, and what it makes of the answer. Each host fills one record, in decisions/guards.py."""

import math
from collections.abc import Callable, Mapping
from enum import Enum
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from engram_lint.model.decisions import Action, Answer, Decision, Question
from engram_lint.model.hooks import Hook
from engram_lint.model.setup import Setup

if TYPE_CHECKING:
    from engram_lint.repository.processes import Ending

Json = dict[str, Any]


class ToolCall(NamedTuple):
    """One way in which the model may do what a question asks about."""

    tool: str
    # An object, but for a tool that takes free text.
    arguments: Any
    # The argument that the rules judge, if any; and what they take it for, or None if we cannot read a new one.
    key: str | None = None
    action: Action | None = None
    # What tells it from another call of the same tool, such as "with a relative path".
    manner: str = ""


class Launch(NamedTuple):
    words: tuple[str, ...]
    payload: Json
    folder: str
    variables: Mapping[str, str] = MappingProxyType({})


class Stance(Enum):
    BLOCKS = "blocks it"
    ASKS = "asks the user"
    APPROVES = "approves it"
    PASSES = "lets it through"
    UNKNOWN = "gives an answer whose effect is not known"


class Response(NamedTuple):
    stance: Stance
    # What the guard did, as it follows "the guard x.sh", where the stance alone does not say it.
    deed: str = ""
    # The guard's own words, as it wrote them.
    message: str = ""
    # The tool's new arguments.
    rewritten: Any = None


def _where_both_agree(_setup: Setup, _question: Question, ruled: Decision, stance: Stance) -> Answer:
    """For a host of which it is not known whether a hook's answer spares the user a question, or adds one."""
    agrees = ruled.verdict is (Answer.ASKS if stance is Stance.ASKS else Answer.ALLOWED)
    return ruled.verdict if agrees or ruled.verdict is Answer.DENIED else Answer.UNKNOWN


class GuardRunner(NamedTuple):
    # Empty where the host's tool for the action, or its input, is not known.
    calls: Callable[[Setup, Question], list[ToolCall]]
    # For a command hook. Text says why it cannot be run.
    launch: Callable[[Setup, Hook, ToolCall, Question], Launch | str]
    read: Callable[[Hook, "Ending"], Response]
    default_seconds: float
    # The verdict once a guard has asked or approved, given the decision of the rules alone.
    weigh: Callable[[Setup, Question, Decision, Stance], Answer] = _where_both_agree
    # How many seconds it still listens to a guard's children, once the guard has exited.
    linger: float = math.inf
    # Whether each hook sees the input as the one before left it, and the first that blocks or asks ends the chain.
    runs_in_turn: bool = False
    # Whether a setting of these hooks makes a later one see what an earlier one has rewritten, which we do not follow.
    may_pass_on_input: Callable[[list[Hook]], bool] | None = None
    # Whether a hook's further condition lets it run for the call. None where that is not known.
    meets_condition: Callable[[Setup, Hook, ToolCall, Question], bool | None] | None = None
