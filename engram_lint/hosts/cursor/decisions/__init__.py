"""Whether Cursor's CLI denies or allows a call. Without a rule that certainly applies, the answer is unknown."""

import posixpath
import re
from enum import Enum
from fnmatch import fnmatchcase

from wcmatch import glob

from engram_lint.hosts.cursor.permissions import parse_entry
from engram_lint.loading import deciding
from engram_lint.loading.remote_calls import domain_of, is_in_domain
from engram_lint.model import Permission, Setup
from engram_lint.model.decisions import Action, Answer, Decision, Question, Sandbox
from engram_lint.repository.patterns import is_usable
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.json_file import JsonDialect, read_json

_TOOLS = {Action.RUN: "Shell", Action.READ: "Read", Action.WRITE: "Write", Action.FETCH: "WebFetch", Action.CALL: "mcp"}


class _Match(Enum):
    YES = "yes"
    NO = "no"
    PERHAPS = "perhaps"


def decide(setup: Setup, question: Question) -> Decision:
    decision = _decide(setup, question)
    if question.action is not Action.RUN or decision.verdict is not Answer.DENIED:
        return decision

    def gets_past(variant: str) -> bool:
        return _decide(setup, question._replace(target=variant)).verdict is Answer.ALLOWED

    return decision._replace(slips=deciding.variants_that(gets_past, question))


def sandbox(setup: Setup, question: Question) -> Sandbox:
    path = f"{question.folder}/.cursor/sandbox.json"
    if setup.repository.is_file(path):
        kind = read_json(setup.repository.read(path), JsonDialect(comments=True)).root.get("type")
        if kind and kind.text == "insecure_none":
            return Sandbox(False, "type insecure_none", kind.place)
    return Sandbox(None, "each user's own settings decide whether the sandbox is used")


def _decide(setup: Setup, question: Question) -> Decision:
    subagent = deciding.actor_of(setup, question).subagent
    readonly = subagent.restriction if subagent else None
    redirections = parse(question.target).redirections if readonly and question.action is Action.RUN else []
    if readonly and (question.action is Action.WRITE or any(each.writes_file for each in redirections)):
        return Decision(Answer.DENIED, "readonly: true", readonly.key_place)
    decision = _by_rules(setup, question)
    if readonly and question.action in (Action.RUN, Action.CALL) and decision.verdict is not Answer.DENIED:
        return Decision(Answer.UNKNOWN, "readonly: true blocks what Cursor takes for a change", readonly.key_place)
    return decision


def _by_rules(setup: Setup, question: Question) -> Decision:
    for defect in setup.unloaded:
        if defect.place.source.path == f"{question.folder}/.cursor/cli.json":
            return Decision(Answer.UNKNOWN, "the CLI does not start with this file", defect.place)
    rules = [rule for rule in setup.permissions if rule.scope.reaches(question.folder)]
    matches = {rule: _match(rule, question) for rule in rules}
    for verdict in ("deny", "allow"):
        candidates = [rule for rule in rules if rule.verdict == verdict and matches[rule] is not _Match.NO]
        for rule in candidates:
            if matches[rule] is _Match.YES:
                return _by_matching_rule(setup, question, rule)
        if candidates:
            return deciding.perhaps_by_rule(candidates[0])
    return Decision(Answer.UNKNOWN, "no rule; each user's own settings decide")


def _by_matching_rule(setup: Setup, question: Question, rule: Permission) -> Decision:
    """No source says how the CLI combines several files, or whether it looks above the folder that it starts in."""
    decision = deciding.by_rule(rule)
    if rule.scope.level == "user":
        projects = (file.scope for file in setup.settings if file.scope.level == "project")
        is_in_force = not any(scope.reaches(question.folder) for scope in projects)
    else:
        is_in_force = rule.scope.base == question.folder
    if not is_in_force:
        reason = f"{decision.reason} matches, but it is not known whether its file counts in this folder"
        return decision._replace(verdict=Answer.UNKNOWN, reason=reason)
    return decision._replace(reason=f"{decision.reason}, in the CLI only")


def _match(rule: Permission, question: Question) -> _Match:
    entry = parse_entry(rule.text)
    if not rule.tools:
        # A form that is not documented may still deny something.
        return _Match.PERHAPS if rule.verdict == "deny" else _Match.NO
    if entry is None or _TOOLS[question.action] not in rule.tools:
        return _Match.NO
    if not is_usable(entry.pattern):
        return _Match.PERHAPS
    if question.action is Action.RUN:
        return _match_command(entry.pattern, question.target)
    if question.action is Action.FETCH:
        return _match_domain(entry.pattern, domain_of(question.target))
    if question.action is Action.CALL:
        return _match_tool(entry.pattern, question.target)
    base = rule.scope.base if rule.scope.level == "project" else question.folder
    return _match_path(entry.pattern, question.target, base)


def _match_command(pattern: str, text: str) -> _Match:
    """The documented forms are `program` and `program:arguments`, for a line that is one plain command."""
    head, colon, wanted_arguments = pattern.partition(":")
    program, *subcommand = head.split() or [""]
    line = parse(text)
    words = [word.value or word.written for command in line.commands for word in command.words]
    if line.features or len(line.commands) != 1 or not fnmatchcase(words[0], program):
        # It may be found in a chain, behind a wrapper such as sudo, or under its full path.
        is_mentioned = any(fnmatchcase(word, program) for word in re.findall(r"[\w.+-]+", text))
        return _Match.PERHAPS if is_mentioned else _Match.NO
    arguments = " ".join(words[1:])
    if subcommand:
        if not colon and words[1:] == subcommand:
            return _Match.YES
        return _Match.PERHAPS if fnmatchcase(arguments, " ".join(subcommand) + "*") else _Match.NO
    if not colon or fnmatchcase(arguments, wanted_arguments):
        return _Match.YES
    return _Match.PERHAPS if fnmatchcase(arguments, wanted_arguments + " *") else _Match.NO


def _match_domain(pattern: str, domain: str) -> _Match:
    """The documented forms are `x`, `*.x` and `*`. Whether the first two reach further is not said."""
    if is_in_domain(domain, pattern):
        return _Match.YES
    named = re.sub(r"^(?:domain:|\w+://)?(?:\*\.)?|[:/].*", "", pattern.lower())
    return _Match.PERHAPS if fnmatchcase(domain, named) or fnmatchcase(domain, f"*.{named}") else _Match.NO


def _match_tool(pattern: str, target: str) -> _Match:
    """The documented form is `server:tool`, where either may have a `*`."""
    server, _, tool = target.rpartition("/")
    if ":" in pattern and fnmatchcase(f"{server}:{tool}", pattern):
        return _Match.YES
    spellings = (f"{server}:{tool}", f"{server},{tool}", server, tool)
    is_near = any(fnmatchcase(each.lower(), pattern.lower().replace(" ", "")) for each in spellings)
    return _Match.PERHAPS if is_near else _Match.NO


def _match_path(pattern: str, path: str, base: str) -> _Match:
    """The docs match a relative pattern from the workspace, and a published test matched it against the whole path."""

    def matches(candidate: str, text: str, flags: int = 0) -> bool:
        return glob.globmatch(candidate, text, flags=glob.GLOBSTAR | glob.FORCEUNIX | flags)

    # Only `*` and `**` are documented, and not whether they match a name that starts with a dot.
    is_plain = re.search(r"[\[{?~]", pattern) is None
    relative = posixpath.relpath(path, base)
    if pattern.startswith("/"):
        is_certain = matches(path, pattern)
    else:
        is_certain = pattern.startswith("**") and matches(relative, pattern)
    if is_plain and is_certain:
        return _Match.YES
    if "{" in pattern:
        return _Match.PERHAPS
    whole = deciding.resolve(pattern, base)
    for candidate, text in ((relative, pattern), (path, whole), (path.lstrip("/"), pattern)):
        if matches(candidate, text, glob.DOTGLOB) or matches(candidate, f"{text.rstrip('/')}/**", glob.DOTGLOB):
            return _Match.PERHAPS
    return _Match.NO
