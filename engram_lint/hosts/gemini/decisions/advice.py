"""The rule that would change an answer."""

import json
import posixpath
import re

from engram_lint.hosts.gemini.decisions.session import Session
from engram_lint.hosts.gemini.facts import SHELL
from engram_lint.hosts.gemini.permissions import USER_POLICIES
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Question

_DECISION_WORDS = {Answer.DENIED: "deny", Answer.ASKS: "ask_user", Answer.ALLOWED: "allow"}


def advise(setup: Setup, question: Question, wanted: Answer) -> str:
    if question.action is Action.RUN:
        subject = f'toolName = "{SHELL}", commandPrefix = {json.dumps(question.target, ensure_ascii=False)}'
    else:
        # For every tool, so that cat and grep_search are covered too.
        name = posixpath.relpath(question.target, question.folder)
        pattern = re.sub(r"[^\w/ -]", lambda mark: f"\\{mark[0]}", name.rpartition("../")[2])
        subject = f'toolName = "*", argsPattern = {json.dumps(pattern, ensure_ascii=False)}'
    rule = f'a [[rule]] with {subject}, decision = "{_DECISION_WORDS[wanted]}" and priority = 900'
    if Session(setup, question.folder).setting("policyPaths"):
        return f"Add {rule} to a file in policyPaths"
    paths = f'"policyPaths": [".gemini/policies", "{USER_POLICIES}"]'
    return f"Add {rule} to .gemini/policies/rules.toml, and {paths} to .gemini/settings.json"
