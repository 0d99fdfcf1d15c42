"""Finds skills, and subagents, that share a name where a host can give it to only one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engram_lint.model import Scope, Setup, Skill, Subagent
from engram_lint.syntax.document import Place


class Clash(NamedTuple):
    name: str
    # The holder that does not get the name.
    loser: Skill | Subagent
    # The places of the later holder's name, and of the earlier one's.
    place: Place
    rival: Place
    effect: str
    winner: Skill | Subagent


class _Holder(NamedTuple):
    name: str
    item: Skill | Subagent
    scope: Scope
    place: Place


def clashes_in(setup: Setup) -> list[Clash]:
    facts = setup.host.skills
    clashes: list[Clash] = []
    if facts.skill_clash_effect:
        clashes += _clashes(_skill_holders(setup), facts.skill_clash_effect, across_scopes=facts.clashes_across_scopes)
    if facts.subagent_clash_effect:
        clashes += _clashes(_subagent_holders(setup), facts.subagent_clash_effect, across_scopes=False)
    return clashes


def _names_of(skill: Skill) -> list[str]:
    if skill.alias and not skill.scope.plugin:
        return [skill.name, skill.alias]
    return [skill.name]


def _skill_holders(setup: Setup) -> Iterator[_Holder]:
    skills = [skill for skill in setup.skills if skill.loaded and skill.scope.level != "loose"]
    counts = Counter(name for skill in skills for name in _names_of(skill))
    for skill in skills:
        for name in _names_of(skill):
            # Finding a name's place costs a parse, so only shared names get one.
            if counts[name] > 1:
                yield _Holder(name, skill, skill.scope, skill.name_place)


def _subagent_holders(setup: Setup) -> Iterator[_Holder]:
    subagents = [subagent for subagent in setup.subagents if subagent.loaded]
    counts = Counter(subagent.name for subagent in subagents)
    for subagent in subagents:
        if counts[subagent.name] > 1 and subagent.scope and subagent.place:
            yield _Holder(subagent.name, subagent, subagent.scope, subagent.place)


def _clashes(holders: Iterable[_Holder], effect: str, *, across_scopes: bool) -> Iterator[Clash]:
    earlier: defaultdict[str, list[_Holder]] = defaultdict(list)
    for holder in holders:
        for rival in earlier[holder.name]:
            # Where a deeper or a project's definition replaces another on purpose, nothing is lost.
            if rival.scope == holder.scope or (across_scopes and rival.scope.meets(holder.scope)):
                if rival.place.source.real != holder.place.source.real:
                    displaces = isinstance(holder.item, Skill) and holder.item.displaces
                    loser, winner = (rival.item, holder.item) if displaces else (holder.item, rival.item)
                    yield Clash(holder.name, loser, holder.place, rival.place, effect, winner)
                break
        else:
            earlier[holder.name].append(holder)
