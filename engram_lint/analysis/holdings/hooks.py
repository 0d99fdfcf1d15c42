"""Guards and other hooks, with the scripts that they run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engram_lint.analysis.guards.power import Power, powers_of
from engram_lint.analysis.holdings.record import PRESENT, Holding, Key, Reach, confined_to, fields_of
from engram_lint.analysis.hook_code import approves_calls, code_of, has_word_of_refusal
from engram_lint.analysis.reached_code import Code
from engram_lint.analysis.scripts import Script, protocol_of, scripts_of
from engram_lint.analysis.summaries import hook_name
from engram_lint.loading.handlers import matcher_text
from engram_lint.model import Hook, Setup
from engram_lint.model.facts import MatchedOn, Moment
from engram_lint.syntax.regex_dialects import alternatives
from engram_lint.text import secrets

TIMEOUT = "its timeout"

_MATCH_ALL = frozenset({"", "*", ".*"})
_GUARDING = (Moment.BEFORE_TOOL, Moment.PERMISSION_REQUEST)


def hook_holdings(setup: Setup) -> Iterator[Holding]:
    firing = [hook for hook in setup.hooks if hook.fires]
    if not firing:
        return
    powers = powers_of(setup)
    groups: defaultdict[Key, list[Hook]] = defaultdict(list)
    for hook in firing:
        meaning = setup.meaning_of(hook)
        is_guard = meaning in _GUARDING or (meaning in (Moment.PROMPT, Moment.STOP) and powers[hook] is not Power.NONE)
        within = hook.owner or confined_to(setup, hook.scope)
        key = Key("guard" if is_guard else "hook", hook_name(setup, hook), within, hook.event, hook.summary)
        groups[key].append(hook)
    for key, hooks in groups.items():
        yield _hook(setup, key, hooks, powers[hooks[0]])


def _hook(setup: Setup, key: Key, hooks: list[Hook], power: Power) -> Holding:
    """`hooks` run one command on one event, under different matchers."""
    first = hooks[0]
    matchers = {name for hook in hooks for name in alternatives(matcher_text(hook.matcher)) or [""]}
    state = "always" if matchers & _MATCH_ALL else f"on {'|'.join(sorted(matchers))}"
    scripts = list(scripts_of(setup, first))
    can_start = all(_can_start(setup, first, script) for script in scripts)
    approves = approves_calls(setup, first, follows=False)
    if not can_start:
        state += ", but its script is missing or cannot run"
    elif approves:
        state += ", and approves calls itself"
    elif key.kind == "guard" and power is Power.NONE:
        state += ", but cannot block"
    holding = Holding(
        key=key,
        state=secrets.mask(state),
        origin=first.command or first.handler,
        scope=first.scope,
        details=_details(setup, first),
        runs=_command_without_paths(setup, first, scripts),
        follow=partial(_code, setup, first, is_guard=key.kind == "guard"),
    )
    occasions = _occasions(setup, hooks, matchers)
    runs = PRESENT | {"can start"} if can_start else PRESENT
    if key.kind == "hook":
        return replace(holding, grants=runs, allows=occasions)
    if power is Power.NONE or not can_start:
        return replace(holding, grants=PRESENT)
    if not approves or power is Power.BLOCKS or has_word_of_refusal(setup, first):
        holding = replace(holding, limits=_strengths(setup, first), stops=occasions)
    if approves:
        holding = replace(holding, grants=frozenset({"approves"}), allows=occasions)
    return replace(holding, grants=holding.grants | PRESENT)


def _code(setup: Setup, hook: Hook, *, is_guard: bool) -> Code:
    """A guard's text file is its list of patterns. Any other hook's is something to print."""
    code = code_of(setup, hook)
    return code._replace(files=tuple(source for source in code.files if is_guard or not source.path.endswith(".txt")))


def _occasions(setup: Setup, hooks: list[Hook], matchers: set[str]) -> Reach:
    named = matchers - _MATCH_ALL
    if setup.host.hooks.events[hooks[0].event].subject is not MatchedOn.TOOL:
        return Reach([*named, "any other"], lambda name: name in named or bool(matchers & _MATCH_ALL))
    # A name that the host lacks, such as a server's tool, stands for itself.
    tools = [*setup.host.tools.hook_names, *named, "mcp__any__tool"]
    return Reach(tools, lambda tool: any(hook.fires_for(tool) for hook in hooks))


def _strengths(setup: Setup, hook: Hook) -> frozenset[str]:
    """What a guard would be weaker without."""
    strengths = set(PRESENT)
    condition = setup.host.hooks.keys.condition
    if not (condition and hook.handler.value_at(condition)):
        strengths.add("sees every call")
    protocol = protocol_of(setup)
    switch = protocol.fails_closed if protocol else None
    if switch and hook.handler.value_at(switch.key) == switch.value:
        strengths.add("blocks when it fails")
    return frozenset(strengths)


def _command_without_paths(setup: Setup, hook: Hook, scripts: list[Script]) -> str:
    """A script that is moved, or named in another way, is still the same code."""
    command = hook.summary
    for script in scripts:
        if setup.repository.is_file(script.target.path):
            command = command.replace(script.word.written, "SCRIPT")
    return command


def _details(setup: Setup, hook: Hook) -> dict[str, str]:
    # The command and the matcher are compared by their effect.
    compared = ["type", "matcher", setup.host.hooks.keys.arguments or "", hook.command.key if hook.command else ""]
    if hook.timeout is None:
        return fields_of(hook.handler, but=compared)
    return fields_of(hook.handler, but=[*compared, hook.timeout.node.key]) | {TIMEOUT: str(hook.timeout.seconds)}


def _can_start(setup: Setup, hook: Hook, script: Script) -> bool:
    repository, path = setup.repository, script.target.path
    if repository.lacks(path):
        return False
    if not repository.is_file(path) or script.interpreter:
        return True
    # A carriage return becomes part of the interpreter's name. Where the settings have them too, git put them there.
    has_stray_return = re.match(rb"#![^\n]*\r\n", repository.read(path).data) and b"\r" not in hook.handler.source.data
    return repository.is_executable(path) and not has_stray_return
