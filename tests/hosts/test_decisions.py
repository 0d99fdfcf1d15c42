"""Our answers to "may the agent do this?" against the real programs, on generated rules and harmless calls."""

import json
import os
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import pytest

from tests.builders import Json
from tests.decisions import Model
from tests.rules.rules_file_samples import FAILING, INVALID, VALID
from tests.trees import write

from . import claude, codex, copilot, gemini, generated_permissions, generated_remote_calls, verdicts

# A larger number gives a longer hunt for disagreements.
SESSIONS = int(os.environ.get("DECISION_SESSIONS", "12"))


class Hunt(NamedTuple):
    generate: Callable
    observe: Callable
    sessions: int
    most_unknown: float
    verdicts: tuple = ("denied", "asks", "allowed")


HUNTS = {
    "claude": Hunt(generated_permissions.for_claude, verdicts.of_claude, SESSIONS, 0.05),
    "codex": Hunt(generated_permissions.for_codex, verdicts.of_codex, SESSIONS, 0.05),
    "gemini": Hunt(generated_permissions.for_gemini, verdicts.of_gemini, SESSIONS // 4, 0.1),
    "copilot": Hunt(generated_permissions.for_copilot, verdicts.of_copilot, SESSIONS // 6, 0.2, ("asks", "allowed")),
    "claude-remote": Hunt(generated_remote_calls.for_claude, verdicts.of_claude, SESSIONS // 3, 0.05),
    "codex-remote": Hunt(generated_remote_calls.for_codex, verdicts.of_codex_remotely, SESSIONS // 3, 0.2),
    "gemini-remote": Hunt(generated_remote_calls.for_gemini, verdicts.of_gemini_remotely, SESSIONS // 3, 0.1),
    # Whether it asks hangs on what the server says of its tool, so only a denial can be told from the files.
    "copilot-remote": Hunt(
        generated_remote_calls.for_copilot, verdicts.of_copilot_remotely, SESSIONS // 12, 0.5, ("denied",)
    ),
}


@pytest.mark.parametrize("hunt", HUNTS)
def test_no_decision_is_wrong_and_few_are_unknown(repo, hunt):
    generate, observe, sessions, most_unknown, expected = HUNTS[hunt]
    host = hunt.removesuffix("-remote")
    counts, wrong = Counter(), []
    for seed in range(sessions):
        files, calls = generate(seed)
        tree = repo(files)
        write(tree, {name: text.replace("{root}", str(tree)) for name, text in files.items() if "{root}" in str(text)})
        model = Model(tree, host)
        # The calls change the tree, so our answers come first.
        ours = [model.decide(*call) for call in calls]
        for call, decision, observed in zip(calls, ours, observe(tree, calls), strict=True):
            verdict = decision.verdict.value
            counts[verdict] += 1
            if verdict not in (observed.verdict, "unknown"):
                wrong.append(f"seed {seed}, {call}: {verdict} ({decision.reason}), but {observed}")
    print(f"{hunt}: {counts.total()} decisions, {len(wrong)} wrong, {dict(counts)}")
    assert not wrong, "\n".join(wrong)
    assert counts["unknown"] <= counts.total() * most_unknown
    assert min(counts[verdict] for verdict in expected) >= (10 if hunt == host else 5)


NEW_COMMAND = {"command": "mkdir made"}
APPROVED = {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": NEW_COMMAND}


def printing(answer):
    return {"type": "command", "command": f"echo '{json.dumps(answer)}'"}


NO_TOUCH = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 9'
REWRITING = {"PreToolUse": [{"hooks": [printing({"hookSpecificOutput": APPROVED})]}]}
# Files that hold `touch made` back, beside a hook that rewrites it; and a session that makes the call.
REWRITTEN = {
    "claude": (
        {".claude/settings.json": Json({"permissions": {"deny": ["Bash(touch *)"]}, "hooks": REWRITING})},
        lambda tree: claude.run(tree, calls=[("Bash", {"command": "touch made"})]),
    ),
    "codex": (
        {
            ".codex/rules/a.rules": 'prefix_rule(["touch"], "forbidden")',
            ".codex/hooks.json": Json({"hooks": REWRITING}),
        },
        lambda tree: codex.turn(tree, calls=[codex.call("exec_command", cmd="touch made")]),
    ),
    "gemini": (
        {
            "a.toml": NO_TOUCH,
            ".gemini/settings.json": Json(
                {
                    "policyPaths": ["a.toml"],
                    "hooks": {
                        "BeforeTool": [{"hooks": [printing({"hookSpecificOutput": {"tool_input": NEW_COMMAND}})]}]
                    },
                }
            ),
        },
        lambda tree: gemini.run(tree, calls=[gemini.shell("touch made")]),
    ),
    "copilot": (
        {
            ".github/hooks/a.json": Json(
                {
                    "version": 1,
                    "hooks": {
                        "preToolUse": [
                            printing({"permissionDecision": "allow", "modifiedArgs": copilot.shell("mkdir made")[1]})
                        ]
                    },
                }
            )
        },
        lambda tree: copilot.run(tree, [copilot.shell("touch made")], approve=False),
    ),
}


@pytest.mark.parametrize("host", REWRITTEN)
def test_a_hook_that_rewrites_a_command_takes_it_past_the_rules(repo, host):
    files, run = REWRITTEN[host]
    tree = repo(files)
    assert Model(tree, host).verdict("run", "touch made") == "unknown"
    run(tree)
    assert (tree / "made").is_dir()


def test_under_an_editor_gemini_in_auto_edit_mode_writes_what_a_rule_denies(repo):
    tree = repo({"a.toml": '[[rule]]\ntoolName = "*"\nargsPattern = "made"\ndecision = "deny"\npriority = 900\n'})
    settings = {"policyPaths": [f"{tree}/a.toml"], "general": {"defaultApprovalMode": "auto_edit"}}
    write(tree, {".gemini/settings.json": Json(settings)})
    assert Model(tree, "gemini").verdict("write", "made") == "unknown"
    gemini.shared_editor().verdicts(tree, [gemini.call("write_file", file_path="made", content="x")])
    assert (tree / "made").exists()


@pytest.mark.parametrize("text", VALID + INVALID + FAILING)
def test_codex_loads_exactly_the_rules_files_that_we_call_valid(repo, text):
    checked = codex.command(repo({"a.rules": text}), "execpolicy", "check", "--rules", "a.rules", "a")
    assert (checked.returncode == 0) == (text in VALID), checked.stderr
