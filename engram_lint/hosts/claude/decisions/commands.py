"""Whether Claude Code may run a command line: deny rules, then ask rules, then an approval for each of its parts."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engram_lint.hosts.claude import command_patterns, known_commands
from engram_lint.hosts.claude.decisions import files
from engram_lint.hosts.claude.decisions.session import PermissionMode, Rule, Session
from engram_lint.hosts.claude.facts import RUNS_ANY_CODE
from engram_lint.hosts.claude.known_commands import ReadOnly
from engram_lint.loading.deciding import by_rule, perhaps_by_rule, resolve
from engram_lint.model.decisions import Answer, Decision
from engram_lint.model.permissions import Verdict
from engram_lint.syntax.command_lines import Command, CommandLine, Feature, Word, written
from engram_lint.syntax.wrappers import program_of
from engram_lint.text.wording import quote

_PLAIN = (Feature.LIST, Feature.PIPE, Feature.REDIRECTION, Feature.ASSIGNMENT, Feature.COMMENT)
NEVER_APPROVED_IN_PARTS = (Feature.GROUP, Feature.CONTROL, Feature.BACKGROUND)
_VITAL_FOLDER = Decision(Answer.UNKNOWN, "Claude Code may ask before it removes or changes a whole top folder")


class _Touch(NamedTuple):
    """A file that a command line names."""

    path: str
    is_written: bool
    # Whether Claude Code is known to see it.
    is_certain: bool


def decide_run(session: Session, line: CommandLine) -> Decision:
    if restriction := restriction_on(session, line):
        return restriction
    decision = _approval(session, line)
    if decision.verdict is Answer.ALLOWED and session.blocks_outside_reads:
        decision = _limit_on_reads(session, line) or decision
    if decision.verdict is not Answer.ASKS:
        return decision
    if session.sandbox:
        return Decision(Answer.UNKNOWN, "it needs no approval where the sandbox can start", session.sandbox.place)
    if session.mode is PermissionMode.PLAN:
        return session.by_mode(Answer.UNKNOWN, "no rule, so a classifier decides")
    return decision


def restriction_on(session: Session, line: CommandLine) -> Decision | None:
    """The deny or ask rule that applies, or may apply."""
    denials = [*_by_command_rules(session, "deny", line), *_by_path_rules(session, line)]
    questions = list(_by_command_rules(session, "ask", line))
    # An ask rule for one command of a pipe comes before a deny rule for all of it.
    found = denials or questions or list(_across_pipe(session, "deny", line)) or _across_pipe(session, "ask", line)
    return min(found, key=lambda decision: decision.verdict is Answer.UNKNOWN, default=None)


def _across_pipe(session: Session, list_name: Verdict, line: CommandLine) -> Iterator[Decision]:
    """Claude Code compares the whole of a pipe with its rules only if one of the commands lacks an approval."""
    if Feature.PIPE not in line.features:
        return
    pipeline = command_patterns.pipeline_of(line)
    for rule in session.pattern_rules(list_name, "Bash"):
        if not command_patterns.matches(rule.pattern, pipeline):
            continue
        approval = approval_of_each_command(session, line).verdict
        is_seen = not line.beyond(Feature.PIPE) or (
            not line.beyond(Feature.PIPE, Feature.REDIRECTION) and command_patterns.matches(rule.pattern, line.text)
        )
        if approval is Answer.ASKS and is_seen:
            yield by_rule(rule.permission)
        elif approval is not Answer.ALLOWED or command_patterns.is_exact(rule.pattern) or session.sandbox:
            yield perhaps_by_rule(rule.permission)


def approval_of_each_command(session: Session, line: CommandLine) -> Decision:
    """By a pattern, as an edit or for being read-only. A rule for all of Bash does not count, nor does a classifier."""
    rules = [rule for rule in session.rules if rule.pattern or rule.tool != "Bash"]
    edits_freely = session.mode in (PermissionMode.ACCEPT_EDITS, PermissionMode.AUTO)
    session = replace(
        session, rules=rules, mode=PermissionMode.ACCEPT_EDITS if edits_freely else PermissionMode.DEFAULT
    )
    return _approval_in_parts(session, line, list(_touches(session, line)))


def _by_command_rules(session: Session, list_name: Verdict, line: CommandLine) -> Iterator[Decision]:
    if rule := session.whole_tool_rule(list_name, "Bash"):
        is_skipped_in_sandbox = list_name == "ask" and session.sandbox
        yield perhaps_by_rule(rule.permission) if is_skipped_in_sandbox else files.for_whole_tool(rule)
    spellings = command_patterns.seen_by_restrictions(line)
    rivals = literal_asks(session, line) if list_name == "deny" else []
    for rule in session.command_rules(list_name, [line.text, *spellings.certain, *spellings.doubtful]):
        literal = command_patterns.literal_of(rule.pattern)
        if literal == line.text or literal in spellings.certain:
            yield by_rule(rule.permission)
        elif any(_is_whole_line(rival, line) for rival in rivals) and not line.features:
            continue
        elif spellings.match(rule.pattern) and not rivals:
            yield by_rule(rule.permission)
        elif spellings.match(rule.pattern) or spellings.may_match(rule.pattern):
            yield perhaps_by_rule(rule.permission)


def literal_asks(session: Session, line: CommandLine) -> list[Rule]:
    """Ask rules that spell out a command of the line. They come before a deny rule that needs its wildcard."""
    texts = {line.text, *command_patterns.seen_by_restrictions(line).certain}
    return [rule for rule in session.command_rules("ask", texts) if command_patterns.literal_of(rule.pattern) in texts]


def _is_whole_line(rule: Rule, line: CommandLine) -> bool:
    return command_patterns.literal_of(rule.pattern) == line.text


def _by_path_rules(session: Session, line: CommandLine) -> Iterator[Decision]:
    for touch in _touches(session, line):
        if match := files.covering(session, "deny", "Edit" if touch.is_written else "Read", touch.path):
            yield files.by_match(match._replace(is_certain=match.is_certain and touch.is_certain))


def _touches(session: Session, line: CommandLine) -> Iterator[_Touch]:
    is_plain = not line.beyond(*_PLAIN) and not _has_braces(line)
    folder = session.folder
    for command in line.commands:
        *wrappers, words = command_patterns.layers(command)
        is_seen = is_plain and not _hides_its_files(wrappers) and not _has_quoted_tilde(words)
        is_seen = is_seen and "/" not in words[0].written
        named = known_commands.files_of(words)
        # Where a line changes folder, only its reads are known to be followed.
        stays = folder == session.folder
        for name in named.read:
            yield _Touch(resolve(name, folder), False, is_seen and named.is_certain)
            if not stays:
                yield _Touch(resolve(name, session.folder), False, False)
        if program_of(words) in ("cp", "mv") and named.read:
            # The last operand may be a folder to put the others in.
            for name in named.read:
                yield _Touch(resolve(f"{named.written[-1]}/{posixpath.basename(name)}", folder), True, False)
        for name in named.written:
            yield _Touch(resolve(name, folder), True, is_seen and named.is_certain and stays)
        if words[0].written == "cd" and len(words) == 2:
            folder = resolve(words[1].value or ".", folder)
            is_plain = is_plain and command is line.commands[0] and line.text.startswith(f"{written(words)} &&")
    for redirection in line.redirections:
        if redirection.writes_file or redirection.operator == "<":
            for start in dict.fromkeys((session.folder, folder)):
                path = resolve(redirection.target.value or redirection.target.written, start)
                yield _Touch(path, redirection.writes_file, is_plain and folder == session.folder)


def _hides_its_files(wrappers: list[list[Word]]) -> bool:
    return any(words[0].written not in ("env", "timeout", "nice", "nohup") for words in wrappers)


def _has_quoted_tilde(words: list[Word]) -> bool:
    return any(word.written.startswith(("'~", '"~', "\\~")) for word in words)


def _has_braces(line: CommandLine) -> bool:
    return any("{" in word.unquoted for command in line.commands for word in command.words)


def _approval(session: Session, line: CommandLine) -> Decision:
    if session.mode is PermissionMode.BYPASS:
        return session.by_mode(Answer.ALLOWED, "no rule")
    touches = list(_touches(session, line))
    blanket = session.whole_tool_rule("allow", "Bash")
    if blanket and session.mode is not PermissionMode.AUTO:
        return _weakest([by_rule(blanket.permission), *limits_of_any_approval(session, line)])
    for rule in _allow_rules(session):
        if _is_whole_line(rule, line):
            for_files = [*_file_approvals(session, touches), *_redirection_approvals(session, line)]
            doubts = [each._replace(verdict=Answer.UNKNOWN) for each in for_files if each.verdict is not Answer.ALLOWED]
            if not line.features.isdisjoint(NEVER_APPROVED_IN_PARTS):
                doubts.append(perhaps_by_rule(rule.permission))
            return _weakest([by_rule(rule.permission), *doubts])
    return _approval_in_parts(session, line, touches)


def _approval_in_parts(session: Session, line: CommandLine, touches: list[_Touch]) -> Decision:
    for feature in NEVER_APPROVED_IN_PARTS:
        if feature in line.features:
            return session.unsettled(f"no rule approves a line with {feature.value}")
    if Feature.INVALID in line.features or not line.commands:
        return Decision(Answer.UNKNOWN, "this is not a command line that engram-lint can follow")
    if _has_computed_argument(line):
        return session.unsettled("no rule approves an argument that another command computes")
    for_commands = [_command_approval(session, command, line) for command in line.commands]
    for_files = [*_file_approvals(session, touches), *_redirection_approvals(session, line)]
    return _weakest([*for_commands, *for_files, *_doubts(session, line, touches)])


def _limit_on_reads(session: Session, line: CommandLine) -> Decision | None:
    """Under blockReadsOutsideWorkingDirectories, no rule approves a line that may read outside them."""
    setting = session.blocks_outside_reads
    place = setting.place if setting else None
    for touch in _touches(session, line):
        if touch.is_certain and not touch.is_written and not files.is_in_project(session, touch.path):
            verdict = Answer.UNKNOWN if session.mode is PermissionMode.AUTO else Answer.ASKS
            return Decision(verdict, "it reads outside the working folders, which a setting blocks", place)
    words = [word.value or "" for command in line.commands for word in command.words]
    runs_code = any(re.fullmatch(RUNS_ANY_CODE, f"{word} *") for word in words)
    if runs_code or line.beyond(*_PLAIN) or any(re.search(r"(?:^|=)[/~]|\.\.", word) for word in words):
        return Decision(Answer.UNKNOWN, "Claude Code asks if it may read outside the working folders", place)
    return None


def _has_computed_argument(line: CommandLine) -> bool:
    """A here-document inside the substitution, as in a commit message, is an exception."""
    words = [word.written for command in line.commands for word in command.words]
    is_whole_word = any(re.fullmatch(r'"?\$\([^()]*\)"?', word) for word in words)
    return is_whole_word and Feature.HERE_DOCUMENT not in line.features


def _weakest(decisions: list[Decision]) -> Decision:
    """One question is enough to make the line ask. Among approvals, one by a rule says the most."""
    order = (Answer.ASKS, Answer.UNKNOWN, Answer.ALLOWED)
    return min(decisions, key=lambda decision: (order.index(decision.verdict), decision.decided_by is None))


def limits_of_any_approval(session: Session, line: CommandLine) -> Iterator[Decision]:
    if Feature.BACKGROUND in line.features:
        yield Decision(Answer.UNKNOWN, "Claude Code asks about some lines with &, whatever the rules")
    yield from _nested_removal(line)
    for touch in _touches(session, line):
        if not touch.is_written:
            continue
        if protection := files.protection(session, touch.path):
            yield protection if touch.is_certain else protection._replace(verdict=Answer.UNKNOWN)
        elif _is_vital(session, touch.path):
            yield _VITAL_FOLDER


def _nested_removal(line: CommandLine) -> Iterator[Decision]:
    if re.search(r"(?s)\b(?:(?:ba|z)?sh -\w*c|eval)\b.*\brm\b", line.text):
        yield Decision(Answer.UNKNOWN, "Claude Code asks about some uses of rm in a nested shell, whatever allows it")


def _is_vital(session: Session, path: str) -> bool:
    if "$" in path:
        return True
    folder = path.removesuffix("/*")
    return folder.count("/") <= 1 or folder == session.home or (session.folder + "/").startswith(folder + "/")


def _allow_rules(session: Session) -> list[Rule]:
    rules = session.pattern_rules("allow", "Bash")
    if session.mode in (PermissionMode.AUTO, PermissionMode.PLAN):
        return [rule for rule in rules if not re.fullmatch(RUNS_ANY_CODE, rule.pattern)]
    return rules


def _file_approvals(session: Session, touches: list[_Touch]) -> Iterator[Decision]:
    """A rule for a command does not approve files outside the project, or protected ones."""
    for touch in touches:
        decision = files.protection(session, touch.path) if touch.is_written else None
        if decision is None and not files.is_in_project(session, touch.path):
            decision = session.unsettled("it names a path outside the project")
            if _may_open(session, touch.path):
                decision = Decision(Answer.UNKNOWN, "a Read or Edit rule may approve its path outside the project")
        if decision is None and touch.is_written and _is_vital(session, touch.path):
            decision = _VITAL_FOLDER
        if decision:
            yield decision if touch.is_certain else decision._replace(verdict=Answer.UNKNOWN)


def _may_open(session: Session, path: str) -> bool:
    for tool in ("Read", "Edit"):
        if session.whole_tool_rule("allow", tool) or files.covering(session, "allow", tool, f"{path}/any"):
            return True
    return False


def _command_approval(session: Session, command: Command, line: CommandLine) -> Decision:
    spellings = command_patterns.seen_by_approvals(command, line)
    words = command_patterns.without_harmless_wrappers(command.words)
    program, shown = words[0].written, quote(written(command.words))
    doubt = None
    for rule in _allow_rules(session):
        through_xargs = program == "xargs" and command_patterns.matches(rule.pattern, written(words[1:]))
        if spellings.match(rule.pattern) and not _needs_exact_rule(words):
            return by_rule(rule.permission)
        if spellings.match(rule.pattern) or spellings.may_match(rule.pattern) or through_xargs:
            doubt = perhaps_by_rule(rule.permission)
    read_only = ReadOnly.YES if program == "cd" and len(words) == 2 else known_commands.read_only(words)
    if read_only is ReadOnly.YES and not _is_plainly_written(command, words, line):
        read_only = ReadOnly.PERHAPS
    if read_only is ReadOnly.YES and not command.assignments:
        return Decision(Answer.ALLOWED, "no rule; read-only commands need no approval")
    if program in known_commands.EDITING and session.mode in (PermissionMode.ACCEPT_EDITS, PermissionMode.AUTO):
        if program in ("sed", "cp", "mv") or command.assignments or words is not command.words:
            return session.by_mode(Answer.UNKNOWN, f"only some forms of {program} count as an edit")
        return session.by_mode(Answer.ALLOWED, f"no rule, and {program} counts as an edit")
    if read_only is ReadOnly.PERHAPS or program == "cd":
        return doubt or Decision(Answer.UNKNOWN, f"no rule; Claude Code may count {shown} as read-only")
    return doubt or session.unsettled("no rule" if len(line.commands) == 1 else f"no rule for {shown}")


def _is_plainly_written(command: Command, unwrapped: list[Word], line: CommandLine) -> bool:
    """Most wrappers, a comment, a continued line, `&>` or a final `;` make a read-only command ask."""
    wrapper = written(command.words[: -len(unwrapped)])
    is_odd = Feature.COMMENT in line.features or re.search(r"\\\n|&>|;$", line.text)
    if unwrapped[0].written == "jq" and line.redirections:
        return False
    return bool(re.fullmatch(r"(timeout \d+)?", wrapper)) and not is_odd


def _needs_exact_rule(words: list[Word]) -> bool:
    """Claude Code looks into these itself, and asks about some forms whatever pattern allows them."""
    program = words[0].written
    has_option = any(word.written.startswith("-") for word in words)
    if program in ("cp", "mv"):
        return has_option
    if program in ("find", "sed") or (program == "jq" and has_option):
        return known_commands.read_only(words) is not ReadOnly.YES
    return program in ("eval", "source", ".", "exec", "watch", "setsid", "flock", "ionice", "trap")


def _redirection_approvals(session: Session, line: CommandLine) -> Iterator[Decision]:
    for redirection in line.redirections:
        if not redirection.writes_file:
            continue
        path = resolve(redirection.target.value or redirection.target.written, session.folder)
        decision = redirection_approval(session, path)
        if decision.verdict is not Answer.ALLOWED:
            yield decision._replace(reason=f"it writes to {quote(redirection.target.written)}: {decision.reason}")


def redirection_approval(session: Session, path: str) -> Decision:
    if match := files.covering(session, "ask", "Edit", path):
        return perhaps_by_rule(match.rule.permission)
    if match := files.covering(session, "allow", "Edit", path):
        return files.by_match(match)
    return files.edit_by_mode(session, path)


def _doubts(session: Session, line: CommandLine, touches: list[_Touch]) -> Iterator[Decision]:
    """Why a line may ask although each part is approved."""
    if feature := line.beyond(*_PLAIN):
        yield Decision(Answer.UNKNOWN, f"Claude Code approves only some lines with {feature.value}")
    if _has_braces(line) or re.match(r"\d?[<>]", line.text):
        yield Decision(Answer.UNKNOWN, "Claude Code approves only some lines with braces or a leading redirection")
    programs = [command_patterns.without_harmless_wrappers(each.words)[0].written for each in line.commands]
    writes = any(touch.is_written for touch in touches)
    if "cd" in programs and ("git" in programs or writes or programs.count("cd") > 1):
        yield Decision(Answer.UNKNOWN, "Claude Code may ask where cd goes with git, a write or another cd")
    if (
        "cd" in programs
        and session.pattern_rules("deny", "Read")
        and not set(programs).isdisjoint(known_commands.READERS)
    ):
        yield Decision(Answer.UNKNOWN, "Claude Code may ask where it cannot hold a path after cd against a Read rule")
    if Feature.ASSIGNMENT in line.features and not any(each.assignments for each in line.commands):
        yield Decision(Answer.UNKNOWN, "Claude Code approves only some lines that set a variable")
    if re.search(r"\w/\.\.(/|\s|$)", line.text) or ("cd" in programs and "../" in line.text):
        yield Decision(Answer.UNKNOWN, "Claude Code may ask about a path that goes down and then up with ..")
    yield from _nested_removal(line)
    if any(touch.is_written and re.search(r"[*?\[]", touch.path) for touch in touches):
        yield Decision(Answer.UNKNOWN, "Claude Code may ask where a glob names the files to change")
