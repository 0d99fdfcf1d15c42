"""What passes between a host and a hook's process. Each host fills one record, PROTOCOL in its hook_protocol.py."""

from collections.abc import Container, Mapping
from enum import Enum
from types import MappingProxyType
from typing import Literal, NamedTuple

# A key of a JSON object, with a dot between levels: "tool_input.command".
Path = str
Scalar = str | bool


class Input(Enum):
    """What a script may want from the JSON on its standard input."""

    TOOL_NAME = "the tool's name"
    ARGUMENTS = "the tool's input"
    COMMAND = "the command"
    FILE = "the file's path"
    RESULT = "the tool's result"
    PROMPT = "the prompt"


def tool_inputs(name: Path, arguments: Path, file_key: str | None) -> dict[Input, Path]:
    """The inputs of an event about a tool call."""
    inputs = {Input.TOOL_NAME: name, Input.ARGUMENTS: arguments, Input.COMMAND: f"{arguments}.command"}
    if file_key:
        inputs[Input.FILE] = f"{arguments}.{file_key}"
    return inputs


class Verdict(NamedTuple):
    """JSON that blocks: one of the values at the path."""

    path: Path
    values: tuple[Scalar, ...]
    reason: Path
    needs_reason: bool = False


# Forms that several hosts share.
PERMISSION_DECISION = Verdict(
    "hookSpecificOutput.permissionDecision", ("deny", "ask"), "hookSpecificOutput.permissionDecisionReason"
)
BEHAVIOR = Verdict("hookSpecificOutput.decision.behavior", ("deny",), "hookSpecificOutput.decision.message")
DECISION = Verdict("decision", ("block",), "reason")
DISCONTINUE = Verdict("continue", (False,), "stopReason")
SPECIFIC_CONTEXT = "hookSpecificOutput.additionalContext"
UPDATED_INPUT = "hookSpecificOutput.updatedInput"
EVENT_NAME = "hookSpecificOutput.hookEventName"


class EventProtocol(NamedTuple):
    """After a tool call nothing can be stopped any more: there, what blocks sends its reason to the model."""

    blocking_statuses: Container[int] = ()
    # The one to recommend comes first. None where no source lists them all, so that any JSON may block.
    verdicts: tuple[Verdict, ...] | None = ()
    inputs: Mapping[Input, Path] = MappingProxyType({})
    # The program whose names for tools its matcher takes, where that is not the host.
    tool_names_of: str = ""
    # What never arrives, each with what to do instead.
    missing_inputs: Mapping[Input, str] = MappingProxyType({})
    # Fields of other events that this one lacks, each with the field that comes nearest.
    absent_fields: Mapping[Path, Path] = MappingProxyType({})
    # Where JSON holds text for the model. Empty where that is not known, or there is no such place.
    context: tuple[Path, ...] = ()
    # True only where plain standard output, with exit 0, is known not to reach the model.
    drops_plain_text: bool = False
    # True only where it is known to reach the model, and standard error is known not to.
    shows_plain_text: bool = False
    # True only where a session is known to start whatever the hook answers.
    cannot_block: bool = False
    # Whether the host tells an interpreter that cannot open its script from a hook that blocks.
    forgives_missing_script: bool = False
    # Whether the hook runs only before the model can have changed directory.
    starts_in_root: bool = False
    # The hook starts in the project's root unless its matcher selects this value.
    leaves_root_on: str | None = None
    # The tools after which the session is in the root of a checkout.
    in_root_after: tuple[str, ...] = ()
    # Whether a hook's approval is known to take the place of the user's, on an event that comes before any question.
    may_approve: bool = False
    # Where JSON holds a new input for the tool, which the rules then judge in place of the model's.
    new_input: tuple[Path, ...] = ()
    # Any other value at one of these paths voids the whole output.
    choices: Mapping[Path, tuple[Scalar, ...]] = MappingProxyType({})
    # The keys that the output may have, by the path of their object; "" is the top. Any other voids the output.
    closed_objects: Mapping[Path, tuple[str, ...]] = MappingProxyType({})

    @property
    def how_to_read(self) -> str:
        """Advice for a hook that looks for its input anywhere but on standard input."""
        for wanted in (Input.ARGUMENTS, Input.COMMAND, Input.FILE, Input.PROMPT):
            if wanted in self.inputs:
                return f"Read {self.inputs[wanted]} from the JSON on standard input"
        return "Read the JSON on standard input"


class Setting(NamedTuple):
    """A key of a handler, with one value."""

    key: str
    value: Scalar


class Sibling(NamedTuple):
    """Another program of the host that runs the same hooks, but always speaks as Claude Code does."""

    name: str
    # Names that only its tools have.
    tools: tuple[str, ...]


class HookProtocol(NamedTuple):
    """Each default is the one that reports least. Nothing is said of an event that is not listed."""

    events: Mapping[str, EventProtocol]
    # The program that the facts were seen on, where the host has others that may differ.
    actor: str | None = None
    # What a blocking exit status needs beside it. With "plain text", JSON takes the status's place.
    status_needs: Literal["nothing", "stderr", "plain text"] = "nothing"
    # Whether the reason for such a status is known to be taken from standard error alone.
    reason_is_stderr: bool = False
    json_needs_exit_0: bool = False
    # Whether JSON is known not to count on standard error, and beside other text.
    json_needs_stdout: bool = False
    json_stands_alone: bool = False
    # Whether hookSpecificOutput must have a hookEventName, and whether that must be the right one.
    event_name: Literal["optional", "present", "right"] = "optional"
    # With this setting, every failure of the hook blocks.
    fails_closed: Setting | None = None
    # With this one the hook runs in the background, and can only wake the model later.
    wakes_later: Setting | None = None
    # The tools whose input is known to be a file, at the path of Input.FILE.
    file_tools: tuple[str, ...] = ()
    # Arguments that do the same job, such as naming what a call is about: for each job, each tool's name for it.
    tool_arguments: tuple[Mapping[str, str], ...] = ()
    # The events on which the host is known to send its own names for tools, which are not Claude Code's.
    own_tool_names_on: tuple[str, ...] = ()
    # Whether the command is run by /bin/sh, which need not be bash.
    runs_in_sh: bool = False
    # Whether the host puts quotes around its root variables itself.
    quotes_root: bool = False
    # The variable under env with which the host goes back to the root after each of the model's commands.
    returns_to_root_with: str | None = None
    sibling: Sibling | None = None
