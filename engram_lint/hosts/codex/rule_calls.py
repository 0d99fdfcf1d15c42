"""What the calls of one .rules file come to, and which of them Codex refuses."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.syntax.document import Edit, Fix, Obstacle, Place, Problem
from engram_lint.syntax.starlark import UNKNOWN, Argument, Call, read_starlark
from engram_lint.text import secrets
from engram_lint.text.wording import did_you_mean, listed, near_miss, quote

DECISIONS = ("allow", "prompt", "forbidden")


class _Signature(NamedTuple):
    parameters: tuple[str, ...]
    required: int


_FORM_OF_A_RULE = (
    "Move text for the model to AGENTS.md. Write each rule as "
    'prefix_rule(pattern=["git", "push"], decision="forbidden")'
)
_SIGNATURES = {
    "prefix_rule": _Signature(("pattern", "decision", "match", "not_match", "justification"), 1),
    "host_executable": _Signature(("name", "paths"), 2),
    "network_rule": _Signature(("host", "protocol", "decision", "justification"), 3),
}
_OTHER_WORDS = {
    "deny": "forbidden",
    "denied": "forbidden",
    "block": "forbidden",
    "forbid": "forbidden",
    "ask": "prompt",
    "allowed": "allow",
}
_OTHER_PARAMETERS = {"reason": "justification", "description": "justification", "action": "decision"}
_PROTOCOLS = ("http", "https", "https_connect", "http-connect", "socks5_tcp", "socks5_udp")


class CallError(NamedTuple):
    span: Span
    fault: str
    advice: str
    fix: Fix | None = None


class PrefixRule(NamedTuple):
    span: Span
    pattern_span: Span
    # The alternatives for each leading word, as far as they are known.
    pattern: list[list[str]]
    # None where it is computed.
    decision: str | None
    has_decision: bool
    justification: str
    # Whether the pattern is whole, the decision known, and the call certain to be made.
    is_known: bool

    def covers(self, words: list[str]) -> bool:
        pairs = zip(words, self.pattern, strict=False)
        return len(words) >= len(self.pattern) and all(word in alternatives for word, alternatives in pairs)


@dataclass(eq=False, repr=False)
class Content:
    problem: Problem | None = None
    errors: list[CallError] = field(default_factory=list)
    rules: list[PrefixRule] = field(default_factory=list)
    # By program, the only paths at which its rules apply. None where they are computed.
    executables: dict[str, list[str] | None] = field(default_factory=dict)
    # Code that only running it would show to be sound, and rules that a comment takes in.
    unfollowed: Span | None = None
    swallowed: list[Span] = field(default_factory=list)
    has_network_rules: bool = False

    @property
    def is_only_plain_rules(self) -> bool:
        has_more = self.unfollowed or self.executables or self.has_network_rules
        return not has_more and all(rule.is_known for rule in self.rules)

    @property
    def is_broken(self) -> bool:
        return bool(self.errors) or (self.problem is not None and self.problem.obstacle is not Obstacle.LIMIT)


def read(source: Source) -> Content:
    return source.derive("codex rules", lambda: _read(source))


def place_of(source: Source, span: Span, value: str) -> Place:
    """The string literal with this value inside the span, or else the whole span."""
    for mark in "\"'":
        start = source.text.find(f"{mark}{value}{mark}", span.start, span.end)
        if start >= 0:
            return Place(source, Span(start, start + len(value) + 2))
    return Place(source, span)


def _has_a_call(source: Source) -> bool:
    """If not, the file is in another language altogether."""
    return any(name in source.text for name in _SIGNATURES)


def _read(source: Source) -> Content:
    module = read_starlark(source, _SIGNATURES)
    content = Content(module.problem, unfollowed=module.unfollowed, swallowed=module.swallowed)
    if module.problem and module.problem.obstacle is Obstacle.SYNTAX and not _has_a_call(source):
        content.problem = module.problem._replace(advice=_FORM_OF_A_RULE)
    for call in module.calls:
        arguments = _bind(call, content.errors)
        if call.function == "prefix_rule":
            rule = _prefix_rule(source, call, arguments, content.errors)
            content.rules.append(rule)
            content.errors += _failed_examples(source, rule, arguments, content)
        elif call.function == "host_executable":
            _add_executable(arguments, content)
        else:
            content.has_network_rules = True
            content.errors += _network_errors(arguments)
    return content


def _bind(call: Call, errors: list[CallError]) -> dict[str, Argument]:
    parameters, required = _SIGNATURES[call.function]
    bound: dict[str, Argument] = {}
    errors_before = len(errors)
    for index, argument in enumerate(call.arguments):
        name = argument.keyword or (parameters[index] if index < len(parameters) else None)
        if name is None:
            errors.append(CallError(argument.span, f"{call.function} has too many arguments", "Remove this one"))
        elif name not in parameters:
            errors.append(_unknown_parameter(call, argument, name))
        elif name in bound:
            errors.append(CallError(argument.span, f"{name} is given twice", "Remove one"))
        else:
            bound[name] = argument
    missing = [name for name in parameters[:required] if name not in bound]
    if missing and call.is_complete and len(errors) == errors_before:
        errors.append(CallError(call.span, f"{call.function} has no {listed(missing)}", "Add it"))
    return bound


def _unknown_parameter(call: Call, argument: Argument, name: str) -> CallError:
    parameters = _SIGNATURES[call.function].parameters
    span = Span(argument.span.start, argument.span.start + len(name))
    fault = f"{call.function} has no parameter {quote(name)}"
    meant = near_miss(name, parameters) or _OTHER_PARAMETERS.get(name)
    if meant not in parameters or any(other.keyword == meant for other in call.arguments):
        return CallError(span, fault, f"It takes {listed(parameters)}")
    return CallError(span, fault, did_you_mean(meant), Fix(f"Rename it to {meant}", (Edit(span, meant),), safe=False))


def _prefix_rule(source: Source, call: Call, arguments: dict[str, Argument], errors: list[CallError]) -> PrefixRule:
    given = arguments.get("pattern", Argument(UNKNOWN, call.span))
    if error := _pattern_error(given):
        errors.append(error)
    items = given.value if isinstance(given.value, list) and not error else [UNKNOWN]
    pattern = []
    for item in items:
        alternatives = _strings(item if isinstance(item, list) else [item])
        if alternatives is None:
            break
        pattern.append(alternatives)

    decision = "allow" if call.is_complete else None
    if stated := arguments.get("decision"):
        decision = stated.value if isinstance(stated.value, str) and stated.value in DECISIONS else None
        if decision is None and stated.value is not UNKNOWN:
            errors.append(_decision_error(source, stated))

    justification = arguments.get("justification", Argument(UNKNOWN, call.span))
    reason = justification.value if isinstance(justification.value, str) else ""
    errors += _justification_errors(arguments)
    is_known = call.is_certain and decision is not None and len(pattern) == len(items)
    return PrefixRule(call.span, given.span, pattern, decision, stated is not None, reason, is_known)


def _strings(value: object) -> list[str] | None:
    return value if isinstance(value, list) and all(isinstance(item, str) for item in value) else None


def _is_word(value: object) -> bool:
    return value is UNKNOWN or isinstance(value, str)


def _is_word_or_words(value: object) -> bool:
    return _is_word(value) or (isinstance(value, list) and bool(value) and all(map(_is_word, value)))


def _pattern_error(pattern: Argument) -> CallError | None:
    advice = 'Write a list of words, such as ["git", "push"]'
    if pattern.value is UNKNOWN:
        return None
    if not isinstance(pattern.value, list):
        return CallError(pattern.span, "pattern is not a list", advice)
    if not pattern.value:
        return CallError(pattern.span, "pattern is empty", advice)
    if not all(map(_is_word_or_words, pattern.value)):
        return CallError(pattern.span, "an item of pattern is neither a word nor a list of alternatives", advice)
    return None


def _decision_error(source: Source, decision: Argument) -> CallError:
    choices = f"Write {listed(map(quote, DECISIONS), 'or')}"
    if not isinstance(decision.value, str):
        return CallError(decision.span, "decision is not text", choices)
    place = place_of(source, decision.span, decision.value)
    fault = f"{quote(decision.value)} is not a decision"
    meant = _OTHER_WORDS.get(decision.value.lower()) or near_miss(decision.value, DECISIONS)
    if meant is None:
        return CallError(place.span, fault, choices)
    fix = Fix(f"Change it to {meant}", (Edit(place.span, f'"{meant}"'),), safe=False)
    return CallError(place.span, fault, did_you_mean(meant), fix if place.text[1:-1] == decision.value else None)


def _failed_examples(
    source: Source, rule: PrefixRule, arguments: dict[str, Argument], content: Content
) -> Iterator[CallError]:
    """`match` and `not_match` are tests of the rule, which Codex runs as it loads the file."""
    for name in ("match", "not_match"):
        examples = arguments.get(name)
        if examples is None or examples.value is UNKNOWN:
            continue
        if not isinstance(examples.value, list) or not all(map(_is_word_or_words, examples.value)):
            yield CallError(examples.span, f"{name} is not a list of commands", 'Write it as ["git push origin"]')
            continue
        for example in examples.value:
            span = place_of(source, examples.span, example).span if isinstance(example, str) else examples.span
            words = _words_of(example)
            if words == []:
                yield CallError(span, f"an example in {name} is empty, or has an open quote", "Correct or remove it")
            elif words and rule.is_known and (error := _failed_example(rule, name, words, span, content)):
                yield error


def _failed_example(rule: PrefixRule, name: str, words: list[str], span: Span, content: Content) -> CallError | None:
    program = posixpath.basename(words[0])
    if program != words[0] and program in content.executables:
        return None
    is_covered = rule.covers(words) or rule.covers([program, *words[1:]])
    shown = quote(shlex.join(secrets.mask_words(words)))
    if name == "match" and not is_covered:
        advice = "A pattern compares leading words exactly: correct it, or the example"
        return CallError(span, f"the pattern does not match its example {shown}", advice)
    if name == "not_match" and is_covered:
        advice = "not_match is a test, not an exception: remove the example, or lengthen the pattern"
        return CallError(span, f"the pattern matches {shown}, which is in not_match", advice)
    return None


def _words_of(example: object) -> list[str] | None:
    """None where the example is computed, and no words where it is invalid."""
    if not isinstance(example, str):
        return _strings(example)
    try:
        return shlex.split(example.partition(" #")[0] if "'" not in example and '"' not in example else example)
    except ValueError:
        return []


def _add_executable(arguments: dict[str, Argument], content: Content) -> None:
    name, paths = arguments.get("name"), arguments.get("paths")
    content.errors += _not_text(arguments, "name")
    if paths and paths.value is not UNKNOWN and not (isinstance(paths.value, list) and all(map(_is_word, paths.value))):
        content.errors.append(CallError(paths.span, "paths is not a list of paths", 'Write it as ["/usr/bin/git"]'))
    if name is None or paths is None or not isinstance(name.value, str):
        return
    known = content.executables[name.value] = _strings(paths.value)
    if name.value in ("", ".", "..") or "/" in name.value:
        content.errors.append(CallError(name.span, "name is not a program's bare name", "Leave the folder out"))
    for path in known or ():
        # A Windows path is valid on Windows.
        if "\\" not in path and ":" not in path and not (path.startswith("/") and path.endswith(f"/{name.value}")):
            fault = f"{quote(path)} is not an absolute path of {quote(name.value)}"
            content.errors.append(CallError(paths.span, fault, "Correct or remove it"))


def _not_text(arguments: dict[str, Argument], *names: str) -> Iterator[CallError]:
    for name in names:
        if name in arguments and not _is_word(arguments[name].value):
            yield CallError(arguments[name].span, f"{name} is not text", "Write it in quotes")


def _justification_errors(arguments: dict[str, Argument]) -> Iterator[CallError]:
    given = arguments.get("justification")
    if given and given.value is not UNKNOWN and not (isinstance(given.value, str) and given.value.strip()):
        yield CallError(given.span, "justification has no text", "Give the reason, or remove it")


def _network_errors(arguments: dict[str, Argument]) -> Iterator[CallError]:
    yield from _not_text(arguments, "host", "protocol", "decision")
    yield from _justification_errors(arguments)
    host = arguments.get("host")
    if host and isinstance(host.value, str) and not re.fullmatch(r"\s*[^\s*/]+\s*", host.value):
        yield CallError(host.span, f"{quote(host.value)} is not one host's name", "Write one rule for each host")
    for name, choices in (("protocol", _PROTOCOLS), ("decision", (*DECISIONS, "deny"))):
        argument = arguments.get(name)
        if argument and isinstance(argument.value, str) and argument.value not in choices:
            yield CallError(argument.span, f"{quote(argument.value)} is not a {name}", f"Write {listed(choices, 'or')}")
