"""Commands that a skill's prompt runs with !`...`."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from engram_lint.analysis.access import rules_in_force
from engram_lint.model import Defect, Excuse, Setup, Skill
from engram_lint.syntax.command_lines import parse
from engram_lint.text import lazy, secrets
from engram_lint.text.wording import quote

_MOST_WORDS = 6
_MOST_COMMANDS = 200
_MOST_RULES = 4
# Commands that are certainly not among those that Claude Code runs without approval.
_NEEDS_APPROVAL = lazy.pattern(
    r"(?:python[\d.]*|node|bun|deno|ruby|bash|sh|uv|uvx|npx|make|cargo|go|curl|wget|pytest|npm|pnpm|yarn|mkdir|rm|touch)"
    r"(?! (?:--version|-[vV]|version)$)(?: |$)|\./|git (?:add|commit|push|pull|fetch|checkout|switch|merge|rebase)\b"
)
# It is the same at every call, and survives in YAML. Claude Code fills in these three folders in a rule too.
_FIXED_WORD = lazy.pattern(r"""(?:[\w./=@+"'-]|://|\(\w*\)|\$\{CLAUDE_(?:SKILL_DIR|PROJECT_DIR|PLUGIN_ROOT)\}){1,80}""")


def command_not_approved(setup: Setup) -> Iterator[Defect]:
    for candidate in setup.skills:
        if candidate.loaded and not candidate.frontmatter.problem and candidate.inline_commands:
            # The first one aborts the skill, so the others are never reached.
            yield from islice(_unapproved_commands(setup, candidate), 1)


def _unapproved_commands(setup: Setup, skill: Skill) -> Iterator[Defect]:
    allows = [rule.prefix for rule in rules_in_force(setup, skill) if rule.verdict == "allow" and "Bash" in rule.tools]
    programs = {prefix[0] for prefix in allows if prefix}
    if () in allows or any("*" in program for program in programs):
        return
    for place, text in skill.inline_commands[:_MOST_COMMANDS]:
        # The parser is slow to import, and most of these commands only read.
        if "\n" in text or not _NEEDS_APPROVAL.search(re.sub(r"[\s;&|()<>]+", " ", text)):
            continue
        rules = []
        for command in parse(text).outer_commands:
            words = [*command.assignments, *(word.written for word in command.words)]
            if _NEEDS_APPROVAL.match(" ".join(words)) and words[0] not in programs:
                rules.append(_narrowest_rule(words))
        if not rules:
            continue
        fault = f"{quote(text, 40)} runs when the skill is invoked, and no rule approves it"
        approval = "Move it into a script and add that to allowed-tools"
        if all(rules) and len(set(rules)) <= _MOST_RULES:
            approval = f"Add {', '.join(dict.fromkeys(rules))} to allowed-tools"
        advice = f"{secrets.mask(approval)}, or put a space after the ! if it is only an example"
        yield Defect(place, fault, "aborts the skill", advice, Excuse.UNVERIFIED if _sandbox_approves(setup) else None)


def _sandbox_approves(setup: Setup) -> bool:
    """Commands in the sandbox need no rule, unless that is turned off."""
    roots = [file.root for file in setup.settings]
    is_on = any(root.value_at("sandbox", "enabled") is True for root in roots)
    return is_on and all(root.value_at("sandbox", "autoAllowBashIfSandboxed") is not False for root in roots)


def _narrowest_rule(words: list[str]) -> str:
    """For the command itself, up to the first word that cannot stand in a rule. Empty if none is narrow enough."""
    fixed = list(takewhile(_FIXED_WORD.fullmatch, words[:_MOST_WORDS]))
    if fixed == words:
        return f"Bash({' '.join(words)})"
    if all(word.startswith("-") for word in fixed[1:]):
        # A rule such as Bash(python3 -c *) would approve any code at all.
        return ""
    return f"Bash({' '.join(fixed)} *)"
