"""Checks each skill that some program has loaded against the specification."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.agent_skills import HOST
from engram_lint.loading.companions import is_archive
from engram_lint.loading.loader import Loader, folder_name
from engram_lint.loading.survey import SHARED_FOLDER
from engram_lint.model import Defect, Excuse, RuleId, Skill
from engram_lint.repository import Source
from engram_lint.syntax.document import Node, Obstacle, Place, first_line, reading_problem
from engram_lint.syntax.frontmatter import Frontmatter, FrontmatterDialect, read_frontmatter
from engram_lint.syntax.schema import validate
from engram_lint.syntax.schema_messages import describe
from engram_lint.text import lazy
from engram_lint.text.wording import listed, quote

_FRONTMATTER = FrontmatterDialect(
    lazy.pattern(r"---[ \t]*\r?\n((?:.*\n)*?)---[ \t]*\r?(?:\n|\Z)"), strict_utf8=True, bom=False
)


def _strictly(document: Frontmatter) -> Frontmatter:
    """A host's reading is the specification's too if it needed no leniency, which saves parsing most skills twice."""
    source = document.source
    if not (document.problem or document.repaired or reading_problem(source, strict_utf8=True, bom_allowed=False)):
        match = _FRONTMATTER.block.match(source.text)
        if match and match.span(1) == document.block and "<<" not in match[1]:
            return document
    return read_frontmatter(source, _FRONTMATTER)


def load(loader: Loader) -> None:
    skills: dict[Source, Skill] = {}
    for setup in loader.programs:
        for skill in setup.skills:
            if not skill.is_command:
                skills[skill.source] = skill
    for skill in skills.values():
        _check_skill(loader, skill)


def _check_skill(loader: Loader, skill: Skill) -> None:
    is_asked_for = HOST.id in loader.survey.named
    # Nobody uploads a skill from a host's own folder as it is, and that host has checked all that it cares about.
    if not is_asked_for and skill.scope.level in ("project", "user") and f"/{SHARED_FOLDER}/" not in skill.source.path:
        return
    if not is_asked_for and skill.scope.level == "loose" and _is_unpublished(loader, skill):
        return
    document = skill.source.derive(HOST.id, lambda: _strictly(skill.frontmatter))
    # Where a host loads the skill, that host's own keys and forms are there on purpose.
    with_extensions = is_asked_for or skill.scope.level == "loose"
    for departure in _departures(document, with_extensions=with_extensions):
        place, fault, advice, subject = departure
        defect = Defect(place, fault, "does not accept that", advice, subject=subject)
        loader.record(
            RuleId.AGENT_SKILLS_SPEC,
            defect._replace(severity="error" if is_asked_for else Excuse.ONLY_THE_SPECIFICATION),
        )


def _is_unpublished(loader: Loader, skill: Skill) -> bool:
    """Whether it lies in an archive, or in another tool's own folder, such as .rulesync."""
    path = loader.repository.relative(skill.source.path)
    is_another_tools = path.startswith(".") and not path.startswith(f"{SHARED_FOLDER}/")
    return is_another_tools or is_archive(path.split("/")[:-2])


class _Departure(NamedTuple):
    place: Place
    fault: str
    advice: str
    subject: str = ""


def _departures(document: Frontmatter, *, with_extensions: bool) -> Iterator[_Departure]:
    source = document.source
    if problem := document.problem:
        if problem.obstacle not in (Obstacle.UNREADABLE, Obstacle.LIMIT):
            yield _Departure(Place(source, problem.span), problem.fault, problem.advice)
        return
    if document.block is None:
        if not source.withheld:
            yield _Departure(first_line(source), "there is no frontmatter", "Add one with a name and a description")
        return
    for duplicate in document.duplicates:
        yield _Departure(Place(source, duplicate.again, duplicate.path), "this key is repeated", "Merge the two")
    violations = validate(document.root, "agent-skills/skill")
    extra = [violation.node for violation in violations if violation.keyword == "additionalProperties"]
    if extra and with_extensions:
        fault = f"the frontmatter has {listed(quote(node.key) for node in extra)}"
        yield _Departure(extra[0].key_place, fault, "Leave such keys out of a copy that you publish or upload")
    for violation in violations:
        if violation.keyword == "additionalProperties":
            continue
        if with_extensions or violation.node.path[:1] not in (("allowed-tools",), ("metadata",)):
            wording = describe(violation)
            yield _Departure(wording.place, wording.fault, wording.advice, violation.key or "")
    name = document.root.get("name")
    if name and not any(violation.node.path == name.path for violation in violations):
        yield from _name_departures(name, folder_name(source.path))


def _name_departures(name: Node, folder: str) -> Iterator[_Departure]:
    if unicodedata.normalize("NFKC", name.text) != unicodedata.normalize("NFKC", folder):
        yield _Departure(
            name.place, f"name is {quote(name.text)} in a folder called {quote(folder)}", "Make them equal"
        )
    elif name.text != name.text.lower():
        yield _Departure(name.place, f"name is {quote(name.text)}", "Write it in lower case")
