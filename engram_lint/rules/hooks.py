"""Hooks that never fire, or fire at the wrong time."""

from collections.abc import Iterator

from engram_lint.analysis.scripts import event_protocol_of, protocol_of, scripts_of
from engram_lint.model import Defect, Excuse, Hook, RuleId, Setup
from engram_lint.model.hook_protocol import Input
from engram_lint.model.hooks import Timeout
from engram_lint.rules.rule import Subject
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, Place
from engram_lint.text.wording import quote

subject = Subject("Hooks")

# Nobody means to wait for a hook for nearly three hours.
_EVIDENTLY_MILLISECONDS = 10_000
# Hardly any script starts and answers in a tenth of a second.
_EVIDENTLY_SECONDS = 100

subject.recorded(
    RuleId.HOOK_UNKNOWN_EVENT,
    "error",
    """Hooks are listed under an event that this host does not have.

    Event names are case-sensitive, and each host has its own set. Most ignore the entry, but Devin and Cursor
    drop every hook in the file. Hosts keep adding events, so an ignored name is only a note unless it is a near miss,
    another host's event, or a guess such as PreCommit at a moment that already has one.
    """,
    own_files_only=True,
)
subject.recorded(
    RuleId.HOOK_WRONG_NESTING,
    "error",
    """A level of the hook structure is missing, or there is one too many.

    The events belong under a hooks key, except in Devin's hooks.v1.json, which wants them at the top. An event holds
    a list of groups, each with a matcher and a hooks list. Cursor has no groups, and in Copilot they are optional.
    """,
)


@subject.rule(RuleId.HOOK_NEVER_RUNS, "error")
def never_runs(setup: Setup) -> Iterator[Defect]:
    """A hook loads, and is never run.

    Codex skips hooks of type prompt or agent, and blank commands. Claude Code skips those two types on many
    events, and its if field takes a single permission rule, on tool events only. A setting may also turn all hooks off.
    """
    return (hook.skipped for hook in setup.hooks if hook.skipped)


def _matchers(setup: Setup, state: str) -> Iterator[tuple[Hook, Node]]:
    """Each matcher in this state, once, with the first of the hooks that share it."""
    seen: set[Place] = set()
    for hook in setup.hooks:
        if hook.matcher and hook.matching.state == state and hook.matcher.place not in seen:
            seen.add(hook.matcher.place)
            yield hook, hook.matcher


@subject.rule(RuleId.HOOK_MATCHER_INVALID, "error")
def matcher_invalid(setup: Setup) -> Iterator[Defect]:
    """A matcher is not a valid regular expression in the host's dialect.

    Claude Code uses JavaScript's, which has no (?i) and no (?P<name>). Codex uses Rust's, which has no look-around and
    no back-references. A glob such as *.py is invalid in both. Devin's dialect is not documented, so a pattern that
    only one of the two refuses is a note there.
    """
    for hook, matcher in _matchers(setup, "invalid"):
        fault = f"{quote(matcher.text)} is not a regular expression ({hook.matching.reason})"
        defect = Defect(matcher.place, fault, "never runs these hooks", hook.matching.advice)
        yield defect if hook.matching.certain else defect._replace(severity=Excuse.UNVERIFIED)


@subject.rule(RuleId.HOOK_MATCHER_NEVER_MATCHES, "warning", own_files_only=True)
def matcher_dead(setup: Setup) -> Iterator[Defect]:
    """No alternative of a matcher can ever match.

    A matcher is tested against the tool's name alone, in the host's own words and letter case. Codex has no Read tool:
    a read is a shell command, called Bash. A matcher made of plain name characters is compared whole, so mcp__notes
    matches no tool. Nothing is reported if one alternative can match, or is a name that we merely do not know. Nor is
    a matcher in Claude Code's settings that names a tool of Devin, which runs those hooks too, where Devin is in use.
    """
    for hook, matcher in _matchers(setup, "dead"):
        matching, fix = hook.matching, None
        if matching.suggestion is not None:
            fix = edits.set_value(matcher, matching.suggestion, safe=False)
        fault = f"{quote(matcher.text or 'the matcher')} never matches ({matching.reason})"
        defect = Defect(matcher.place, fault, "never runs these hooks", matching.advice, fix=fix)
        if advice := _respelled_event(setup, hook, matcher):
            defect = defect._replace(advice=advice, fix=None)
        yield (
            defect
            if matching.certain
            else defect._replace(effect="may never run these hooks", severity=Excuse.UNVERIFIED)
        )


def _respelled_event(setup: Setup, hook: Hook, matcher: Node) -> str | None:
    """The advice for a hook that is in the words of the event's other spelling: a new matcher would leave it dead."""
    protocol = protocol_of(setup)
    if protocol is None or hook.command is None or not matcher.text[:1].isupper():
        return None
    sent = event_protocol_of(setup, hook).inputs.get(Input.ARGUMENTS)
    for spelling, other in protocol.events.items():
        field = other.inputs.get(Input.ARGUMENTS)
        if spelling.lower() != hook.event.lower() or not other.tool_names_of or not sent or field in (None, sent):
            continue
        scripts = [setup.repository.read(script.target.path).text for script in scripts_of(setup, hook)]
        code = "\n".join([hook.command.text, *scripts])
        if field and field in code and sent not in code:
            return (
                f"Write the event as {spelling}, which takes {other.tool_names_of}'s names for tools and gets {field}"
            )
    return None


@subject.rule(RuleId.HOOK_MATCHER_IGNORED, "warning")
def matcher_ignored(setup: Setup) -> Iterator[Defect]:
    """A matcher is set on an event that takes none.

    Events such as UserPromptSubmit and Stop have nothing to match, so the hook runs every time.
    """
    for hook, matcher in _matchers(setup, "ignored"):
        fault, advice = f"{hook.event} takes no matcher", "Remove it, and test the input inside the hook"
        yield Defect(matcher.place, fault, "ignores it and runs these hooks every time", advice)


@subject.rule(RuleId.TIMEOUT_UNIT, "warning")
def timeout_unit(setup: Setup) -> Iterator[Defect]:
    """A timeout is evidently in the wrong unit, or longer than the host allows.

    Hook timeouts are in seconds, so 10000 or more lets a stuck hook hold a turn for hours. Gemini CLI's alone are in
    milliseconds. So is Claude Code's timeout for an MCP server, and there a value under 1000 is ignored. Codex allows
    SessionEnd and Interrupt 3 seconds.

    A timeout that is too long is a note for a hook that runs in the background, or whose script is missing.
    """
    for hook in setup.hooks:
        if hook.timeout and not hook.skipped and (defect := _wrong_timeout(setup, hook, hook.timeout)):
            yield defect


def _wrong_timeout(setup: Setup, hook: Hook, timeout: Timeout) -> Defect | None:
    node, cap = timeout.node, setup.host.hooks.events[hook.event].timeout_cap
    if cap and timeout.seconds > cap:
        fault = f"timeout is {node.text[:20]} on {hook.event}"
        return Defect(node.place, fault, f"stops the hook after {cap} seconds", f"Write {cap} or less")
    unit, severity = setup.host.hooks.keys.timeout_unit, None
    if unit == "milliseconds" and 0 < node.value < _EVIDENTLY_SECONDS:
        meant, effect = round(node.value * 1000), "stops the hook before it can answer"
    elif unit == "seconds" and _EVIDENTLY_MILLISECONDS <= node.value < 1e15:
        meant, effect = round(node.value / 1000), f"lets a stuck hook run for {node.value / 3600:,.1f} hours"
        severity = None if _may_hold_up_the_agent(setup, hook) else Excuse.NOT_YET
    else:
        return None
    fix = edits.set_value(node, meant, safe=False)
    return Defect(node.place, f"{node.key} is {node.text}, in {unit}", effect, f"Write {meant}", severity, fix)


def _may_hold_up_the_agent(setup: Setup, hook: Hook) -> bool:
    """A missing script ends at once, whatever the timeout."""
    is_missing = any(setup.repository.lacks(script.target.path) for script in scripts_of(setup, hook))
    return not (hook.background or is_missing)


subject.recorded(
    RuleId.HOOK_RUNS_TWICE,
    Excuse.LITTLE_LOST,
    """A host runs one script twice, from its own hooks and from another host's that it imports.

    Cursor runs the hooks in Claude Code's settings as well as its own. It leaves one out only if the two commands are
    identical.
    """,
)
