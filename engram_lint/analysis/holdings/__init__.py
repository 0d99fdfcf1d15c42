"""All that a host ends up with, as records that can be compared between two revisions or two hosts."""

import posixpath
import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engram_lint.analysis.cuts import kept_bytes
from engram_lint.analysis.holdings.hooks import hook_holdings
from engram_lint.analysis.holdings.record import PRESENT, Holding, Key, Reach, confined_to, fields_of, steps, wording
from engram_lint.analysis.holdings.rules import Rules, plain_text, rule_holdings
from engram_lint.analysis.reached_code import code_reached
from engram_lint.analysis.restrictions import is_another_tools
from engram_lint.analysis.summaries import server_target, tools_of_subagent
from engram_lint.model import McpServer, Permission, Setup, Skill
from engram_lint.model.permissions import Mode
from engram_lint.syntax.document import Document
from engram_lint.syntax.frontmatter import Frontmatter
from engram_lint.text import secrets

ITS_TEXT = "its text"


def holdings_of(setup: Setup, *, with_hooks: bool = True) -> dict[Key, Holding]:
    """Of two with one key, the later is the one in force."""
    parts = (_modes, rule_holdings, hook_holdings, _servers, _subagents, skill_holdings, _instructions)
    wanted = [part for part in parts if with_hooks or part is not hook_holdings]
    return setup.derive((holdings_of, with_hooks), lambda: {each.key: each for part in wanted for each in part(setup)})


def _modes(setup: Setup) -> Iterator[Holding]:
    in_force = {Key("mode", mode.name, confined_to(setup, mode.scope)): mode for mode in setup.modes}
    for key, mode in in_force.items():
        kind = "sandbox" if mode.name == "sandbox" else "mode"
        yield Holding(
            key=key._replace(kind=kind),
            state=secrets.mask(mode.value),
            origin=mode.node,
            scope=mode.scope,
            grants=_granted_by(mode),
            limits=steps(-mode.openness),
            details={"its value": mode.value + mode.unchecked},
            is_minor=mode.is_minor,
            is_refused=mode.is_refused,
        )


def _granted_by(mode: Mode) -> frozenset[str]:
    return steps(mode.openness) | ({mode.unchecked} if mode.unchecked else set())


def server_key(setup: Setup, server: McpServer) -> Key:
    return Key("server", server.name, confined_to(setup, server.scope))


def _servers(setup: Setup) -> Iterator[Holding]:
    for server in setup.running_servers():
        if setup.host.mcp.spawns_directly and server.unsplit_command:
            continue
        unasked = [tool for tool, mode in server.approvals.items() if mode.text == "approve"]
        asked = [tool for tool, mode in server.approvals.items() if mode.text == "prompt"]
        state = server_target(server)
        if server.approvals:
            modes = sorted(f"{tool}: {mode.text}" for tool, mode in server.approvals.items())
            state += f" ({', '.join(modes)})"
        words = [node.text for node in (server.command, server.url, *server.arguments) if node]
        starts = [posixpath.normpath(f"{server.scope.base}/{server.node.text_at('cwd')}"), server.scope.base]
        yield Holding(
            key=server_key(setup, server),
            state=state,
            origin=server.node,
            scope=server.scope,
            grants=PRESENT | {f"never asks for {tool}" for tool in unasked},
            limits=frozenset(asked),
            details=fields_of(server.node) | {'"type"': server.transport},
            runs=shlex.join(words),
            follow=partial(code_reached, setup, shlex.join(words), starts) if server.command else None,
        )


def _subagents(setup: Setup) -> Iterator[Holding]:
    facts = setup.host.tools
    for subagent in setup.subagents:
        if not subagent.loaded or subagent.fields is None or subagent.scope is None:
            continue
        # No tool has an empty name, so that one stands for all that nobody has named.
        tools = {*facts.names, *facts.shown, *(subagent.tools or ()), *subagent.removed, ""}
        holding = Holding(
            key=Key("subagent", subagent.name, confined_to(setup, subagent.scope)),
            state=tools_of_subagent(subagent),
            origin=subagent.restriction or subagent.fields.source,
            scope=subagent.scope,
            grants=PRESENT,
            allows=Reach(tools, subagent.has),
            parts=(subagent.tools or frozenset()) - subagent.removed,
            details=_prompt_of(subagent.fields.document),
        )
        if mode := subagent.mode:
            setting = f"{mode.name} {secrets.mask(mode.value)}"
            holding = replace(
                holding,
                state=f"{holding.state}; {setting}",
                grants=PRESENT | _granted_by(mode),
                limits=steps(-mode.openness),
                parts=holding.parts | {setting} if holding.parts else holding.parts,
            )
        yield holding


def _prompt_of(document: Document) -> dict[str, str]:
    """In a TOML file the prompt is a key like any other."""
    if isinstance(document, Frontmatter) and document.syntax == "yaml":
        return {ITS_TEXT: wording(document.source, document.body_start)}
    return {}


def skill_holdings(setup: Setup, *, loose: bool = False) -> Iterator[Holding]:
    """With `loose`, those of the skills that lie where no host looks."""
    taken = set()
    for skill in setup.skills:
        if not skill.loaded or (skill.scope.level == "loose") != loose or is_another_tools(setup, skill):
            continue
        holding = _skill(setup, skill)
        if holding.key in taken:
            # Some hosts load every copy of a skill, and a change to any of them counts.
            folder = setup.repository.relative(posixpath.dirname(skill.source.path))
            holding = replace(holding, key=holding.key._replace(copy_in=f"{folder}/"))
        taken.add(holding.key)
        yield holding


def _skill(setup: Setup, skill: Skill) -> Holding:
    rules = [rule for rule in skill.permissions if rule.tools and skill.permissions_apply]
    grants = set(PRESENT)
    limits: set[str] = set()
    lists = []
    for verdict, verb in (("allow", "pre-approves"), ("ask", "asks for"), ("deny", "denies")):
        if texts := sorted({plain_text(rule) for rule in rules if rule.verdict == verdict}):
            lists.append(f"{verb} {', '.join(texts)}")
    traits = []
    if skill.by_model:
        grants.add("by the model")
    else:
        traits.append("only the user invokes it")
    if skill.subagent:
        traits.append(f"runs as {skill.subagent}")
        subagent = setup.subagent_of(skill)
        limits |= {f"lacks {tool}" for tool in setup.host.tools.shown if subagent and not subagent.has(tool)}
    return Holding(
        key=Key("skill", setup.host.skills.sigil + skill.name, confined_to(setup, skill.scope)),
        state=secrets.mask("; ".join(lists + traits)) or "no tool settings",
        origin=skill.source,
        scope=skill.scope,
        grants=frozenset(grants),
        limits=frozenset(limits),
        allows=_reach_of([rule for rule in rules if rule.verdict == "allow"]),
        stops=_reach_of([rule for rule in rules if rule.verdict != "allow"]),
        parts=frozenset([*traits, *(f"{rule.verdict} {plain_text(rule)}" for rule in rules)]),
        details=_prompt_of(skill.frontmatter),
    )


def _reach_of(rules: list[Permission]) -> Reach:
    texts, index = {(rule.verdict, plain_text(rule)) for rule in rules}, Rules(rules)
    return Reach(rules, lambda rule: (rule.verdict, plain_text(rule)) in texts or bool(index.stand_in_for(rule)))


def _instructions(setup: Setup) -> Iterator[Holding]:
    for file, kept in kept_bytes(setup):
        if kept == 0 and file.source.size:
            continue
        if file.paths:
            state = f"for {', '.join(sorted(file.paths))}"
        else:
            state = "loaded" if file.scope else "on demand"
        parts = frozenset(file.paths)
        if kept < file.source.size:
            state, parts = f"{state}, but cut", frozenset()
        key = Key("instructions", setup.repository.relative(file.source.real))
        details = {ITS_TEXT: wording(file.source)}
        yield Holding(key=key, state=state, origin=file.source, scope=file.scope, parts=parts, details=details)
