"""Subagents, and the skills that name them."""

import re
from collections.abc import Iterator
from functools import cache, partial

from engram_lint.loading.vocabulary import MODEL_ALIASES
from engram_lint.model import Defect, Excuse, Related, RuleId, Scope, Setup, Skill, Subagent
from engram_lint.model.facts import SkillFacts
from engram_lint.rules.rule import Subject
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import closest, did_you_mean, listed, near_miss, quote

subject = Subject("Subagents")


@subject.rule(RuleId.UNKNOWN_AGENT_PROFILE, "warning", own_files_only=True)
def unknown_subagent(setup: Setup) -> Iterator[Defect]:
    """A skill, a prompt or a handoff names an agent that is neither built in nor defined.

    Claude Code then runs the skill under general-purpose, with write and shell tools; it compares the field with each
    subagent's name, never with file names, and a plugin's own agents need the plugin's prefix. Devin documents that the
    profile must be registered, and takes a profile's name from its file unless a name field overrides that.

    A subagent may live in a user's own configuration, which a repository cannot show: list it in known-agents, or run
    with --user. Names with a colon come from plugins and are not checked.
    """
    subagents_in = cache(partial(_Subagents, setup))
    for skill in setup.skills:
        name, field = skill.subagent, skill.delegation
        if not name or not field or ":" in name or name in setup.known_agents or setup.subagent_of(skill):
            continue
        subagents = subagents_in(skill.scope)
        # A subagent that fails to load has a finding of its own.
        if name not in subagents.broken_files:
            yield _unknown(setup, skill, field, name, subagents)


class _Subagents:
    """The subagents that the skills of one scope can name."""

    def __init__(self, setup: Setup, scope: Scope) -> None:
        self.by_name: dict[str, Subagent] = {}
        self.by_file_name: dict[str, Subagent] = {}
        self.broken_files: set[str] = set()
        for subagent in setup.subagents_for(scope):
            if subagent.loaded:
                self.by_name[subagent.name] = subagent
                self.by_file_name.setdefault(subagent.file_name, subagent)
            else:
                self.broken_files.add(subagent.file_name)
        self.names = tuple(self.by_name)


def _unknown(setup: Setup, skill: Skill, field: Node, name: str, subagents: _Subagents) -> Defect:
    facts = setup.host.skills
    defect = Defect(field.place, f"no subagent is called {quote(name)}", facts.unknown_subagent_effect, "")
    if prefixed := subagents.by_name.get(f"{skill.scope.plugin}:{name}"):
        return _suggesting(defect, field, prefixed)._replace(
            severity=None if facts.needs_plugin_prefix else Excuse.UNVERIFIED
        )
    renamed = subagents.by_file_name.get(name)
    if renamed and renamed.fields:
        path = setup.repository.relative(renamed.fields.source.path)
        fault = f"{defect.fault}, since the name field of {path} overrides its file name"
        return _suggesting(defect._replace(fault=fault), field, renamed)
    if similar := closest(name, subagents.names):
        return _suggesting(defect, field, subagents.by_name[similar])
    return defect._replace(advice=f"Define it, or use {listed(subagents.names, 'or', 5)}")


def _suggesting(defect: Defect, field: Node, meant: Subagent) -> Defect:
    return defect._replace(
        advice=did_you_mean(meant.name),
        fix=edits.set_value(field, meant.name, safe=False),
        related=(Related(meant.place, "this subagent"),) if meant.place else (),
    )


@subject.rule(RuleId.AGENT_FIELD_CONFLICT, "warning", own_files_only=True)
def agent_conflict(setup: Setup) -> Iterator[Defect]:
    """The agent field and the field that selects a subagent disagree.

    Claude Code ignores agent without context: fork, and runs the skill inline with every tool. In Devin agent wins over
    subagent, so subagent: false has no effect beside it.
    """
    for skill in setup.skills:
        if skill.conflict:
            yield Defect(skill.conflict.key_place, *setup.host.skills.agent_conflict)


subject.recorded(
    RuleId.PROFILE_HAS_NO_TOOLS,
    "warning",
    """A subagent's tools field leaves it without any tool.

    In Claude Code an empty tools field does not mean "all": the subagent runs with none. If no name resolves, as with
    "all" or "inherit", every launch is refused. Leave the field out to give it every tool.
    """,
)


subject.recorded(
    RuleId.SUBAGENT_CANNOT_DELEGATE,
    "warning",
    """A subagent's prompt orders it to start other subagents, and its tools leave out the one that does so.

    Claude Code offers a subagent the Agent tool only if its tools field lists it, or is absent. Only a plain order
    counts, such as "Spawn three subagents". A prompt that also says that it cannot, or that starts agents from the
    shell, is not reported.
    """,
)
subject.recorded(
    RuleId.UNKNOWN_PRELOADED_SKILL,
    "warning",
    """A subagent preloads a skill that does not exist, or that the model may not invoke.

    Claude Code skips it, with a warning only in its debug log, and the subagent starts without it. A skill that may
    come from elsewhere is a note: from Claude Code itself, from a plugin, from a folder that git ignores, or from the
    home folder, where a subagent or an instruction file says that skills lie there.
    """,
)


@subject.rule(RuleId.UNKNOWN_MODEL, "warning", own_files_only=True)
def unknown_model(setup: Setup) -> Iterator[Defect]:
    """A model field holds a near miss of an alias, or another host's alias.

    Claude Code sends any unknown string to the API as the model's id. The set of models is open, so other names are not
    reported. What Devin does with an unknown model in a skill is unverified.
    """
    facts = setup.host.skills
    if not facts.model_aliases:
        return
    owners: list[Skill | Subagent] = [*setup.skills, *setup.subagents]
    for owner in owners:
        if owner.loaded and owner.model and (defect := _unknown_model(facts, owner.model)):
            yield defect


def _unknown_model(facts: SkillFacts, model: Node) -> Defect | None:
    name = model.text.lower()
    if name in facts.model_aliases or not re.fullmatch(r"[a-z]+", name):
        return None
    fault = f"{quote(model.text)} is not a model alias"
    effect = "asks the API for a model of that name" if facts.passes_models_on else "has no such alias"
    if meant := near_miss(name, facts.model_aliases):
        return Defect(model.place, fault, effect, did_you_mean(meant), fix=edits.set_value(model, meant, safe=False))
    if name not in MODEL_ALIASES:
        return None
    advice = f"Use {listed(facts.model_aliases, 'or')}"
    return Defect(model.place, fault, effect, advice, None if facts.passes_models_on else Excuse.UNVERIFIED)
