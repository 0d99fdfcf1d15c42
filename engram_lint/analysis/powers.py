"""What a repository's files make a host do: start code, send data, drop a protection or hide text."""

from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.analysis.accounts import account_of
from engram_lint.analysis.directions import UNEXPLAINED, power_of
from engram_lint.analysis.holdings.files import Files
from engram_lint.analysis.holdings.record import PRESENT, Holding
from engram_lint.analysis.hook_code import approves_calls, code_of, other_commands
from engram_lint.analysis.reached_code import Code
from engram_lint.loading.handlers import matcher_text
from engram_lint.model import Hook, Setup
from engram_lint.syntax.document import Place
from engram_lint.syntax.effects import Power
from engram_lint.text import secrets

_ALWAYS = "in every session"


class Use(NamedTuple):
    """One use of a power."""

    # None for a key or a file that we cannot explain.
    power: Power | None
    # The command, address, rule or key, without its secrets.
    subject: str
    # What the host does with it.
    effect: str
    when: str
    place: Place
    # The files of the repository that belong to its code.
    files: tuple[str, ...] = ()


def powers_in(setup: Setup, setups: list[Setup]) -> list[Use]:
    held = account_of(setup)
    files = Files(setup, held, setups)
    paths = files.paths | {path for folder in files.folders for path in _listed(setup, folder)}
    holdings = [*held.values(), *files.holdings(sorted(paths)).values()]
    uses = [use for hook in setup.hooks if hook.fires for use in _of_hook(setup, hook)]
    return uses + [use for holding in holdings if not holding.key.event for use in _of_holding(setup, holding)]


def _listed(setup: Setup, folder: str) -> list[str]:
    return [folder, *(f"{folder}/{name}" for name in setup.repository.files_below(folder))]


def _paths(code: Code) -> tuple[str, ...]:
    return tuple(source.path for source in code.files)


def _of_hook(setup: Setup, hook: Hook) -> Iterator[Use]:
    matcher = matcher_text(hook.matcher)
    when = secrets.mask(
        f"on {hook.event}" + (f" for {matcher}" if matcher else "") + (f", in {hook.owner}" if hook.owner else "")
    )
    place = (hook.command or hook.handler).place
    if hook.command:
        yield Use("code", hook.masked_summary, "runs this hook", when, place, _paths(code_of(setup, hook)))
        for node in other_commands(setup, hook):
            yield Use("code", f"{node.key}: {secrets.mask(node.text)}", "runs this hook", when, node.place)
    elif hook.kind == "http":
        yield Use("data", hook.masked_summary, "posts the event to this address", when, place)
    elif hook.kind != "prompt":
        yield Use("code", hook.masked_summary or hook.kind, f"runs this {hook.kind} hook", when, place)
    if approves_calls(setup, hook):
        yield Use("protection", hook.masked_summary, "lets this hook approve calls", when, place)


def _of_holding(setup: Setup, holding: Holding) -> Iterator[Use]:
    key, power = holding.key, power_of(holding)
    if not (holding.is_unknown or (power and holding.grants)):
        return
    name, state = secrets.mask(holding.rule.text if holding.rule else key.name), holding.state
    when = f"with {key.within}" if key.within.startswith("the plugin") else _ALWAYS
    if holding.effect:
        subject = name if state in ("set", "present", "a script") else f"{name}: {state}"
        if key.kind == "setting" and holding.owner and holding.owner.kind == "server":
            subject = f"{secrets.mask(holding.owner.name)}.{subject}"
        does = holding.effect.does or UNEXPLAINED
        yield Use(power, subject, does, holding.effect.when, holding.place, _paths(holding.code))
    elif key.kind == "server":
        effect = "starts this MCP server" if power == "code" else "sends tool calls to this MCP server"
        yield Use(
            power,
            f"{name}: {state}",
            effect,
            when.replace(_ALWAYS, "at the start"),
            holding.place,
            _paths(holding.code),
        )
        if holding.grants - PRESENT:
            yield Use("protection", name, "calls this server's tools unasked", when, holding.place)
    elif key.kind == "permission":
        yield Use(power, name, "allows this unasked", when, holding.place)
    elif key.kind in ("skill", "subagent"):
        moment = "when the skill is invoked" if key.kind == "skill" else "when the subagent runs"
        yield Use(power, f"{name}: {state}", "asks less", moment, holding.place)
    else:
        yield Use(power, f"{name}: {state}", "checks or asks less", when, holding.place)
