"""Claude Code's skills and commands, and the list that the model sees."""

import re

from engram_lint.hosts.claude import facts, hooks, permissions
from engram_lint.hosts.claude.frontmatter import boolean, read_fields
from engram_lint.loading.loader import Loader, folder_name
from engram_lint.loading.skill_folders import Depths, skill_files
from engram_lint.model import Defect, Excuse, Listing, RuleId, Scope, Skill, Standing
from engram_lint.model.setup import SettingsFile
from engram_lint.model.skills import ListedSkill
from engram_lint.repository import Span
from engram_lint.syntax import edits
from engram_lint.syntax.document import KeyPath, Node, Place, first_line
from engram_lint.syntax.frontmatter import Frontmatter
from engram_lint.syntax.schema import Violation
from engram_lint.text import lazy
from engram_lint.text.wording import did_you_mean, quote

_INLINE_COMMAND = lazy.pattern(r"(?<!\S)!`([^`]+)`|```!\s*+([^`]++(?:`(?!``)[^`]*+)*+)```")
_FIELDS_LOST = "ignores every field, restrictions included, and still loads it"
_BAD_GUARD = "drops the skill's hooks and its allowed-tools"


def load(loader: Loader, home: str, scope: Scope) -> None:
    root = f"{home}/skills"
    for path in skill_files(loader, root, Depths(1, 1)):
        if path == f"{root}/synced/SKILL.md":
            loader.stray(
                path, "the folder name synced is reserved", "Rename the folder", effect="does not find this skill"
            )
        else:
            load_skill(loader, path, scope, Standing.OWN)
    load_commands(loader, f"{home}/commands", scope)


def load_commands(loader: Loader, folder: str, scope: Scope) -> None:
    for path in loader.repository.walk(folder):
        if path.endswith(".md"):
            name = path[len(folder) + 1 :].removesuffix(".md").removesuffix("/SKILL").replace("/", ":")
            load_command(loader, path, scope, name)


def load_command(loader: Loader, path: str, scope: Scope, name: str) -> None:
    command = _load(loader, path, scope, Standing.OWN, name, facts.MARKDOWN_BYTES)
    command.is_command, command.displaces = True, bool(scope.plugin)


def load_skill(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    folder = folder_name(path)
    skill = _load(loader, path, scope, standing, folder, facts.SKILL_BYTES)
    skill.folder_variable = "${CLAUDE_SKILL_DIR}"
    skill.alias = skill.fields.text_at("name") if skill.fields.text_at("name") != folder else ""
    if " " in folder and skill.loaded and skill.by_user:
        fault = f"the folder's name {quote(folder)} holds a space"
        effect = "leaves the skill out of the user's commands"
        loader.record(RuleId.SKILL_NAME_UNUSABLE, Defect(first_line(skill.source), fault, effect, "Rename the folder"))


def _load(loader: Loader, path: str, scope: Scope, standing: Standing, name: str, size_limit: int) -> Skill:
    document, loaded = read_fields(loader, loader.open(path, standing), _FIELDS_LOST, size_limit, voids=False)
    fields = document.root
    skill = Skill(
        document, scope, f"{scope.plugin}:{name}" if scope.plugin else name, loaded, model=fields.get("model")
    )
    loader.setup.skills.append(skill)
    skill.description = _description(skill) if loaded else ""
    skill.inline_commands = _inline_commands(document)
    if not fields.value:
        return skill
    hint = _report_misspelt_hint(loader, fields)
    loader.check(
        fields, "claude/skill", _FIELDS_LOST, lambda fault: fault.node.path == hint or _is_idle_tool_list(fault)
    )
    if (node := fields.get("user-invocable")) and not boolean(node):
        skill.by_user, skill.invocation = False, node
    if boolean(node := fields.get("disable-model-invocation")):
        skill.by_model, skill.invocation = False, node
    if fields.value_at("context") == "fork":
        skill.subagent = fields.text_at("agent") or "general-purpose"
        skill.delegation = fields.get("agent" if fields.text_at("agent") else "context")
    elif fields.text_at("agent") and fields.value_at("context") in (None, "inline"):
        skill.conflict = fields.get("agent")
    checked = hooks.check(loader, fields, _BAD_GUARD)
    hooks.load(loader, fields, scope, checked, owner=f"/{skill.name}")
    denied = fields.get("disallowed-tools") or fields.get("disallowedTools")
    skill.deny_key = denied.key if denied else ""
    allowed = None if checked.void else fields.get("allowed-tools")
    skill.permissions = (
        *permissions.read_list(loader, allowed, "allow", scope),
        *permissions.read_list(loader, denied, "deny", scope),
    )
    _report_other_hosts_keys(loader, skill)
    return skill


def _inline_commands(document: Frontmatter) -> tuple[tuple[Place, str], ...]:
    source = document.source
    if b"!`" not in source.data and b"```!" not in source.data:
        return ()
    found = _INLINE_COMMAND.finditer(source.text, document.body_start)
    return tuple(
        (Place(source, Span(*match.span())), (match[1] or match[2]).replace("\r", "").strip()) for match in found
    )


def _report_misspelt_hint(loader: Loader, fields: Node) -> KeyPath | None:
    """The nearest key, arguments, would make each word of a hint a variable, and blank it in the prompt."""
    node = fields.get("argument")
    if node is None or fields.get("argument-hint") or not node.text or re.fullmatch(r"\w+", node.text):
        return None
    fix = edits.rename_key(node, "argument-hint", safe=False)
    fault = '"argument" is not a known key here'
    defect = Defect(node.key_place, fault, "ignores it", did_you_mean("argument-hint"), "warning", fix)
    # Baselines know it by the key that it is nearest to.
    loader.record(RuleId.UNKNOWN_KEY, defect._replace(subject="arguments"))
    return node.path


def _is_idle_tool_list(violation: Violation) -> bool:
    """Whether `tools` only repeats allowed-tools, or is a catalogue's list of programs, such as [claude, cursor]."""
    node = violation.node
    if node.path != ("tools",) or not node.value:
        return False
    entries = {text for _, text in permissions.split_list(node)}
    # Generators leave Copilot's server/tool names in the copy for each host.
    if entries and all(re.fullmatch(r"[\w.-]+(?:/[\w.*-]+)+", entry) for entry in entries):
        return True
    allowed = node.document.root.get("allowed-tools")
    if allowed and entries <= {text for _, text in permissions.split_list(allowed)}:
        return True
    return any(re.fullmatch(r"(?:claude|cursor|codex|copilot|gemini|windsurf)(?:-code|-cli)?", e) for e in entries)


def _description(skill: Skill) -> str:
    fields = skill.fields
    description = fields.text_at("description").strip()
    if not description:
        line = re.compile(r"[^\s\ufeff].{0,200}").search(skill.source.text, skill.frontmatter.body_start)
        description = re.sub(r"^#+\s+", "", line[0].strip())[:100] if line else ""
    return " - ".join(filter(None, (description, fields.text_at("when_to_use").strip())))


def _report_other_hosts_keys(loader: Loader, skill: Skill) -> None:
    """Devin's ways to confine a skill. They matter only while Claude Code's own are not used as well."""
    fields = skill.fields
    deny, triggers, subagent = fields.get("permissions", "deny"), fields.get("triggers"), fields.get("subagent")
    if deny and deny.value and not any(rule.verdict == "deny" for rule in skill.permissions):
        advice = "List them in disallowed-tools, by Claude Code's names such as Edit and Bash"
        _restriction_lost(loader, deny.parent, "the denied tools stay available", advice)
    if triggers and triggers.value == ["user"] and skill.by_model:
        _restriction_lost(loader, triggers, "the model may invoke the skill", "Add disable-model-invocation: true")
    if subagent and subagent.value is True and skill.subagent is None and skill.conflict is None:
        fault = "subagent is Devin's key"
        defect = Defect(subagent.key_place, fault, "runs the skill inline", "Add context: fork", Excuse.MAY_BE_MEANT)
        loader.record(RuleId.IGNORED_KEY, defect)


def _restriction_lost(loader: Loader, field: Node, outcome: str, advice: str) -> None:
    defect = Defect(field.key_place, f"{field.key} is Devin's key", f"ignores it, so {outcome}", advice)
    loader.record(RuleId.RESTRICTION_IGNORED, defect)


def list_skills(loader: Loader, settings: list[SettingsFile]) -> None:
    skills = [skill for skill in loader.setup.skills if skill.loaded and skill.by_model]
    for scope in dict.fromkeys(skill.scope for skill in skills):
        roots = [file.root for file in settings if file.scope.meets(scope)]
        loader.setup.listings.append(_listing(scope, skills, roots))


def _listing(scope: Scope, skills: list[Skill], roots: list[Node]) -> Listing:
    limit = int(_setting(roots, "skillListingMaxDescChars", facts.DESCRIPTION_LENGTH))
    share = _setting(roots, "skillListingBudgetFraction", facts.LISTING_FRACTION) / facts.LISTING_FRACTION
    unlisted = {node.key for root in roots for node in root.members("skillOverrides") if node.value != "on"}
    visible = [skill for skill in skills if skill.scope.is_listed_with(scope) and skill.name not in unlisted]
    costs = [ListedSkill(skill, _cost(skill, limit)) for skill in visible]
    budget = max(int(facts.LISTING_CHARACTERS * share) - facts.BUNDLED_CHARACTERS, 1)
    effect = "lists some of them by name alone"
    advice = "Shorten the descriptions, or raise skillListingBudgetFraction"
    return Listing(scope, costs, budget, "characters", effect, advice, limit)


def _cost(skill: Skill, description_limit: int) -> int:
    # A skill with paths is listed only once one of its files is read.
    if skill.fields.value_at("paths"):
        return 0
    return len(f"- {skill.name}: {skill.description[:description_limit]}\n")


def _setting(roots: list[Node], key: str, default: float) -> float:
    """The last usable number that the settings give for the key."""
    for root in reversed(roots):
        value = root.value_at(key)
        if type(value) in (int, float) and 0 < value < 1e9:
            return float(value)
    return default
