"""Grades each defect. A host reports the loss, and this one pass may excuse it, with a reason that the note shows."""

import posixpath
from collections import defaultdict
from functools import cached_property

from engram_lint.loading.companions import is_copy, is_set_aside
from engram_lint.loading.vocabulary import INSTRUCTION_FILES
from engram_lint.model import Defect, Excuse, Grade, Loss, RuleId, Setup, Standing
from engram_lint.repository import Source
from engram_lint.rules.rule import Rule

# These faults cost nothing in a file that nobody uses. Others, such as a duplicate name, harm its neighbours.
_HARMLESS_IF_UNUSED = frozenset(
    {
        RuleId.ARGUMENT_OFF_BY_ONE,
        RuleId.ARGUMENT_OVERWRITES_TEXT,
        RuleId.FILE_NOT_READ,
        RuleId.FRONTMATTER_CUT_SHORT,
        RuleId.FRONTMATTER_NOT_READ,
        RuleId.INSTRUCTION_LINK_MISSING,
        RuleId.INVALID_SYNTAX,
        RuleId.INVALID_VALUE,
        RuleId.MISSING_KEY,
        RuleId.RULE_NEVER_LOADS,
        RuleId.SKILL_COMMAND_NOT_APPROVED,
        RuleId.SKILL_LINK_MISSING,
        RuleId.SKILL_NAME_UNUSABLE,
        RuleId.UNKNOWN_PRELOADED_SKILL,
    }
)
# What these lose is a file's text, which may reach the model in another way.
_UNSENT = (RuleId.FILE_NOT_READ, RuleId.RULE_NEVER_LOADS)
# So many files have these names that a mention says nothing of which one is meant.
_COMMON_NAMES = ("skill.md", *map(str.lower, INSTRUCTION_FILES))


class Excuses:
    def __init__(self, setup: Setup, setups: list[Setup]) -> None:
        self._setup, self._setups = setup, setups

    def grade(self, rule: Rule, defect: Defect) -> Grade | None:
        """None if it is not reported at all."""
        grade = self._by_standing(rule, defect)
        if grade is None or isinstance(grade, Excuse):
            return grade
        source = defect.place.source
        if rule.id in _HARMLESS_IF_UNUSED and is_set_aside(self._setup.repository, source.path):
            return Excuse.SET_ASIDE
        if rule.id in _UNSENT and source.path.endswith((".md", ".mdc")):
            if rule.id is RuleId.FILE_NOT_READ and self._has_a_copy_that_loads(source):
                return Excuse.COPY
            # A host states the severity where the file's own fields ask for more than a pointer gives.
            if defect.severity is None and defect.place.span.start <= 1 and self._is_pointed_to(source):
                return Excuse.POINTED_TO
        return grade

    def _by_standing(self, rule: Rule, defect: Defect) -> Grade | None:
        """What a host's finding counts for, given how far the file is meant for that host."""
        standing = self._setup.standing.get(defect.place.source, Standing.OWN)
        grade = defect.severity or rule.grade
        if standing is Standing.OWN:
            return grade
        # A doubt about a word is worth a note only where the file is written for this host.
        if standing is Standing.CONTEXT or (rule.own_files_only and defect.is_excused):
            return None
        if isinstance(grade, Excuse):
            return grade
        if standing is Standing.GUEST and defect.loss is not Loss.PART:
            return "warning" if self._setup.is_configured else Excuse.HOST_NOT_IN_USE
        if standing is Standing.GUEST or (standing is Standing.SHARED and rule.own_files_only):
            return Excuse.FOR_ANOTHER_HOST
        return grade

    @cached_property
    def _loaded(self) -> list[Source]:
        setup = self._setup
        subagents = [each.fields.source for each in setup.subagents if each.loaded and each.fields]
        return [*(skill.source for skill in setup.skills if skill.loaded), *subagents, *self._instructions]

    @cached_property
    def _instructions(self) -> list[Source]:
        return [file.source for file in self._setup.instructions]

    @cached_property
    def _by_likeness(self) -> dict[object, list[Source]]:
        """A copy has the same name or the same text, so each unread file is compared with few."""
        found: dict[object, list[Source]] = defaultdict(list)
        for source in self._loaded:
            found[_name_of(source)].append(source)
            found[_text_of(source)].append(source)
        return found

    def _has_a_copy_that_loads(self, source: Source) -> bool:
        alike = [*self._by_likeness.get(_name_of(source), ()), *self._by_likeness.get(_text_of(source), ())]
        others = (other for other in (*alike, *self._instructions[:20]) if other is not source)
        return bool(source.data.strip()) and any(is_copy(source, other) for other in others)

    @cached_property
    def _pointers(self) -> list[Source]:
        """The texts from which this host's agent may learn of a file."""
        repository = self._setup.repository
        everyones = [file.source for setup in self._setups for file in setup.instructions]
        settings = [repository.read(f"{repository.root}/{name}") for name in self._setup.host.pointing_files]
        return list(dict.fromkeys([*self._loaded, *everyones, *settings]))

    def _is_pointed_to(self, source: Source) -> bool:
        """By its path or name, or by its folder where the host finds nothing there by itself."""
        steps = self._setup.repository.relative(source.path).split("/")
        name = steps[-1] if steps[-1].lower() not in _COMMON_NAMES else "/".join(steps[-3:])
        folder = posixpath.dirname(source.path.removesuffix("/SKILL.md"))
        mentions = [name] if name.lower() not in _COMMON_NAMES else []
        is_collection = folder.count("/") > self._setup.repository.root.count("/") + 1
        if is_collection and not any(other.path.startswith(f"{folder}/") for other in self._loaded):
            mentions.append("/".join(folder.split("/")[-2:]))
        needles = [mention.encode(errors="replace") for mention in mentions]
        return any(needle in other.data for other in self._pointers if other is not source for needle in needles)


def _name_of(source: Source) -> str:
    return posixpath.basename(source.path.removesuffix("/SKILL.md")).partition(".")[0].lower()


def _text_of(source: Source) -> bytes:
    return b" ".join(source.data.split())
