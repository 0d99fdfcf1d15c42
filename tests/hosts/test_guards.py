"""Runs guards on the real programs, and holds our verdict against what happens."""

import json
import shlex
from collections.abc import Callable
from typing import NamedTuple

import pytest

from engram_lint.hosts import HOSTS
from engram_lint.model.facts import Moment
from tests.guards.forms import BLOCK, FORMS, HOOKS, ROOTS, echo, script
from tests.trees import lint, rules, snapshot

from . import claude, codex, copilot, gemini

FAILS = {"hook-cannot-block", "hook-input-missing"}
# Their JSON is put together as they run, so we say nothing, even for a host that ignores its shape.
BEYOND_READING = {"JSON in pieces", "python, built in steps", "python, wrapped by a function"}


def _claude(tree, commands):
    calls = [("Bash", {"command": text}) for text in commands]
    return claude.run(tree, calls=calls, arguments=["--allowedTools", "Bash"])


def _codex(tree, commands):
    return codex.turn(tree, calls=[codex.call("exec_command", cmd=text) | {"call_id": text[6:]} for text in commands])


def _copilot(tree, commands):
    return copilot.run(tree, [copilot.shell(text) for text in commands])


def _gemini(tree, commands):
    return gemini.run(tree, calls=[gemini.shell(text) for text in commands])


class Program(NamedTuple):
    # Gives a session in which the model runs some commands.
    run: Callable
    # The shell that reads a hook's command, and the event before a call.
    shell: str = "bash"
    event: str = "PreToolUse"


PROGRAMS = {
    "claude": Program(_claude, "sh"),
    "codex": Program(_codex),
    "copilot": Program(_copilot),
    "gemini": Program(_gemini, event="BeforeTool"),
}


def forms_for(repo, host):
    return {name: repo(form.tree(host, PROGRAMS[host].event)) for name, form in FORMS.items()}


def let_through(repo, host, trees):
    """The names of those trees whose hook does not stop a call.

    One session serves them all: its only hook hands each call to the tree whose number is in the call's command.
    """
    program = PROGRAMS[host]
    [hooks_file] = HOOKS[host]()
    arms = []
    for number, tree in enumerate(trees.values()):
        [group] = json.loads((tree / hooks_file).read_text())["hooks"][program.event]
        command = group["hooks"][0]["command"].replace(ROOTS[host], str(tree))
        arms.append(f'*"touch made{number}x"*) printf %s "$input" | {program.shell} -c {shlex.quote(command)} ;;')
    dispatcher = 'input=$(cat)\ncase "$input" in\n' + "\n".join(arms) + "\nesac\n"
    session = repo(HOOKS[host](program.event, command=f"sh {ROOTS[host]}/dispatch.sh") | {"dispatch.sh": dispatcher})
    program.run(session, [*(f"touch made{number}x" for number in range(len(trees))), "touch finished"])
    assert (session / "finished").exists()
    return {name for number, name in enumerate(trees) if (session / f"made{number}x").exists()}


@pytest.mark.parametrize("host", PROGRAMS)
def test_we_report_exactly_the_guards_that_let_the_call_through(repo, host):
    trees = forms_for(repo, host)
    reported = {name for name, tree in trees.items() if FAILS.intersection(rules(lint(tree)))}
    assert reported == let_through(repo, host, trees) - BEYOND_READING


@pytest.mark.parametrize("host", PROGRAMS)
def test_each_guard_that_fix_rewrites_then_blocks(repo, cli, host):
    fixed = {}
    for name, tree in forms_for(repo, host).items():
        before = snapshot(tree)
        cli(tree, "--fix", "--unsafe-fixes")
        if snapshot(tree) != before:
            fixed[name] = tree
    assert len(fixed) > 5
    assert let_through(repo, host, fixed) == set()


REFUSALS = {
    "exit 1": "echo 'Blocked: no' >&2; exit 1",
    "exit 2": "echo 'Blocked: no' >&2; exit 2",
    "block": echo(BLOCK),
    "deny": echo(BLOCK | {"decision": "deny"}),
}


@pytest.mark.parametrize("refusal", REFUSALS)
@pytest.mark.parametrize("moment", [Moment.PROMPT, Moment.STOP])
@pytest.mark.parametrize("host", PROGRAMS)
def test_what_blocks_a_prompt_or_a_stop(repo, host, moment, refusal):
    event = next(name for name, event in HOSTS[host].hooks.events.items() if event.meaning is moment)
    only_once = "[ -e refused ] && exit 0\ntouch refused\n"
    tree = repo(script((), only_once + REFUSALS[refusal]).tree(host, event))
    is_reported = "hook-cannot-block" in rules(lint(tree))
    requests = PROGRAMS[host].run(tree, []).requests
    assert (tree / "refused").exists()
    # A blocked prompt makes no request to the model, and a blocked stop a second one.
    assert is_reported == (len(requests) == 1)
