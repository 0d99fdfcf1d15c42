"""Tool names and permission rules that do not do what they say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engram_lint.loading.vocabulary import role_of, tool_slip
from engram_lint.model import Defect, Excuse, Permission, Related, RuleId, Scope, Setup, ToolName, Verdict
from engram_lint.rules.rule import Subject
from engram_lint.syntax import edits
from engram_lint.text.command_secrets import credentials_in_command
from engram_lint.text.wording import did_you_mean, listed, quote

subject = Subject("Permissions")

_LONGEST_PREFIX = 32
# One or two spare rules are not worth a reader's time.
_FEWEST_REDUNDANT = 5
_COVERING_RULES_SHOWN = 3
_ROLES_THAT_NEVER_ASK = ("read", "grep", "glob")
_LOSS = {
    "allow": "approves nothing with it",
    "ask": "asks nothing for it",
    "deny": "denies nothing with it",
    "grant": "leaves it out of the subagent's tools",
}


@subject.rule(RuleId.UNKNOWN_TOOL, "warning", own_files_only=True)
def unknown_tool(setup: Setup) -> Iterator[Defect]:
    """A tool list or a permission rule names a tool that this host does not have.

    The entry is dropped without a message. Hosts gain tools with each release, so only another host's word or a near
    miss is a warning; any other unknown name is a note, as is a retired name beside the tool that replaced it.
    """
    facts = setup.host.tools
    for entry in setup.tool_names:
        name = entry.name
        if name in facts.names or name.startswith("mcp__") or "*" in name or name.lower() in ("all", "inherit"):
            continue
        loss = entry.loss or _LOSS[entry.use]
        place, fault = entry.node.part(name), f"there is no tool called {quote(name)}"
        if meant := _mcp_tool_meant(setup, name):
            fix = edits.replace_part(entry.node, name, meant, safe=False)
            yield Defect(place, fault, loss, did_you_mean(meant), None if entry.certain else Excuse.UNVERIFIED, fix)
            continue
        slip = None if name in facts.unverified else tool_slip(name, facts.names, facts.by_role)
        if slip is None:
            fault = f"{quote(name)} is not known to be valid in this list"
            yield Defect(place, fault, "may drop it", "Check it against the release that you use", Excuse.UNVERIFIED)
            continue
        advice = did_you_mean(slip.meant) if slip.meant else f"Its tools include {listed(facts.shown)}"
        excuse = None if entry.certain else Excuse.UNVERIFIED
        if _is_harmless(setup, entry, slip.meant):
            excuse = Excuse.THERE_ANYWAY
        fix = edits.replace_part(entry.node, name, slip.meant, safe=False) if slip.meant and not excuse else None
        yield Defect(place, fault, loss, advice, excuse, fix)


def _mcp_tool_meant(setup: Setup, name: str) -> str | None:
    """A known server's tool, written with single underscores."""
    for server in setup.servers:
        if name.startswith(f"mcp_{server.name}_"):
            return f"mcp__{server.name}__{name.removeprefix(f'mcp_{server.name}_').lstrip('_')}"
    return None


def _is_harmless(setup: Setup, entry: ToolName, meant: str | None) -> bool:
    facts = setup.host.tools
    if entry.use == "allow" and meant and role_of(meant) in _ROLES_THAT_NEVER_ASK:
        return True
    if not entry.is_retired:
        return meant in entry.beside
    # A retired tool needs no approval and no ban; it is missed only if nothing else in a subagent's list does its job.
    replaced = meant in entry.beside or (meant not in facts.editing and not entry.beside.isdisjoint(facts.shell))
    return replaced or (entry.use != "grant" and meant not in facts.editing)


subject.recorded(
    RuleId.INVALID_PERMISSION_RULE,
    "error",
    """A permission rule is malformed, or has a form that the host ignores.

    It approves or protects nothing, mostly without a message. Claude Code reads path rules only from Edit(...) and
    Read(...), so a denied Write(path) succeeds. Devin knows the scopes Read, Write, Exec, ExecExact and Fetch. In Codex
    one invalid rule, or one failed match or not_match example, turns off every .rules file. In Claude Code it is a note
    where another rule of the list, or the mode, has the effect anyway: a denied Read(path) stops writing too.
    """,
    own_files_only=True,
)
subject.recorded(
    RuleId.PERMISSION_NEVER_MATCHES,
    "warning",
    """A permission rule loads, and its pattern cannot match what it names.

    Nothing says so: the denied command runs, or the approved one asks. In Claude Code's Bash rules only * is special,
    and a wildcard sees one command at a time, without its redirections. Its Read and Edit rules expand neither braces
    nor variables, and one leading slash means the project. In Codex's rules each item of a pattern is one whole word.
    In Claude Code it is a note where other rules of the list have the effect anyway, or the commands never ask.

    Claude Code skips a deny or an ask rule that spans a pipe if each of the commands is approved or read-only. Beside
    another *, a final " *" needs an argument, and a WebFetch domain takes no port or path. A glob
    in a Codex permission profile hides the files that it matches, and nothing inside a folder that it matches.
    """,
    own_files_only=True,
)
subject.recorded(
    RuleId.PERMISSION_WITHOUT_DECISION,
    "warning",
    """A rule gives no decision, and so allows the command.

    In Codex the default decision is allow, which runs the command without a question and outside the sandbox. This is a
    warning where the justification or the comment above reads as a ban, and a note otherwise.
    """,
)
subject.recorded(
    RuleId.PERMISSION_WIDER_THAN_WRITTEN,
    "error",
    """An entry covers much more than it appears to.

    In Claude Code, a space in "Bash (git *)" splits the entry, and the bare Bash approves every command. In a
    subagent's tools and disallowedTools a pattern does not narrow the tool. In Devin, max-nesting lets a restricted
    subagent hand its work to subagent_general.
    """,
    own_files_only=True,
)


@subject.rule(RuleId.PERMISSION_HOLDS_CREDENTIAL, "warning")
def holds_credential(setup: Setup) -> Iterator[Defect]:
    """A permission rule holds a credential, in a file that is committed.

    Answering "always allow" saves the whole command, with any token in it. Tokens of well-known shapes are reported,
    and long random values that the command itself calls a token, a key, a secret or a password. Ignored and user-level
    files are left alone, and the value is never printed.
    """
    in_skills = [rule for skill in setup.skills for rule in skill.permissions]
    for rule in (*setup.permissions, *in_skills):
        for kind, token in credentials_in_command(rule.text):
            if rule.scope.level != "user" and setup.repository.is_committed(rule.node.source.path):
                fault = f"this rule holds {kind}, in a committed file"
                effect = "keeps it there for everyone with a checkout"
                yield Defect(rule.node.part(token), fault, effect, "Revoke it, and remove the rule", subject=token)


@subject.rule(RuleId.PERMISSION_REDUNDANT, Excuse.THERE_ANYWAY, own_files_only=True)
def redundant(setup: Setup) -> Iterator[Defect]:
    """Several allow rules of a file approve nothing beyond what other rules do.

    Answering "always allow" saves one rule for each command, and a long list hides the few wide rules that decide.
    Removing a narrow rule then takes nothing away. A file gets one note, from five such rules on. A personal file's
    rule never counts as covering one of the team's.
    """
    allows = Counter(rule.node.source for rule in setup.permissions if rule.verdict == "allow")
    if max(allows.values(), default=0) < _FEWEST_REDUNDANT:
        return
    from engram_lint.analysis.redundancy import covered_rules

    covered, by_file = covered_rules(setup), defaultdict(list)
    for rule in setup.permissions:
        if rule in covered:
            by_file[rule.node.source].append(rule)
    for rules in by_file.values():
        if len(rules) >= _FEWEST_REDUNDANT:
            yield _redundant(setup, rules[0], Counter(covered[rule] for rule in rules))


def _redundant(setup: Setup, first: Permission, counts: Counter[Permission]) -> Defect:
    facts, widest = setup.host.tools, counts.most_common(_COVERING_RULES_SHOWN)
    shares = [f"{count:,} by {quote(rule.text)}" for rule, count in widest]
    if rest := counts.total() - sum(count for _, count in widest):
        shares.append(f"{rest:,} by others")
    effect = "approves the same without them"
    if facts.rules_set_aside and (aside := [each for each in counts if re.fullmatch(facts.rules_set_aside, each.text)]):
        effect += f", except in {facts.mode_that_sets_aside}, which sets {quote(aside[0].text)} aside"
    return Defect(
        first.node.part(first.text),
        f"{counts.total():,} allow rules are covered already, {listed(shares)}",
        effect,
        "Remove them, or the wider rule if it approves too much",
        related=tuple(Related(rule.node.part(rule.text), f"covers {count:,} of them") for rule, count in widest),
        amount=counts.total(),
    )


@subject.rule(RuleId.PERMISSION_OVERRIDDEN, "warning", own_files_only=True)
def overridden(setup: Setup) -> Iterator[Defect]:
    """An allow or a sandbox setting never takes effect, because something stronger covers all that it covers.

    Rules are checked in the order deny, ask, allow (in Codex: forbidden, prompt, allow), and a skill cannot grant
    what the project denies. Devin makes one exception: a command or MCP allow beats an ask that is no more specific.
    Claude Code asks before it edits .claude, .git, .vscode and the like, whatever an allow rule says. In Codex,
    default_permissions beats sandbox_mode and [sandbox_workspace_write], which is reported where they disagree.
    """
    by_file = defaultdict(list)
    for rule in setup.permissions:
        by_file[rule.node.source].append(rule)
    by_skill = [skill.permissions for skill in setup.skills if skill.permissions]
    in_project = _Blockers(setup, filter(_is_shared, setup.permissions))
    for rules in (*by_file.values(), *by_skill):
        beside = _Blockers(setup, rules)
        for allow in rules:
            if allow.verdict == "allow" and (blocker := beside.covering(allow) or in_project.covering(allow)):
                yield _overridden(setup, allow, blocker)


def _is_shared(rule: Permission) -> bool:
    """One person's own rules may be stricter than the team's on purpose."""
    return rule.scope.level != "user" and ".local." not in rule.node.source.path


def _overridden(setup: Setup, allow: Permission, blocker: Permission) -> Defect:
    where = ""
    if blocker.node.source is not allow.node.source:
        where = f" in {setup.repository.relative(blocker.node.source.path)}"
    fault = f"the {blocker.verdict} rule {quote(blocker.text)}{where} covers {quote(allow.text)}"
    effect = "blocks it" if blocker.verdict == "deny" else "asks every time"
    related = (Related(blocker.node.part(blocker.text), "this rule wins"),)
    advice = f"Narrow the {blocker.verdict} rule, or remove the allow"
    return Defect(allow.node.part(allow.text), fault, effect, advice, related=related)


class _Coverage(NamedTuple):
    tool: str
    prefix: tuple[str, ...]


class _Strength(NamedTuple):
    """Of rules that agree in these and cover the same, the first stands for all."""

    verdict: Verdict
    exact: bool
    scope: Scope
    priority: float


class _Blockers:
    """Deny and ask rules by what they cover, so that thousands of rules need no comparing in pairs."""

    def __init__(self, setup: Setup, rules: Iterable[Permission]) -> None:
        self._setup = setup
        self._index: defaultdict[_Coverage, dict[_Strength, Permission]] = defaultdict(dict)
        for rule in rules:
            if rule.verdict == "allow" or (rule.verdict == "ask" and not rule.beats_allow):
                continue
            strength = _Strength(rule.verdict, rule.exact, rule.scope, rule.priority)
            for tool in rule.tools:
                self._index[_Coverage(tool, rule.prefix)].setdefault(strength, rule)

    def covering(self, allow: Permission) -> Permission | None:
        """A rule that covers all of the allow, and a deny if there is one."""
        if not allow.tools:
            return None
        found = []
        for length in range(min(len(allow.prefix), _LONGEST_PREFIX) + 1):
            for rule in self._index.get(_Coverage(allow.tools[0], allow.prefix[:length]), {}).values():
                is_same_command = allow.exact and rule.prefix == allow.prefix
                outranks = rule.priority >= allow.priority and self._setup.holds_in(rule, allow.scope)
                if outranks and (is_same_command or not rule.exact):
                    found.append(rule)
        return min(found, key=lambda rule: rule.verdict != "deny", default=None)
