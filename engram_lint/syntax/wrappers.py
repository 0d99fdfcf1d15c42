"""Programs that run another program, such as `timeout 5 make`, and other ways to spell the same command."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from engram_lint.syntax.command_lines import Feature, Word, parse, written


class _Wrapper(NamedTuple):
    # Options that stand alone, and options that take the next word. Both are regular expressions.
    switches: str = ""
    options: str = ""
    # How many arguments of its own come before the command.
    operands: int = 0


_WRAPPERS = {
    "builtin": _Wrapper(),
    "command": _Wrapper(),
    "doas": _Wrapper(options="-u"),
    "env": _Wrapper(r"-i|\w+=.*", "-u"),
    "exec": _Wrapper(),
    "flock": _Wrapper(operands=1),
    "ionice": _Wrapper(),
    "nice": _Wrapper(r"-\d+", "-n"),
    "nohup": _Wrapper(),
    "setsid": _Wrapper(),
    "stdbuf": _Wrapper(r"-[ioe]\w+"),
    "sudo": _Wrapper("-[EHn]", "-[ug]"),
    "time": _Wrapper("-p"),
    "timeout": _Wrapper("--foreground|--preserve-status", "-[sk]", operands=1),
    "xargs": _Wrapper(r"-[0r]|-[nP]\d+|-I\S+", "-[nPI]"),
}
# Their arguments are not followed, but may well hold a command.
_OTHER_WRAPPERS = "chroot chrt coproc ltrace noglob nsenter pkexec script strace su taskset unshare watch".split()
WRAPPERS = frozenset({*_WRAPPERS, *_OTHER_WRAPPERS})


def program_of(words: list[Word]) -> str:
    """The name of the program, without its folder."""
    return (words[0].value or words[0].written).rpartition("/")[2]


def wrapped_at(words: Sequence[str], start: int = 0) -> int | None:
    """Where the command starts that the wrapper at `start` runs. None if that is none, or has an unknown option."""
    wrapper = _WRAPPERS.get(words[start])
    if wrapper is None:
        return None
    index = start + 1
    while index < len(words):
        if wrapper.options and re.fullmatch(wrapper.options, words[index]):
            index += 2
        elif wrapper.switches and re.fullmatch(wrapper.switches, words[index]):
            index += 1
        else:
            break
    program = index + wrapper.operands
    has_option = any(word.startswith("-") for word in words[index : program + 1])
    return None if has_option or program >= len(words) else program


def program_at(words: Sequence[str], but: str = "") -> int:
    """Where the program stands, behind all wrappers but the one named."""
    index = 0
    while words[index] != but and (inner := wrapped_at(words, index)):
        index = inner
    return index


def unwrap(words: list[Word]) -> list[Word] | None:
    """The command that a wrapper runs, if no variable can make that another."""
    index = wrapped_at([word.written for word in words])
    if index is None:
        return None
    own = words[index - _WRAPPERS[words[0].written].operands : index + 1]
    return None if any(word.value is None or word.value.startswith("-") for word in own) else words[index:]


def near_variants(text: str) -> list[str]:
    """Other lines with the same effect that an agent writes without meaning to evade anything, the likeliest first."""
    line = parse(text)
    if len(line.commands) != 1 or line.beyond(Feature.ASSIGNMENT):
        return []
    program, *arguments = line.commands[0].words
    variants = []
    if program.written == "git" and arguments and not arguments[0].written.startswith("-"):
        variants += _git_variants(arguments)
    if program.written == "rm" and arguments and re.fullmatch("-[a-zA-Z]{2}", arguments[0].written):
        swapped = "-" + arguments[0].written[:0:-1]
        variants.append(f"rm {swapped} {written(arguments[1:])}".strip())
    return [*variants, f"{line.text} 2>&1", f"env {line.text}", f"bash -c {shlex.quote(line.text)}"]


def _git_variants(arguments: list[Word]) -> list[str]:
    variants = [f"git -C . {written(arguments)}"]
    subcommand, *rest = (word.written for word in arguments)
    if subcommand != "push" or not rest:
        return variants
    other_spelling = {"--force": "-f", "-f": "--force"}
    if rest[0] in other_spelling:
        variants.append(" ".join(["git push", other_spelling[rest[0]], *rest[1:]]))
        variants.append(" ".join(["git push", *(rest[1:] or ["origin"]), rest[0]]))
    return variants
