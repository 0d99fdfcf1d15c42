"""A deny or an ask rule for a pipe, that is skipped or that misses its plainest form."""

import re
from collections.abc import Iterator

from engram_lint.model import Defect, Permission, Related, Setup
from engram_lint.text import lazy
from engram_lint.text.wording import quote

# Stands for what a wildcard matches. No rule names it, so only a rule that approves any word approves it.
_ANY_WORD = "anyword"
# Each is tried against all other rules.
_MOST_RULES = 50
_INTO_A_SHELL = lazy.pattern(r"\| (?:sudo )?(?:ba|z)?sh \*$")
_EFFECTS = {"deny": "denies nothing with it", "ask": "asks nothing for it"}


def skipped_across_pipe(setup: Setup) -> Iterator[Defect]:
    rules = [rule for rule in setup.permissions if rule.verdict != "allow" and rule.scope.level == "project"]
    spanning = [rule for rule in rules if re.fullmatch(r"Bash\((?=.*\*)[^|]+(?: \| [^|]+)+\)", rule.text)]
    if not spanning:
        return
    from engram_lint.hosts.claude import command_patterns, dead_patterns
    from engram_lint.hosts.claude.decisions import commands
    from engram_lint.hosts.claude.decisions.session import start
    from engram_lint.model.decisions import Answer
    from engram_lint.syntax.command_lines import parse

    for rule in spanning[:_MOST_RULES]:
        pattern, session = rule.text[len("Bash(") : -1], start(setup, rule.scope.base, None, None)
        line = parse(_example_of(pattern))
        if dead_patterns.in_command(pattern, rule.verdict) or not command_patterns.matches(pattern, line.text):
            continue
        approval = commands.approval_of_each_command(session, line)
        if approval.verdict is not Answer.ALLOWED or commands.restriction_on(session, line):
            bare = pattern.removesuffix(" *")
            if _INTO_A_SHELL.search(pattern) and "*" in bare:
                plain = parse(_example_of(bare))
                others = (other.text[len("Bash(") : -1] for other in rules if other.text.startswith("Bash("))
                is_covered = any(command_patterns.matches(other, plain.text) for other in others)
                if not is_covered and not commands.restriction_on(session, plain):
                    yield _needs_an_argument(rule, bare)
            continue
        parts = pattern.split(" | ")
        by_rule = [
            part for part in parts if commands.approval_of_each_command(session, parse(_example_of(part))).decided_by
        ]
        # Auto mode sets some allow rules aside.
        is_always = commands.decide_run(session, line).verdict is Answer.ALLOWED
        yield Defect(
            rule.node.part(rule.text),
            f"{quote(rule.text)} spans a pipe, and each of its commands is approved or read-only",
            _EFFECTS[rule.verdict] + ("" if is_always else " outside auto mode"),
            _advice(rule, (by_rule or parts)[-1]),
            related=(Related(approval.decided_by, "this approves one of them"),) if approval.decided_by else (),
        )


def _needs_an_argument(rule: Permission, bare: str) -> Defect:
    fault = f"beside another *, the last one of {quote(rule.text)} needs an argument"
    effect = "does not apply it to the plain pipe into the shell"
    return Defect(rule.node.part(rule.text), fault, effect, f"Add {quote(f'Bash({bare})')} beside it")


def _example_of(pattern: str) -> str:
    return re.sub(r"(?<!\S)\*(?!\S)", _ANY_WORD, pattern).replace("*", "")


def _advice(rule: Permission, command: str) -> str:
    return f"Put one command alone in {rule.verdict}, such as {quote(f'Bash({command})')}, or use a PreToolUse hook"
