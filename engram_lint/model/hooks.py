"""Hooks, in terms that fit every host."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from engram_lint.model.defects import Defect
from engram_lint.model.scope import Scope
from engram_lint.syntax.document import Node
from engram_lint.text import secrets

# Whether a matcher lets a tool through, given the host's own name for that. True also where it cannot be told.
ToolTest = Callable[[str], bool]


class Matching(NamedTuple):
    """What a hook group's matcher comes to."""

    # "foreign" is dead here, and meant for another host that runs this file's hooks too.
    state: Literal["fires", "ignored", "invalid", "dead", "foreign"] = "fires"
    reason: str = ""
    advice: str = ""
    suggestion: str | None = None
    certain: bool = True


class Timeout(NamedTuple):
    node: Node
    seconds: float


@dataclass(eq=False, repr=False, kw_only=True)
class Hook:
    """One handler that survives loading. Rules read these fields, never the handler's keys."""

    # The host's name for the event, and the key that holds it.
    event: str
    event_node: Node
    handler: Node
    scope: Scope
    matcher: Node | None
    matches_tool: ToolTest
    matching: Matching
    # "command", "http", "prompt" and so on.
    kind: str
    command: Node | None = None
    # Set where the command is spawned with these arguments, and no shell reads either.
    arguments: list[Node] | None = None
    uses_powershell: bool = False
    working_directory: Node | None = None
    # The folder that it starts in wherever the session does, if the host has one. Relative paths are then safe.
    starts_in: str | None = None
    # Where the host sets the execute bit of a script that is the command's first word: its program that does not.
    needs_execute_bit_in: str | None = None
    timeout: Timeout | None = None
    # The field that lets the agent go on without waiting for the hook.
    background: Node | None = None
    # The most bytes of output that reach the model, where the host is known to have a limit.
    output_limit: int | None = None
    # What it runs or calls, for a reader.
    summary: str = ""
    # The skill or subagent whose frontmatter holds it.
    owner: str = ""
    # The variable that holds the folder of that skill, outside a plugin.
    skill_variable: str = ""
    # Why it never runs, whatever the matcher.
    skipped: Defect | None = None

    @property
    def direct(self) -> bool:
        return self.arguments is not None

    @property
    def masked_summary(self) -> str:
        arguments = [node.text for node in self.arguments or [] if node.text]
        command = self.summary.removesuffix(" ".join(["", *arguments]))
        return " ".join(secrets.mask_words([command[:2000], *arguments]))[:2000]

    @property
    def fires(self) -> bool:
        return self.skipped is None and self.matching.state in ("fires", "ignored")

    def fires_for(self, tool_name: str) -> bool:
        """`tool_name` is the host's own. On an event whose matcher tests something else, any tool will do."""
        return self.fires and self.matches_tool(tool_name)
