"""The rule that would change an answer."""

import json
import posixpath

from engram_lint.hosts.codex.decisions import commands
from engram_lint.hosts.codex.decisions.session import Session, start
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Question
from engram_lint.syntax.command_lines import parse
from engram_lint.text import secrets

_DECISION_FOR_ANSWER = {Answer.DENIED: "forbidden", Answer.ASKS: "prompt", Answer.ALLOWED: "allow"}


def advise(setup: Setup, question: Question, wanted: Answer) -> str:
    session = start(setup, question.folder)
    if question.action is Action.RUN:
        return _advise_run(session, question.target, wanted)
    path = question.target
    if wanted is Answer.ALLOWED:
        if question.action is Action.READ:
            return "Remove the setting that keeps Codex from reading it"
        if session.sandbox == "read-only":
            return 'Set sandbox_mode = "workspace-write" in .codex/config.toml'
        return "Add its folder to sandbox_workspace_write.writable_roots in .codex/config.toml"
    if question.action is Action.WRITE:
        never = ' and approval_policy = "never"' if wanted is Answer.DENIED else ""
        return f'Set sandbox_mode = "read-only"{never} in .codex/config.toml, or block the edit in a PreToolUse hook'
    if not path.startswith(question.folder + "/"):
        table, key = "permissions.NAME.filesystem", path
    else:
        table, key = 'permissions.NAME.filesystem.":workspace_roots"', posixpath.relpath(path, question.folder)
    return (
        f'Add {json.dumps(key, ensure_ascii=False)} = "deny" under [{table}] in .codex/config.toml, '
        'with extends = ":workspace" in that profile and default_permissions = "NAME" in place of sandbox_mode'
    )


def _advise_run(session: Session, command: str, wanted: Answer) -> str:
    if session.broken_rules:
        return "Correct the error in the rules file, which turns every rule off"
    parts = commands.split(parse(command))
    if not parts:
        if wanted is Answer.ALLOWED:
            return "No rule sees a line like this one: write it with plain words only"
        return "No rule sees a line like this one: block it in a PreToolUse hook"
    if wanted is Answer.ALLOWED:
        for words in parts:
            if any(rule.decision != "allow" for _, rule in commands.matching(session, words)):
                return "Remove or narrow the rule that covers it: the strictest one wins"
    words = parts[-1]
    if wanted is Answer.ALLOWED:
        words = next((each for each in parts if commands.forces_removal(each)), words)
    pattern = json.dumps(secrets.mask_words(words), ensure_ascii=False)
    decision = _DECISION_FOR_ANSWER[wanted]
    return f'Add prefix_rule(pattern = {pattern}, decision = "{decision}") to .codex/rules/default.rules'
