"""Variables for a folder, in a skill's prompt, that Claude Code does not fill in."""

import posixpath
from collections.abc import Iterator

from engram_lint.model import Defect, Setup, Skill, Standing
from engram_lint.repository import Span
from engram_lint.syntax import markdown
from engram_lint.syntax.document import Edit, Fix, Place
from engram_lint.text import lazy

_USE = lazy.pattern(
    r"(?P<variable>\$CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)|\$\{CLAUDE_PLUGIN_ROOT\})/(?P<path>[\w./-]{0,200}\w)"
)
_SKILL_FOLDER = "${CLAUDE_SKILL_DIR}"
_PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"


def not_filled_in(setup: Setup) -> Iterator[Defect]:
    in_plugins = {skill.source.real for skill in setup.skills if skill.scope.level == "plugin"}
    for skill in setup.skills:
        if not skill.loaded or setup.standing.get(skill.source) is not Standing.OWN:
            continue
        # A project's link to a plugin's skill is there to try it out.
        is_borrowed = skill.scope.level != "plugin" and skill.source.real in in_plugins
        if b"CLAUDE_" in skill.source.data and not is_borrowed and (defect := _first_in(setup, skill)):
            yield defect


def _first_in(setup: Setup, skill: Skill) -> Defect | None:
    """Only a variable that leads to a file of this repository counts. Any other may be a sample."""
    source = skill.source
    for use in markdown.suspects(_USE, source, skill.frontmatter.body_start):
        written = use["variable"]
        name = written.strip("${}")
        is_set_by_prompt = f"{name}=" in source.text
        meant = _spelling_that_works(setup, skill, use["path"])
        if is_set_by_prompt or meant is None or (written == _PLUGIN_ROOT and skill.scope.level == "plugin"):
            continue
        fault = f"{written} has no braces"
        if name == "CLAUDE_PLUGIN_ROOT" and skill.scope.level != "plugin":
            fault = f"{written} is used outside a plugin"
        span = Span(*use.span("variable"))
        advice = f"Write {meant}"
        fix = Fix(advice, (Edit(span, meant),), safe=False)
        return Defect(Place(source, span), fault, "does not fill it in, so the path leads nowhere", advice, fix=fix)
    return None


def _spelling_that_works(setup: Setup, skill: Skill, path: str) -> str | None:
    """How to name the folder that holds the path."""
    folders = {}
    if not skill.is_command:
        folders[_SKILL_FOLDER] = posixpath.dirname(skill.source.path)
    if skill.scope.level == "plugin":
        folders[_PLUGIN_ROOT] = skill.scope.base
    elif skill.scope.level == "project":
        folders["${CLAUDE_PROJECT_DIR}/.claude"] = f"{skill.scope.base}/.claude"
        folders["${CLAUDE_PROJECT_DIR}"] = skill.scope.base
    for spelling, folder in folders.items():
        if setup.repository.is_file(posixpath.normpath(f"{folder}/{path}")):
            return spelling
    return None
