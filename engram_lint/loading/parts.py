"""What a host's package provides. Each part is imported when it is first needed.

A package lists its parts under TYPE_CHECKING, as `Parts(...)`, so that mypy holds them against this contract.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from engram_lint.model import Scope, Setup, Standing
from engram_lint.model.host import Host
from engram_lint.model.setup import Checks

if TYPE_CHECKING:
    from engram_lint.loading.loader import Loader
    from engram_lint.model.decisions import Decision, Demand, Proposal, Question, Sandbox
    from engram_lint.model.guard_runs import GuardRunner
    from engram_lint.model.hook_protocol import HookProtocol


class LoadPart(Protocol):
    def load(self, loader: "Loader") -> None:
        """Fill `loader.setup`, and record what the host drops."""


class SkillsPart(Protocol):
    def load_skill(self, loader: "Loader", path: str, scope: Scope, standing: Standing) -> None:
        """Read a skill that lies where no host looks."""


class ChecksPart(Protocol):
    CHECKS: Checks


class HookProtocolPart(Protocol):
    PROTOCOL: "HookProtocol"


class AfterEditPart(Protocol):
    def edited_files(self, payload: dict[str, Any]) -> list[str]:
        """Those that a hook's input names, absolute or from its cwd. None after a tool that does not edit."""

    def answer(self, text: str) -> dict[str, Any]:
        """The JSON with which the text reaches the model."""


class DecisionsPart(Protocol):
    def decide(self, setup: Setup, question: "Question") -> "Decision": ...

    def sandbox(self, setup: Setup, question: "Question") -> "Sandbox":
        """Whether the question's command runs in the host's sandbox, and cannot leave it unasked."""


class AdvicePart(Protocol):
    def propose(self, setup: Setup, demand: "Demand") -> "Proposal | str":
        """The rules that should meet the demand, or else what stands in the way."""

    def propose_sandbox(self, setup: Setup, folder: str) -> "Proposal | str":
        """The settings that keep commands in the sandbox, or else what stands in the way."""


class GuardsPart(Protocol):
    RUNNER: "GuardRunner"


class Parts(NamedTuple):
    load: LoadPart
    skills: SkillsPart | None = None
    checks: ChecksPart | None = None
    hook_protocol: HookProtocolPart | None = None
    decisions: DecisionsPart | None = None
    advice: AdvicePart | None = None
    guards: GuardsPart | None = None
    after_edit: AfterEditPart | None = None


def _optional(host: Host, name: str) -> Any:
    module = host.package
    for step in name.split("."):
        module += f".{step}"
        if find_spec(module) is None:
            return None
    return import_module(module)


def load_part(host: Host) -> LoadPart:
    return import_module(f"{host.package}.load")


def skills_part(host: Host) -> SkillsPart | None:
    part: SkillsPart | None = _optional(host, "skills")
    return part


def checks_of(host: Host) -> Checks:
    part: ChecksPart | None = _optional(host, "checks")
    return part.CHECKS if part else {}


def hook_protocol_of(host: Host) -> "HookProtocol | None":
    part: HookProtocolPart | None = _optional(host, "hook_protocol")
    return part.PROTOCOL if part else None


def after_edit_part(host: Host) -> AfterEditPart:
    return import_module(f"{host.package}.after_edit")


def decisions_part(host: Host) -> DecisionsPart | None:
    part: DecisionsPart | None = _optional(host, "decisions")
    return part


def guard_runner_of(host: Host) -> "GuardRunner | None":
    part: GuardsPart | None = _optional(host, "decisions.guards")
    return part.RUNNER if part else None


def advice_part(host: Host) -> AdvicePart | None:
    part: AdvicePart | None = _optional(host, "decisions.advice")
    return part
