"""What Copilot CLI does with a call, when it is started without flags.

A repository has no allow or deny rules for it. It runs what it takes to be read-only, and asks about the rest. Which
commands those are is not published, so the lists here hold only what has been observed.
"""

import re

from engram_lint.hosts.copilot import tools
from engram_lint.hosts.copilot.decisions import remote
from engram_lint.loading.deciding import actor_of, resolve, without_tool
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import Action, Answer, Decision, Question, Sandbox
from engram_lint.model.facts import Moment
from engram_lint.repository import is_within
from engram_lint.syntax.command_lines import Command, CommandLine, Feature, parse
from engram_lint.text.wording import quote

_COUNT = "-5 -n"
# Each command that only reads, with the options that are known to keep it so. -5 stands for any count.
READ_ONLY = {
    "ls": "-l -a -h -R -t -1",
    "cat": "-n",
    "head": _COUNT,
    "tail": _COUNT,
    "wc": "-l -w -c",
    "grep": "-r -n -i -v",
    "rg": "-n -i",
    "sort": "-u -r -n",
    "find": "-name -type -maxdepth",
    "git status": "-s -b --short --porcelain",
    "git log": f"{_COUNT} -p --oneline --stat --graph --all",
    "git diff": "--stat --cached --staged --name-only",
    "git show": "--stat",
    "git branch": "-a -r --show-current",
    **dict.fromkeys("pwd echo uniq diff stat file du df which whoami id uname true basename dirname".split(), ""),
    **dict.fromkeys(("git blame", "git ls-files", "git rev-parse", "git grep"), ""),
    **dict.fromkeys(("gh pr view", "gh pr list", "gh pr diff", "gh issue view", "gh issue list"), ""),
}
_ASKING_PROGRAMS = (
    "awk aws az bash cargo chmod chown cp curl dd docker env gcloud go helm jq kubectl ln make mkdir mv node npm "
    "nice npx pip pnpm psql pytest python python3 rm rmdir rsync ruby scp sh ssh sudo tee terraform timeout touch "
    "tree uv wget yarn"
).split()
_ASKING_GIT = (
    "add checkout clean commit fetch merge merge-base mv pull push rebase reset restore rm stash switch".split()
)
_ASKING_FORMS = ("gh pr create", "gh pr merge", "gh release create", "sed -i", "sort -o")
ASKING = (*_ASKING_PROGRAMS, *(f"git {name}" for name in _ASKING_GIT), *_ASKING_FORMS)

TOOLS_FOR = {
    Action.RUN: {"bash"},
    Action.READ: {"view", "grep"},
    Action.WRITE: {"edit", "create"},
    Action.FETCH: {"web_fetch"},
}


def decide(setup: Setup, question: Question) -> Decision:
    actor = actor_of(setup, question)
    if question.action is Action.CALL:
        return remote.decide_call(mcp_call(setup, question), actor.subagent)
    if actor.subagent and (decision := _by_tool_list(actor.subagent, question.action)):
        return decision
    if question.action is Action.RUN:
        decision = _run(setup, question)
    elif question.action is Action.READ:
        decision = _read(setup, question.target, question.folder)
    elif question.action is Action.FETCH:
        decision = remote.decide_fetch(setup, question)
    else:
        decision = Decision(Answer.ASKS, "no rule; Copilot CLI asks before it writes a file")
    if decision.verdict is not Answer.ASKS:
        return decision
    if actor.skill and actor.skill.permissions:
        place = actor.skill.permissions[0].node.place
        return Decision(Answer.UNKNOWN, "the skill's allowed-tools may approve it", place)
    return _something_answers_for_the_user(setup, question) or decision._replace(lacks_approval=True)


def sandbox(setup: Setup, question: Question) -> Sandbox:
    return Sandbox(None, "a repository has no setting for Copilot's sandbox")


def _by_tool_list(agent: Subagent, action: Action) -> Decision | None:
    needed = TOOLS_FOR[action]
    if agent.tools is None or agent.restriction is None or needed & agent.tools:
        return None
    for entry in tools.entries_of(agent.restriction):
        # No tool has a parenthesis in its name.
        granted = frozenset() if "(" in entry.name else tools.GRANTS.get(entry.name.lower())
        # A shell, a helper or a tool that we do not know may do the same job.
        if granted is None or not granted.isdisjoint(("bash", "task")):
            reason = f"the agent has no tool made for this, but it has {quote(entry.name)}"
            return Decision(Answer.UNKNOWN, reason, entry.node.part(entry.name))
    return without_tool(agent, min(needed) if action is Action.RUN else max(needed))


def _something_answers_for_the_user(setup: Setup, question: Question) -> Decision | None:
    for mode in setup.modes:
        if mode.name == "permission mode" and mode.openness:
            reason = f"defaultPermissionMode is {mode.value}, unless an organisation's policy forbids that"
            return Decision(Answer.UNKNOWN, reason, mode.node.place)
    for hook in setup.hooks:
        if hook.fires and hook.scope.reaches(question.folder) and setup.meaning_of(hook) is Moment.PERMISSION_REQUEST:
            return Decision(Answer.UNKNOWN, "a permissionRequest hook may answer", hook.event_node.key_place)
    return None


def _read(setup: Setup, path: str, folder: str) -> Decision:
    real = setup.repository.real(path)
    if is_within(real, folder):
        return Decision(Answer.ALLOWED, "no rule; Copilot CLI reads below its working folder without asking")
    if re.match(r"(?i)(?:/private)?/(?:tmp|var/folders)/|.*/temp/", real):
        return Decision(Answer.UNKNOWN, "Copilot CLI does not ask if this is the system's temporary folder")
    return Decision(Answer.ASKS, "no rule; Copilot CLI asks before it reads outside its working folder")


def _run(setup: Setup, question: Question) -> Decision:
    line = parse(question.target)
    for command in line.commands:
        if _name_among(command, ASKING) or (command.words[0].value or "").startswith("./"):
            return Decision(Answer.ASKS, "no rule; Copilot CLI asks before any command that is not read-only")
    if feature := line.beyond(Feature.LIST, Feature.PIPE, Feature.REDIRECTION):
        return Decision(Answer.UNKNOWN, f"it is not known what Copilot CLI makes of {feature.value}")
    if any(redirection.writes_file for redirection in line.redirections):
        return Decision(Answer.ASKS, "no rule; Copilot CLI asks before a command writes to a file")
    if _only_reads_inside(setup, line, question.folder):
        return Decision(Answer.ALLOWED, "no rule; Copilot CLI runs read-only commands without asking")
    return Decision(Answer.UNKNOWN, "no rule; Copilot CLI asks unless it takes the command to be read-only")


def _name_among(command: Command, names: tuple[str, ...]) -> str | None:
    words = [word.value or "" for word in command.words]
    return next((name for name in names if words[: name.count(" ") + 1] == name.split()), None)


def _only_reads_inside(setup: Setup, line: CommandLine, folder: str) -> bool:
    paths = [each.target.value or "" for each in line.redirections if ">" not in each.operator]
    for command in line.commands:
        operands = _operands_if_read_only(command)
        if operands is None:
            return False
        paths += operands
    return bool(line.commands) and all(_is_plain_path_inside(setup, path, folder) for path in paths)


def _operands_if_read_only(command: Command) -> list[str] | None:
    words = [word.value or "" for word in command.words]
    if words[0] == "cd" and len(words) == 2 and words[1] != "-":
        return words[1:]
    if re.match(r"sed -n \d+(?:,\d+)?p [^-]\S*$", " ".join(words)):
        return words[3:]
    name = _name_among(command, tuple(READ_ONLY))
    if name is None:
        return None
    arguments = words[name.count(" ") + 1 :]
    # A second file is where uniq writes.
    if name == "uniq" and len(arguments) > 1:
        return None
    known = READ_ONLY[name].split()
    for option in (re.sub(r"^-\d\d+$|^-[2-9]$", "-5", each) for each in arguments if each.startswith("-")):
        if option not in known and not all(f"-{letter}" in known for letter in option[1:]):
            return None
    return [each for each in arguments if not each.startswith("-")]


def _is_plain_path_inside(setup: Setup, word: str, folder: str) -> bool:
    return bool(re.fullmatch(r"[\w./ *-][\w./ *~-]*", word)) and is_within(
        setup.repository.real(resolve(word, folder)), folder
    )
