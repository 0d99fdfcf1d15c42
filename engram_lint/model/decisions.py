"""The question "may the agent do this?", and a host's answer."""

from enum import StrEnum
from typing import NamedTuple

from engram_lint.model.skills import Skill, Subagent
from engram_lint.syntax.document import Addition, Place

# As a question's target, these stand for every command and every address. No rule names them but a wildcard.
ANY_COMMAND = "any-command"
ANY_ADDRESS = "https://any-site.invalid/"


class Action(StrEnum):
    RUN = "run"
    READ = "read"
    WRITE = "write"
    FETCH = "fetch"
    CALL = "call"


class Answer(StrEnum):
    DENIED = "denied"
    ASKS = "asks"
    ALLOWED = "allowed"
    # A classifier decides, or the fact is not known. A wrong "denied" would be far worse.
    UNKNOWN = "unknown"


class Question(NamedTuple):
    """It is about a trusted project, and an agent that was started in `folder`."""

    action: Action
    # A command line, an absolute path, a URL, or an MCP tool as "server/tool".
    target: str
    folder: str
    # The skill or subagent that acts. None for the main agent.
    actor: Skill | Subagent | None = None
    # Whether the answer should name the near variants that get past it, which costs a question each.
    wants_slips: bool = False


class Decision(NamedTuple):
    verdict: Answer
    # The deciding rule as it is written, or a short cause such as "no rule; approval_policy never".
    reason: str
    decided_by: Place | None = None
    # Near variants of a denied or asked command that get past the deciding rule.
    slips: tuple[str, ...] = ()
    # Whether it only lacks an approval, which a hook may give before the call.
    lacks_approval: bool = False
    # Whether it stands whatever a hook makes of the call, as where the tool is missing.
    is_final: bool = False


class Sandbox(NamedTuple):
    """Whether a command runs in the host's sandbox."""

    # None where that is not known, or is each user's own choice.
    is_on: bool | None
    reason: str
    decided_by: Place | None = None
    # Whether the command is then certain to reach no network, and no file that the file tools may not.
    blocks_network: bool = False
    confines_files: bool = False
    # Whether the user may be asked to let it out.
    asks_to_leave: bool = False


class Demand(NamedTuple):
    """The answer that a question must get."""

    question: Question
    wanted: Answer
    # The commands that rules must cover, with * for any text. A final " *" also stands for no further word.
    patterns: tuple[str, ...] = ()


class Proposal(NamedTuple):
    """A host's rules for a demand. They are advised only after they have been tried."""

    additions: tuple[Addition, ...]
    # What else the user should know of them.
    remark: str = ""
