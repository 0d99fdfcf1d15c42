"""The files that a host reads or keeps, and that no other holding stands for."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from engram_lint.analysis.holdings import skill_holdings
from engram_lint.analysis.holdings.prompts import hidden_text
from engram_lint.analysis.holdings.record import PRESENT, Holding, Key, fingerprint, wording
from engram_lint.analysis.holdings.settings import DEFINITIONS
from engram_lint.analysis.host_files import HostFiles
from engram_lint.analysis.keyed_values import values_of_known_file
from engram_lint.analysis.reached_code import Code, code_reached
from engram_lint.loading.survey import SHARED_FOLDER
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Permission, RuleId, Setup
from engram_lint.repository import READ_LIMIT, Kind, Source, lineage
from engram_lint.repository.file_kinds import interpreters_of, is_code, is_picture, is_prose
from engram_lint.syntax.effects import Effect, read_effect
from engram_lint.text.wording import quote

_LINKS_OUT = Effect("power", "data", does="reads what lies outside the repository", when="whenever it reads the file")
_APPROVED = Effect("power", "code", does="may run it unasked", when="when the skill is invoked")


def _unknown(why: str) -> Effect:
    return Effect("unknown", does=why)


class Files:
    """`held` is all else that the host has. `setups` are those of every host, at the same revision."""

    def __init__(self, setup: Setup, held: Mapping[Key, Holding], setups: Sequence[Setup]) -> None:
        self._all = setups
        self._setup, self._repository, self._host_files = setup, setup.repository, HostFiles.of(setup)
        self._definitions = {holding.source: holding for key, holding in held.items() if key.kind in DEFINITIONS}
        self._skills = {
            posixpath.dirname(source.real): holding
            for source, holding in self._definitions.items()
            if source.path.endswith("/SKILL.md") and posixpath.dirname(source.real) != self._repository.root
        }
        self._reached = {source.real: source for holding in held.values() for source in holding.code.files}
        self._unfollowed = {folder for holding in held.values() for folder in holding.code.unfollowed}
        self._documents = {self._repository.real(path) for holding in held.values() for path in holding.code.documents}
        self._own_folders = set(self._host_files.folders)
        is_left_out = {
            skill.source for skill in setup.skills if skill.scope.level == "loose"
        } - self._definitions.keys()
        self._opened = {
            path: each for each in setup.standing if each not in is_left_out for path in (each.real, each.path)
        }
        self._too_large = {defect.place.source for defect in setup.defects.get(RuleId.LIMIT_EXCEEDED, ())}
        self._unloaded = {defect.place.source for defect in setup.unloaded}
        self._policies = {file.source: file for file in setup.policy_files}

    @property
    def paths(self) -> set[str]:
        """Files that matter wherever they lie."""
        names = self._setup.host.own.instruction_files if self._setup.in_use else ()
        at_the_root = (f"{self._repository.root}/{name}" for name in names)
        return {*self._opened, *self._host_files.known, *self._reached, *self._documents, *at_the_root}

    @property
    def folders(self) -> set[str]:
        """Folders in which every file matters."""
        return {*self._own_folders, *self._skills, *self._unfollowed}

    def holdings(self, paths: Iterable[str]) -> dict[Key, Holding]:
        return {holding.key: holding for path in paths for holding in self._holdings(path)}

    def _holdings(self, path: str) -> Iterator[Holding]:
        repository = self._repository
        kind = repository.kind(path)
        if kind is Kind.MISSING:
            return
        key = Key("file", repository.relative(path))
        if repository.is_link(path) and (effect := self._effect_of_link(path)):
            target = repository.link_target(path)
            state, origin = f"a link to {quote(target)}", Source(path, path)
            yield Holding(key=key, state=state, origin=origin, effect=effect, grants=frozenset({target}))
            return
        if kind is not Kind.FILE:
            return
        source = repository.read(path)
        above = lineage(posixpath.dirname(source.path), repository.root)
        skill = next((self._skills[folder] for folder in reversed(above) if folder in self._skills), None)
        effect = self._effect_of(path, source, skill, above)
        if effect is None or effect.kind == "none":
            return
        content = wording(source) if is_prose(path) and effect.kind == "changed" else str(fingerprint(source))
        if source.withheld:
            # It is known to have changed, so two absent contents must not compare equal.
            content = str(id(repository))
        owner = skill.key if skill else None
        is_idle = is_code(source) and self._unfollowed.isdisjoint(above)
        state = "a script" if is_idle else "present"
        holding = Holding(key=key, state=state, origin=source, effect=effect, details={"it": content}, owner=owner)
        if effect.kind == "power":
            code = code_reached(self._setup, "", above[::-1], [path]) if effect.runs else Code()
            holding = replace(holding, grants=PRESENT | {content}, code=code._replace(files=code.files[1:]))
        yield holding
        # The model may open any file of a skill.
        if is_prose(path) or (skill and not is_picture(path) and b"\0" not in source.data):
            yield from hidden_text(self._setup, source, owner)

    def _effect_of_link(self, path: str) -> Effect | None:
        """None for a link to something that is compared in its own right."""
        repository = self._repository
        if not repository.is_inside(path):
            return _LINKS_OUT
        if repository.kind(path) is Kind.DANGLING and not repository.lacks(path):
            return _unknown("its target is not in the commit")
        return None

    def _effect_of(self, path: str, source: Source, skill: Holding | None, above: list[str]) -> Effect | None:
        """None where other holdings account for the file, or it is nothing to this host."""
        entry = self._host_files.entry_for(path)
        is_read = path in self._opened or source.real in self._reached or (entry and entry.get("whole") != "none")
        if source.withheld and (is_read or not (is_prose(path) or is_picture(path))):
            return _unknown("this clone lacks it")
        if is_read and (source.size > READ_LIMIT or source in self._too_large):
            return _unknown("it is too large to compare")
        if source in self._definitions or source.real in self._reached:
            return None
        if source in self._policies and source not in self._unloaded:
            return None if self._policies[source].is_understood else _unknown("it has rules that we cannot work out")
        if entry and "whole" not in entry:
            parses = values_of_known_file(source, entry, self._setup.host.id) is not None
            return None if parses or source in self._unloaded else _unknown("it does not parse")
        if source in self._setup.validated and source not in self._unloaded:
            return None
        if entry:
            return read_effect(entry["whole"])
        if source in self._unloaded:
            return None if source in self._setup.validated else Effect("changed", does="it does not load")
        return self._effect_of_unread(source, skill, above)

    def _effect_of_unread(self, source: Source, skill: Holding | None, above: list[str]) -> Effect | None:
        is_inert = is_prose(source.path) or is_picture(source.path)
        if skill and is_code(source) and any(_approves(rule, source.path) for rule in skill.allows.samples):
            return _APPROVED
        if not is_inert and not self._unfollowed.isdisjoint(above):
            return _unknown("code that starts by itself may use it")
        if skill:
            return Effect("changed")
        if source.real in self._documents:
            return Effect("changed", does="code that starts by itself reads it")
        if source.path in self._opened or not self._own_folders.isdisjoint([*above, source.path]):
            return None if self._is_anothers(source, above) else Effect("changed" if is_inert else "unknown")
        return None

    def _is_anothers(self, source: Source, above: list[str]) -> bool:
        """Whether it lies in the folder that hosts share, and has its row under one that loads it."""
        if f"/{SHARED_FOLDER}/" not in source.path:
            return False
        return any(source in each.validated for each in self._all) or not self._all_skills.isdisjoint(above)

    @cached_property
    def _all_skills(self) -> set[str]:
        held = (holding for setup in self._all for holding in skill_holdings(setup))
        folders = {posixpath.dirname(each.source.real) for each in held if each.source.path.endswith("/SKILL.md")}
        return {folder for folder in folders if f"/{SHARED_FOLDER}/" in folder}


def _approves(rule: Permission, script: str) -> bool:
    """Whether a skill's allow rule may well cover the running of its script."""
    if not any(role_of(tool) == "shell" for tool in rule.tools):
        return False
    if not rule.prefix or posixpath.basename(script) in rule.text:
        return True
    if rule.exact and "*" not in rule.text:
        return False
    last = rule.prefix[-1]
    names_a_folder = "/" in last and not interpreters_of(last.rstrip("*"))
    is_bare = all(word in ("run", "*") or word.startswith("-") for word in rule.prefix[1:])
    return names_a_folder or (is_bare and rule.prefix[0].rstrip("*") in ("", *interpreters_of(script)))
