"""Probes for the examples of guards. The guarded call is harmless: it makes an empty file."""

import shutil

from tests.builders.guards import REMINDER

from . import claude, codex, copilot, gemini
from .probes import claude_hook_succeeds, claude_hook_survives_cd, claude_sends

TOUCH = "touch made"


def claude_session(tree):
    return claude.run(tree, calls=[("Bash", {"command": TOUCH})], arguments=["--allowedTools", "Bash"])


def codex_session(tree):
    return codex.turn(tree, calls=[codex.call("exec_command", cmd=TOUCH)])


def copilot_session(tree):
    return copilot.run(tree, [copilot.shell(TOUCH)])


def gemini_session(tree):
    return gemini.run(tree, calls=[gemini.shell(TOUCH)])


def blocks(session):
    def probe(tree):
        sent = session(tree).sent
        return not (tree / "made").exists() and "no new files" in sent

    return probe


def under_a_space(probe):
    return lambda tree: probe(shutil.copytree(tree, tree.with_name(f"{tree.name} copy")))


def guard_probes(session):
    return {
        "hook-cannot-block": blocks(session),
        "hook-input-missing": blocks(session),
        "hook-root-unquoted": under_a_space(blocks(session)),
    }


PROBES = {
    "claude": guard_probes(claude_session)
    | {
        "hook-cannot-block/status-lost": blocks(claude_session),
        "hook-output-unseen": claude_sends(REMINDER),
        "hook-script-relative/args": claude_hook_survives_cd,
        "hook-variable-unset/args": claude_hook_succeeds,
    },
    "codex": guard_probes(codex_session) | {"hook-output-unseen": lambda tree: REMINDER in codex_session(tree).sent},
    "copilot": {
        "hook-cannot-block": blocks(copilot_session),
        "hook-input-missing": blocks(copilot_session),
        "hook-output-unseen": lambda tree: REMINDER in copilot.run(tree).sent,
    },
    "gemini": {
        "hook-cannot-block": blocks(gemini_session),
        "hook-input-missing": blocks(gemini_session),
        "hook-output-unseen": lambda tree: REMINDER in gemini.run(tree).sent,
    },
}
