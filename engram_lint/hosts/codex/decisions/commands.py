"""Whether Codex starts a command line: the strictest rule for any of its commands, else its own check for rm -f."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.codex import rule_calls
from engram_lint.hosts.codex.decisions.session import Session
from engram_lint.hosts.codex.rule_calls import PrefixRule
from engram_lint.loading.deciding import resolve
from engram_lint.model.decisions import Answer, Decision
from engram_lint.repository import Source
from engram_lint.syntax.command_lines import CommandLine, Feature, Word, parse
from engram_lint.syntax.document import Place
from engram_lint.text import secrets

_SPLIT = (Feature.LIST, Feature.PIPE, Feature.NEWLINE)
_SHELLS = ("bash", "zsh", "sh")
_STRICTEST_FIRST = (Answer.DENIED, Answer.UNKNOWN, Answer.ASKS, Answer.ALLOWED)
_DEEPEST = 8


class Matched(NamedTuple):
    source: Source
    rule: PrefixRule


def decide_run(session: Session, command: str) -> Decision:
    line = parse(command)
    if Feature.INVALID in line.features or not line.commands:
        return Decision(Answer.UNKNOWN, "this is not a command line that engram-lint can follow")
    for source in session.rules_files:
        content = rule_calls.read(source)
        if not session.broken_rules and (content.problem or source.withheld):
            return Decision(Answer.UNKNOWN, "engram-lint cannot read this rules file", Place(source))
    commands = split(line)
    if commands is None:
        return _decide_hidden(session, line)
    decisions = [_by_rules(session, words) or _without_rule(session, forces_removal(words)) for words in commands]
    strictest = min(decisions, key=lambda decision: _STRICTEST_FIRST.index(decision.verdict))
    if strictest.verdict is Answer.ALLOWED and len({decision.decided_by for decision in decisions}) > 1:
        return _without_rule(session, removes=False)._replace(reason="no rule restricts any of its commands")
    return strictest


def split(line: CommandLine) -> list[list[str]] | None:
    """The words of each command. None where the line holds anything else, which hides all of it from the rules."""
    if line.beyond(*_SPLIT):
        return None
    for command in line.commands:
        if command.words[0].written != command.words[0].value or not all(map(_is_plain, command.words)):
            return None
    return [[word.value or "" for word in command.words] for command in line.commands]


def _is_plain(word: Word) -> bool:
    double_quoted = re.findall(r"""'[^']*'|"((?:\\.|[^"\\])*)\"""", word.written, re.DOTALL)
    has_escape = any(re.search(r'\\[$`"\\\n]', text) for text in double_quoted)
    return word.value is not None and not has_escape and not re.search(r"^=|[*?\[\]{}~^#\\$`]", word.unquoted)


def matching(session: Session, words: list[str]) -> list[Matched]:
    """The rules that cover a command. A program given by its path falls back to the rules for its name."""
    if session.broken_rules:
        return []
    rules = [Matched(source, rule) for source in session.rules_files for rule in rule_calls.read(source).rules]
    found = [each for each in rules if each.rule.covers(words)]
    name = posixpath.basename(words[0])
    if name == words[0] or any(each.rule.is_known for each in found):
        return found
    paths = None
    for source in session.rules_files:
        paths = rule_calls.read(source).executables.get(name, paths)
    if paths is not None and resolve(words[0], session.folder) not in paths:
        return found
    return found + [each for each in rules if each.rule.covers([name, *words[1:]])]


def _by_rules(session: Session, words: list[str]) -> Decision | None:
    return min(_by_each_rule(session, words), key=lambda each: _STRICTEST_FIRST.index(each.verdict), default=None)


def _by_each_rule(session: Session, words: list[str]) -> Iterator[Decision]:
    for source, rule in matching(session, words):
        place = Place(source, rule.span)
        reason = f"{rule.decision} rule for {shlex.join(secrets.mask_words(words[: len(rule.pattern)]))}"
        if not rule.is_known:
            # A computed allow changes nothing for a command that would start anyway.
            if rule.decision != "allow" or forces_removal(words):
                yield Decision(Answer.UNKNOWN, "a computed rule may cover it, and rules are never run", place)
        elif (code := session.unfollowed_code) and (rule.decision != "allow" or forces_removal(words)):
            yield Decision(Answer.UNKNOWN, f"{reason}, unless this code fails, which turns every rule off", code)
        elif rule.decision == "forbidden":
            yield Decision(Answer.DENIED, reason, place)
        elif rule.decision == "prompt":
            yield session.or_refused(Decision(Answer.ASKS, reason, place), "rules")
        else:
            yield Decision(Answer.ALLOWED, reason, place)


def _decide_hidden(session: Session, line: CommandLine) -> Decision:
    """Rules see such a line only as the shell that runs it."""
    for shell in _SHELLS:
        for switch in ("-c", "-lc"):
            for source, rule in matching(session, [f"/bin/{shell}", switch, line.text]):
                if rule.pattern:
                    reason = "a rule for the shell may cover it, depending on the user's shell"
                    return Decision(Answer.UNKNOWN, reason, Place(source, rule.span))
    feature = line.beyond(*_SPLIT)
    cause = f"rules do not see a line with {feature.value if feature else 'a glob, an escape or a quoted program'}"
    has_rules = session.rules_files and not session.broken_rules
    return _without_rule(session, _line_forces_removal(line, 0), cause if has_rules else "no rule")


def _without_rule(session: Session, removes: bool, cause: str = "no rule") -> Decision:
    if removes:
        return session.or_refused(Decision(Answer.ASKS, f"{cause}; Codex checks a forced rm itself"), None)
    if broken := session.broken_rules:
        return Decision(Answer.ALLOWED, "an error in this file turns every rule off", broken)
    policy = session.setting("approval_policy")
    if policy and policy.value == "never":
        return Decision(Answer.ALLOWED, f"{cause}; approval_policy never", policy.place)
    return session.by_sandbox(Answer.ALLOWED, cause)


def forces_removal(words: list[str], depth: int = 0) -> bool:
    if not words or depth > _DEEPEST:
        return bool(words)
    program, arguments = posixpath.basename(words[0]), words[1:]
    if program == "rm":
        options = arguments[: arguments.index("--")] if "--" in arguments else arguments
        return any(re.fullmatch(r"--force|-(?!-).*f.*", option) for option in options)
    if program == "sudo":
        return forces_removal(arguments, depth + 1)
    if program == "env":
        while arguments and re.fullmatch(r"-i|--ignore-environment|--|[^-=][^=]*=.*", arguments[0]):
            arguments = arguments[1:]
        return forces_removal(arguments, depth + 1)
    if program == "trap" and arguments:
        return _line_forces_removal(parse(arguments[0]), depth + 1)
    if program in _SHELLS and len(arguments) == 2 and arguments[0] in ("-c", "-lc"):
        return _line_forces_removal(parse(arguments[1]), depth + 1)
    return False


def _line_forces_removal(line: CommandLine, depth: int) -> bool:
    for command in line.commands:
        known = [word.value for word in command.words if word.value is not None]
        if command.words[0].value is not None and forces_removal(known, depth):
            return True
    return False
