"""Well-formed permission rules whose pattern cannot match what it evidently means."""

import posixpath
import re
from typing import NamedTuple

from engram_lint.hosts.claude.command_patterns import is_exact
from engram_lint.model.permissions import Verdict
from engram_lint.repository import Repository
from engram_lint.syntax.command_lines import outside_quotes
from engram_lint.text.wording import listed, quote

_BRACES = r"(?<!\$)\{([^{}\s]*,[^{}]*)\}"
_GROUP = r"(?<![$\\])\((?:\?:)?([\w ./=*-]+(?:\|[\w ./=*-]+)+)\)"
# Where an absolute path starts on some machine. A project's own folder of the same name comes first.
_SYSTEM_FOLDERS = r"/(?:(?:home|Users|mnt|Volumes)/[^/]|(?:etc|root|tmp|var|usr|opt|proc|sys|private/(?:tmp|var|etc))/)"
# `git push.*`, `rm -rf.*` and `sudo .*`: no file's name can stand there.
_DOT_STAR_FOR_ARGUMENTS = (
    r"(?:^(?:git|npm|docker|gh|kubectl) | --?)[a-z][a-z-]*\.\*$|^(?:sudo|curl|wget|ssh|git push|npm publish) \.\*$"
)
# `docker: ps` and `git:status`. A script of the project may have a colon in its name.
_COLON_AFTER_PROGRAM = r"[\w.-]+: +(?=[\w-])|(?:git|gh|npm|npx|pnpm|yarn|docker|kubectl|cargo|make|uv):(?=[a-z])"
_MOST_ALTERNATIVES = 4
# Anything longer is a saved script, not a pattern that someone wrote.
_LONGEST = 1000


class DeadPattern(NamedTuple):
    fault: str
    advice: str
    # The one pattern that says what was meant.
    meant: str | None = None
    # False where a pattern of this form is sometimes what its author wants.
    is_certain: bool = True


_REGULAR_EXPRESSION = DeadPattern(
    "is a regular expression, but only * is special", "Write the command with * for any text"
)


def in_command(pattern: str, verdict: Verdict) -> DeadPattern | None:
    if len(pattern) > _LONGEST:
        return None
    bare = outside_quotes(pattern)
    return _as_regex(pattern, bare, verdict) or _across_commands(pattern, bare, verdict) or _cut_short(pattern, verdict)


def _as_regex(pattern: str, bare: str, verdict: Verdict) -> DeadPattern | None:
    if re.search(_GROUP, bare) and (group := re.search(_GROUP, pattern)):
        return _one_for_each("Bash", pattern, group, "|", "has a (a|b) group, but only * is special")
    # A saved approval may hold the shell's own braces, as in `mkdir {a,b}`.
    is_saved = verdict == "allow" and is_exact(pattern)
    is_subcommand = re.match(rf"(?:(?:git|npm|docker|gh|kubectl) )?{_BRACES}", pattern)
    if is_subcommand and not is_saved and (braces := re.search(_BRACES, pattern)):
        return _one_for_each("Bash", pattern, braces, ",", "has braces, but only * is special")
    # `rm -rf .*` and `cp a/.* b` name hidden files, so only a `.*` that no shell user would write counts.
    if re.search(r"^\^|^\.\*|\\s[+*]|^[\w-]+\.\*$|[a-z]\.\*--?[a-z]|[ ]\.\*\w+\.\*", bare):
        return _REGULAR_EXPRESSION
    if re.search(_DOT_STAR_FOR_ARGUMENTS, bare):
        return _REGULAR_EXPRESSION
    # A saved approval may hold the shell's own patterns, as in `ls log[0-9]`, but an option is never one.
    if re.search(r"(?:^| )-\w*(?:\[\w[\w-]+\]|\w\?)", bare):
        return DeadPattern("has [...] or ? in an option, but only * is special", "Write one rule for each spelling")
    return None


def _across_commands(pattern: str, bare: str, verdict: Verdict) -> DeadPattern | None:
    # An exact rule is compared with the whole line, and so is any rule where the line is too complex to take apart.
    if is_exact(bare) or re.search(r"[$`(){}]|<<|\b(?:do|then)\b", bare):
        return None
    if pattern.endswith(":*") and re.search(r"&&|\|\||;|\|", bare) and verdict == "allow":
        # It still approves the very line that it was saved from.
        return DeadPattern(
            "covers several commands, so nothing may follow them", "Write one rule for each", None, False
        )
    if verdict != "allow" and re.fullmatch(r"[* ]*(?:&&|\|\||;|>>?)[* ]*", bare):
        fault = "names only an operator, but a command is matched without those around it"
        return DeadPattern(fault, "Refuse such lines in a PreToolUse hook")
    if operator := re.search(r"&&|\|\||(?<!\\);", bare):
        fault = f"has * and {operator[0]}, but each command of a line is matched alone"
        return DeadPattern(fault, "Write one rule for each command", is_certain=not pattern.endswith(":*"))
    if re.search(r"(?:^|[ *])[\d&]?>>?(?!=)", bare):
        fault = "has * and >, but a command is matched without its redirections"
        if verdict != "allow":
            return DeadPattern(fault, "To protect a file, write Edit(path)")
        if re.search(r">(?![>&]| ?/dev/null)", bare):
            return DeadPattern(fault, "Leave the redirection out, and approve the file with Edit(path)")
        return DeadPattern(fault, "Leave the redirection out")
    if not re.search(r"(?<!\\)\|", bare):
        return None
    if verdict == "allow":
        return DeadPattern("has * and |, but each command of a pipe needs its own approval", "Write one rule for each")
    if re.search(r"[^ *]\||\|[^ *]", bare):
        meant = re.sub(r" *\| *", " | ", pattern)
        fault = "has no space beside |, but a pipe is matched with one on each side"
        return DeadPattern(fault, f"Did you mean {quote(f'Bash({meant})')}?", meant)
    return None


def _cut_short(pattern: str, verdict: Verdict) -> DeadPattern | None:
    if pattern.endswith(":*") and pattern.startswith(" "):
        return _instead("Bash", pattern.lstrip(), "starts with a space, which no command does")
    if program := re.match(_COLON_AFTER_PROGRAM, pattern):
        meant = f"{program[0].rstrip(': ')} {pattern[program.end() :]}"
        return _instead("Bash", meant, "has a colon after the program's name, where it is literal")
    if pattern.endswith(" :*"):
        return _instead("Bash", pattern[:-2] + "*", "has a space before :*, which then needs a second one")
    if pattern.endswith("=:*"):
        return _instead("Bash", pattern[:-2] + "*", "ends in :*, which needs a space after the =")
    # `rm -rf /:*` and `rm -rf ~/:*` are meant for that very folder.
    if verdict != "allow" and re.search(r" [^\s$*]*\w/:\*$", pattern):
        return _instead("Bash", pattern[:-2] + "*", "ends in /:*, which covers no path inside that folder")
    if verdict != "allow" and re.search(r"\$HOME\b", pattern) and not is_exact(pattern.removesuffix(":*")):
        advice = "End the pattern before the variable, or name the exact command"
        return DeadPattern("has * and $HOME, which is replaced in the command before it is matched", advice)
    return None


def in_domain(pattern: str) -> DeadPattern | None:
    written = re.fullmatch(r"domain:(?:\w+://)?([\w.*-]+)(?::\d+)?(?:/.*)?", pattern)
    if written is None or pattern == f"domain:{written[1]}":
        return None
    return _instead("WebFetch", f"domain:{written[1]}", "holds more than a host's name, which is all that is compared")


def in_path(tool: str, pattern: str, repository: Repository, base: str | None) -> DeadPattern | None:
    """`base` is the project's folder, or None in the user's own settings."""
    if len(pattern) > _LONGEST:
        return None
    if braces := re.search(_BRACES, pattern):
        return _one_for_each(tool, pattern, braces, ",", "has braces, which are not expanded")
    if group := re.search(rf"[@+]?{_GROUP}", pattern):
        return _one_for_each(tool, pattern, group, "|", "has a (a|b) group, which a path pattern does not take")
    if re.search(r"\||, |\*,|,\*|,\.", pattern):
        return DeadPattern("is one pattern, not a list", f"Write one {tool}(...) for each path")
    if variable := re.match(r"\$(?:\{(\w+)\}|([A-Z_]+))(?=/)", pattern):
        start = {"HOME": "~", "CLAUDE_PROJECT_DIR": "", "PWD": ""}.get(variable[1] or variable[2])
        fault = "has a variable, which is not expanded"
        if start is None or (start == "" and base is None):
            return DeadPattern(fault, "Start the path with / for the project, ~/ for home or // for the root")
        return _instead(tool, start + pattern[variable.end() :], fault)
    if re.match(r"(?:\./)?\.\./", pattern):
        return DeadPattern("starts with .., which no matched path does", "Start with ~/, or // for an absolute path")
    if re.match(_SYSTEM_FOLDERS, pattern) and not _is_projects(pattern, repository, base):
        where = "the project" if base else "the settings' folder"
        # Projects keep ignored folders with these names too.
        is_certain = not re.match("/(?:tmp|var)/", pattern) or base is None
        fault = f"has one slash, which starts at {where}"
        return _instead(tool, _from_checkout(pattern, base) or "/" + pattern, fault)._replace(is_certain=is_certain)
    return None


def _from_checkout(pattern: str, base: str | None) -> str | None:
    """The pattern from the project's folder on, which holds on every machine. None if it does not pass through one."""
    if base is None:
        return None
    if pattern.startswith(f"{base}/"):
        return pattern.removeprefix(base)
    # Someone else's checkout, below their home.
    name = re.escape(posixpath.basename(base))
    inside = re.fullmatch(rf"/(?:home|Users)/[^/]+/(?:[^/.*][^/*]*/)*?{name}(/.+)", pattern)
    return inside[1] if inside else None


def _is_projects(pattern: str, repository: Repository, base: str | None) -> bool:
    top = pattern.split("/")[1]
    return base is not None and not repository.lacks(f"{base}/{top}")


def _instead(tool: str, meant: str, fault: str) -> DeadPattern:
    return DeadPattern(fault, f"Did you mean {quote(f'{tool}({meant})')}?", meant)


def _one_for_each(tool: str, pattern: str, choice: re.Match[str], separator: str, fault: str) -> DeadPattern:
    before, after = pattern[: choice.start()], pattern[choice.end() :]
    rules = [quote(f"{tool}({before}{each.strip()}{after})") for each in choice[1].split(separator)]
    if len(rules) > _MOST_ALTERNATIVES or re.search(r"[{|^]|\.\*$", before + after):
        return DeadPattern(fault, "Write one rule for each alternative")
    return DeadPattern(fault, f"Write {listed(rules)}")
