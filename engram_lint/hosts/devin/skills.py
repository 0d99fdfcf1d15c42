"""Devin's skills."""

import posixpath
import re
from collections.abc import Callable

from engram_lint.hosts.devin import permissions
from engram_lint.hosts.devin.formats import FRONTMATTER
from engram_lint.loading.loader import Loader, folder_name
from engram_lint.loading.skill_folders import Depths, skill_files
from engram_lint.model import Defect, Excuse, RuleId, Scope, Skill, Standing
from engram_lint.repository import Source
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, Obstacle, Place, first_line
from engram_lint.syntax.frontmatter import Frontmatter, read_frontmatter
from engram_lint.syntax.schema import Violation, known_keys, load_schema
from engram_lint.text.wording import did_you_mean, near_miss, quote

# Whether Devin looks deeper than one folder in its own roots is unverified.
OWN_DEPTHS = Depths(1, 1, deeper=Excuse.UNVERIFIED)
# Other tools' folders, by their key in read_config_from.
_IMPORTED = {
    ".claude": "claude",
    ".github": "copilot",
    ".windsurf": "windsurf",
    ".codeium": "windsurf",
    ".codex": "codex",
    ".cursor": "cursor",
    ".kiro": "kiro",
}
_LOSS = "drops the skill"
# The list changes with each release. This is the one clash that has been reported.
_BUILT_IN_COMMANDS = ("handoff",)
_TRIGGERS = ("user", "model")


def load(loader: Loader, imports_off: set[str]) -> None:
    survey = loader.survey
    for scope, home in (*survey.homes(".devin", "devin"), *survey.homes(".cognition")):
        load_root(loader, f"{home}/skills", scope)
    in_folder = Standing.OWN if loader.ownership.reports_strays_in(loader.host, ".agents") else Standing.SHARED
    for scope, home in survey.homes(".agents", "agents"):
        for path in skill_files(loader, f"{home}/skills", OWN_DEPTHS, in_folder):
            if standing := loader.ownership.in_shared_place(loader.host, ".agents", loader.repository.read(path)):
                load_skill(loader, path, scope, standing)
    if not loader.setup.in_use:
        return
    for name, key in _IMPORTED.items():
        if key in imports_off:
            continue
        for scope, home in survey.homes(name, key):
            depths = Depths(1, 12 if key in ("claude", "copilot") else 1)
            for path in skill_files(loader, f"{home}/skills", depths, Standing.CONTEXT):
                if loader.repository.read(path) not in loader.setup.standing:
                    load_skill(loader, path, scope, Standing.CONTEXT)


def load_imported_commands(loader: Loader) -> None:
    """Claude Code's commands become skills."""
    for scope, home in loader.survey.homes(".claude", "claude"):
        for path in loader.repository.walk(f"{home}/commands"):
            if path.endswith(".md"):
                load_skill(loader, path, scope, Standing.CONTEXT)


def load_root(loader: Loader, root: str, scope: Scope) -> None:
    for path in skill_files(loader, root, OWN_DEPTHS):
        standing = Standing.OWN
        if scope.plugin:
            standing = loader.ownership.in_plugin(loader.host, scope.base, loader.repository.read(path))
        load_skill(loader, path, scope, standing)


def read_fields(
    loader: Loader, source: Source, schema: str, loss: str, skip: Callable[[Violation], bool] | None = None
) -> tuple[Frontmatter, bool]:
    """The frontmatter of a skill, profile or rule, and whether Devin loads the file."""
    document = read_frontmatter(source, FRONTMATTER)
    obstacle = document.problem and document.problem.obstacle
    if obstacle is Obstacle.FRONTMATTER:
        loader.parses(document, "ignores every field", "warning", voids=False)
        return document, True
    if not loader.parses(document, loss, "warning" if obstacle is Obstacle.ENCODING else None):
        return document, source.withheld
    known = known_keys(load_schema(schema))
    checked = loader.check(document.root, schema, loss, skip)
    checked |= loader.refuse_duplicates(document, lambda path: path[0] in known and len(path) <= 2, loss)
    return document, not checked.void


def load_skill(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    document, loaded = read_fields(loader, loader.open(path, standing), "devin/skill", _LOSS)
    fields = document.root
    folder = folder_name(path) if path.endswith("/SKILL.md") else posixpath.basename(path).removesuffix(".md")
    if document.block and re.fullmatch(r"\s*(?:null|~)\s*", (block := Place(document.source, document.block)).text):
        loader.record(RuleId.INVALID_VALUE, Defect(block, "the frontmatter is null", _LOSS, "Empty it"), voids=True)
        loaded = False
    name = f"{scope.plugin}:{folder}" if scope.plugin else folder
    skill = Skill(document, scope, name, loaded, description=fields.text_at("description"), model=fields.get("model"))
    loader.setup.skills.append(skill)
    if not loaded:
        return
    skill.display_name = fields.text_at("name") if fields.text_at("name") != folder else ""
    _read_triggers(loader, skill)
    if skill.name in _BUILT_IN_COMMANDS and skill.by_user and standing is Standing.OWN:
        fault, effect = f"/{skill.name} is a built-in command", "gives the skill no slash command"
        loader.record(
            RuleId.SKILL_NAME_UNUSABLE, Defect(first_line(document.source), fault, effect, "Rename the folder")
        )
    if fields.text_at("agent"):
        skill.subagent, skill.delegation = fields.text_at("agent"), fields.get("agent")
        skill.conflict = fields.get("subagent") if fields.value_at("subagent") is False else None
    elif fields.value_at("subagent") is True:
        skill.subagent, skill.delegation = "subagent_general", fields.get("subagent")
    skill.permissions_apply = skill.subagent is None
    skill.calls_run_inline = skill.subagent is not None
    if skill.permissions_apply:
        tool_list = fields.get("allowed-tools")
        listed = permissions.read_tool_list(loader, tool_list, scope) if tool_list else []
        skill.permissions = (*listed, *permissions.read_rules(loader, fields.get("permissions"), scope))


def _read_triggers(loader: Loader, skill: Skill) -> None:
    fields = skill.fields
    triggers = fields.get("triggers")
    if triggers and triggers.value is not None:
        words = [node.text for node in triggers.elements()]
        skill.by_user = "user" in words
        skill.by_model = "model" in words
        skill.invocation = triggers
        # A list with neither word has one finding, as a skill that nobody can invoke.
        if skill.by_user or skill.by_model:
            _report_unknown_triggers(loader, triggers, words)
    elif fields.value_at("disable-model-invocation") is True:
        skill.by_model = False
        skill.invocation = fields.get("disable-model-invocation")
    elif fields.value_at("user-invocable") is False:
        skill.by_user = False
        skill.invocation = fields.get("user-invocable")


def _report_unknown_triggers(loader: Loader, triggers: Node, words: list[str]) -> None:
    for node in triggers.elements():
        if node.text in _TRIGGERS:
            continue
        meant = near_miss(node.text, _TRIGGERS) or {"agent": "model", "auto": "model"}.get(node.text)
        advice = did_you_mean(meant) if meant else "The triggers are user and model"
        defect = Defect(
            node.place, f"{quote(node.text)} is not a trigger", "ignores this entry", advice, Excuse.UNVERIFIED
        )
        if meant and meant not in words:
            defect = defect._replace(severity="warning", fix=edits.set_value(node, meant, safe=False))
        loader.record(RuleId.INVALID_VALUE, defect)
