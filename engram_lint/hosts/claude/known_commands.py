"""The programs that Claude Code knows: which of them only read, and which files each one touches."""

import re
from enum import Enum
from typing import NamedTuple

from engram_lint.syntax.command_lines import Word
from engram_lint.syntax.wrappers import program_of


class ReadOnly(Enum):
    YES = "yes"
    NO = "no"
    # Claude Code goes by each option, and these options have not been observed.
    PERHAPS = "perhaps"


class Files(NamedTuple):
    read: list[str]
    written: list[str]
    # False where an option that is not known may have taken one of them as its value.
    is_certain: bool = True


ALWAYS_READ_ONLY = frozenset(
    "ls cat head tail wc diff stat du df which id uname echo true false sleep cut tr basename dirname realpath "
    "seq nl cal cmp column comm expand expr fmt fold free groups hexdump locale nproc numfmt od paste pr readlink rev "
    "strings tac tsort type unexpand uptime".split()
)
_COUNT = r"-\d+|-n"
# The options that are known to keep each of these read-only. Operands are free.
_WITH_THESE_OPTIONS = {
    "grep": "-[rnilcvwEF]+",
    "rg": "-[nilcvwF]+",
    "find": "-name|-type|-maxdepth|-path",
    "sort": "-[urn]+",
    "jq": "-[rc]",
    "test": "-[fde]",
    "printf": "",
    "file": "",
    "tree": "",
    "base64": "",
    "md5sum": "",
    "sha1sum": "",
    "sha256sum": "",
    "docker ps": "-a",
    "docker images": "",
    "docker logs": "",
    "docker inspect": "",
    "git status": "-s|--short|--porcelain",
    "git log": f"{_COUNT}|-p|--oneline|--graph|--all|--stat",
    "git diff": "--stat|--cached|--staged|--name-only",
    "git show": "--stat",
    "git blame": "",
    "git rev-parse": "",
    "git ls-files": "",
    "git grep": "",
    "git describe": "",
    "git merge-base": "",
    "git rev-list": "",
}
_AS_A_WHOLE = (
    r"pwd|whoami|date|date \+\S+|ps|ps aux|hostname|sed -n \d+(,\d+)?p [^-\s]\S*|python3? --version|node (-v|--version)"
    r"|git (branch( -a| --list| --show-current)?|tag( -l)?|remote( -v)?|stash (list|show)|worktree list|reflog)"
    r"|git (branch --contains|tag --list) [^-\s]\S*"
    r"|git config --get [^-\s]\S*"
)
_NEVER = (
    r"find .*-(delete|exec|execdir|ok)\b.*|sed -i.*|sort -o .*|git (branch|tag) (-[dDmM] )?[^-\s]\S*"
    r"|git (remote (add|remove|set-url)|stash (push|pop|drop|clear|apply)|worktree (add|remove))\b.*|git stash"
    r"|git config (?!.*--get).*"
)
_IN_SOME_FORMS = (
    r"(pwd|whoami|date|ps|hostname|sed|uniq|xargs|arch|[ef]grep|fd|fdfind|help|history|lsof|man|netstat|pgrep|ss|tput"
    r"|ifconfig|ip|alias|\[\[?|git (branch|tag|remote|stash|worktree|reflog|config|cat-file|ls-remote|shortlog"
    r"|for-each-ref))( .*)?|(claude|node|python3?) (-h|--help|-v|-V|--version)"
)

READERS = frozenset(
    "ls cat head tail wc diff stat file sort uniq cut nl od strings base64 sha256sum find grep rg sed awk jq".split()
)
# Their first operand is a pattern or a program.
_SCRIPTED = ("grep", "rg", "sed", "awk", "jq")
_WRITERS = frozenset({"touch", "mkdir", "rm", "rmdir", "mv", "cp", "tee"})
_OTHER_READERS = frozenset(
    "git cd du tree cmp column comm paste hexdump md5sum sha1sum tac rev fold fmt pr expand unexpand tsort numfmt "
    "egrep fgrep tr".split()
)
# Options that take no value, so that the word after them is an operand.
_SWITCHES = {
    "ls": "-[alhR1]+",
    "cat": "-n",
    "head": r"-\d+",
    "tail": r"-\d+",
    "wc": "-[lwc]+",
    "sort": "-[urn]+",
    "grep": "-[rnilcvwEF]+",
    "rg": "-[nilcvwF]+",
    "sed": "-[ni]",
    "jq": "-[rc]",
    "mkdir": "-p",
    "rm": "-[rRf]+",
    "tee": "-a",
}
# These run without a question wherever edits do.
EDITING = frozenset({"touch", "mkdir", "rm", "rmdir", "cp", "mv", "sed"})


def _values(words: list[Word]) -> list[str]:
    return [word.written if word.value is None else word.value for word in words]


def read_only(words: list[Word]) -> ReadOnly:
    values = _values(words)
    text = " ".join(values)
    if values[0] in ALWAYS_READ_ONLY or re.fullmatch(_AS_A_WHOLE, text):
        return ReadOnly.YES
    if re.fullmatch(_NEVER, text):
        return ReadOnly.NO
    for name in (values[0], " ".join(values[:2])):
        if name in _WITH_THESE_OPTIONS:
            options = [value for value in values if value.startswith("-")]
            are_known = all(re.fullmatch(_WITH_THESE_OPTIONS[name], option) for option in options)
            has_glob = any(re.search(r"[*?\[]", word.unquoted) for word in words)
            return ReadOnly.YES if are_known and not has_glob else ReadOnly.PERHAPS
    return ReadOnly.PERHAPS if re.fullmatch(_IN_SOME_FORMS, text, re.DOTALL) else ReadOnly.NO


def files_of(words: list[Word]) -> Files:
    """The operands that Claude Code holds against the Read and Edit rules."""
    program, arguments = program_of(words), _values(words[1:])
    if program in ("head", "tail") and arguments[:1] == ["-n"]:
        arguments = arguments[2:]
    operands = [argument for argument in arguments if not argument.startswith("-")]
    options = [argument for argument in arguments if argument.startswith("-")]
    is_certain = all(re.fullmatch(_SWITCHES.get(program, ""), option) for option in options)
    if program in _SCRIPTED and is_certain:
        operands = operands[1:]
    if program == "sed" and any(option.startswith(("-i", "--in-place")) for option in options):
        return Files(operands, operands, is_certain)
    if program in ("cp", "mv"):
        return Files(operands[:-1], operands if program == "mv" else operands[-1:], is_certain)
    if program in _WRITERS:
        return Files([], operands, is_certain)
    if program in READERS:
        return Files(operands, [], is_certain)
    if program == "git" and arguments[:1] not in (["diff"], ["grep"], ["show"], ["log"], ["blame"]):
        return Files([], [])
    return Files(operands if program in _OTHER_READERS else [], [], is_certain=False)
