"""Copilot's skills, Claude Code's commands that become skills, and the list that the model sees."""

import posixpath
import re
from collections.abc import Iterator

from engram_lint.hosts.copilot import facts, tools
from engram_lint.hosts.copilot.formats import FRONTMATTER, fields_load
from engram_lint.hosts.copilot.roots import Root, claude_roots, own_roots
from engram_lint.loading.loader import Loader, folder_name
from engram_lint.loading.skill_folders import Depths, skill_files
from engram_lint.model import Defect, Listing, Permission, RuleId, Scope, Skill, Standing
from engram_lint.model.skills import ListedSkill
from engram_lint.repository import lineage
from engram_lint.syntax.document import first_line
from engram_lint.syntax.frontmatter import read_frontmatter
from engram_lint.text.wording import quote

_LOSS = "does not load this skill"
_NAME = r"[A-Za-z0-9][A-Za-z0-9_.: -]{0,63}"
# The characters of markup around each skill in the list.
_MARKUP = 95


def load(loader: Loader) -> None:
    # A name that an earlier root has is taken: projects keep a copy of a skill for each host on purpose.
    taken: dict[Scope, set[str]] = {}
    seen: set[str] = set()
    # Once a skill that failed is fixed, its copy in Claude Code's folder is not read, so that needs no finding.
    failed: set[str] = set()
    for root in _roots(loader):
        earlier = frozenset(taken.setdefault(root.scope, set()))
        is_commands = root.path.endswith("/.claude/commands")
        paths = _command_files(loader, root) if is_commands else _skill_files(loader, root)
        for path in paths:
            name = posixpath.basename(path).removesuffix(".md") if is_commands else folder_name(path)
            if name in earlier or loader.repository.real(path) in seen:
                continue
            seen.add(loader.repository.real(path))
            if root.standing is Standing.GUEST and _copy_key(loader, path, name) in failed:
                continue
            skill = _read(loader, path, root, name, is_command=is_commands)
            if skill.name not in earlier:
                loader.setup.skills.append(skill)
            if skill.loaded:
                taken[root.scope].add(skill.name)
            else:
                failed.add(_copy_key(loader, path, name))
    _list_skills(loader)


def _copy_key(loader: Loader, path: str, name: str) -> str:
    """Copies for different hosts differ in their other fields."""
    description = re.search(r"(?m)^description:.*", loader.repository.read(path).text)
    return f"{name} {description[0] if description else ''}"


def _roots(loader: Loader) -> list[Root]:
    roots = own_roots(loader, "skills", "skillDirectories")
    for scope, home in loader.survey.homes(".agents", "agents"):
        roots.append(Root(f"{home}/skills", scope, Standing.SHARED))
    return roots + claude_roots(loader, "skills") + claude_roots(loader, "commands")


def _skill_files(loader: Loader, root: Root) -> Iterator[str]:
    """At any depth, but not in a hidden folder and not inside another skill."""
    standing = root.standing
    if standing is Standing.SHARED and loader.ownership.reports_strays_in(loader.host, ".agents"):
        standing = Standing.OWN
    for path in skill_files(loader, root.path, Depths(0, 12), standing):
        above = lineage(posixpath.dirname(path), root.path)[1:-1]
        is_nested = any(loader.repository.is_file(f"{folder}/SKILL.md") for folder in above)
        if not is_nested and "/." not in path.removeprefix(root.path):
            yield path


def _command_files(loader: Loader, root: Root) -> list[str]:
    return [path for path in loader.repository.walk(root.path, depth=0) if path.endswith(".md")]


def load_skill(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    with loader.said_of(facts.CLI):
        loader.setup.skills.append(_read(loader, path, Root(scope.base, scope, standing), folder_name(path)))


def _read(loader: Loader, path: str, root: Root, default_name: str, *, is_command: bool = False) -> Skill:
    document = read_frontmatter(loader.open(path, root.standing), FRONTMATTER)
    fields = document.root
    skill = Skill(document, root.scope, fields.text_at("name") or default_name, is_command=is_command)
    is_plain_command = is_command and document.block is None and document.problem is None
    skill.loaded = is_plain_command or fields_load(loader, document, "copilot/skill", _LOSS)
    skill.loaded = skill.loaded and _has_usable_name(loader, skill) and _description_fits(loader, skill)
    if not skill.loaded:
        return skill
    skill.description = fields.text_at("description") if fields.get("description") else _first_lines(skill)
    skill.permissions = tuple(_approvals(skill))
    if fields.value_at("user-invocable") is False:
        skill.by_user, skill.invocation = False, fields.get("user-invocable")
    if fields.value_at("disable-model-invocation"):
        skill.by_model, skill.invocation = False, fields.get("disable-model-invocation")
    return skill


def _has_usable_name(loader: Loader, skill: Skill) -> bool:
    """The schema has checked a name field. The name that the path gives must meet the same rule."""
    if re.fullmatch(_NAME, skill.name):
        return True
    fault = f"the skill takes the name {quote(skill.name)} from its path, and that is not a valid name"
    advice = "Add a name field of at most 64 ASCII letters, digits and hyphens"
    defect = Defect(first_line(skill.source), fault, _LOSS, advice, "warning")
    loader.record(RuleId.SKILL_NAME_UNUSABLE, defect, voids=True)
    return False


def _description_fits(loader: Loader, skill: Skill) -> bool:
    node = skill.fields.get("description")
    if node is None:
        return True
    length = len(node.text.rstrip("\n").encode("utf-16-le", "replace")) // 2
    if length <= facts.DESCRIPTION_LENGTH:
        return True
    fault = f"the description has {length:,} characters, more than {facts.DESCRIPTION_LENGTH:,}"
    defect = Defect(node.key_place, fault, _LOSS, "Shorten it", amount=length)
    loader.record(RuleId.SKILL_DESCRIPTION_TOO_LONG, defect, voids=True)
    return False


def _first_lines(skill: Skill) -> str:
    start = skill.frontmatter.body_start
    lines = [line.strip() for line in skill.source.text[start : start + 4000].split("\n")]
    prose = [line for line in lines if line and not line.startswith("#")]
    return " ".join(prose[:3])[: facts.DESCRIPTION_LENGTH]


def _approvals(skill: Skill) -> Iterator[Permission]:
    for entry in tools.entries_of(skill.fields.get("allowed-tools")):
        for rule in re.finditer(r"([\w/-]++)(?:\(([^)]*+)\))?", entry.name):
            granted = tuple(sorted(tools.GRANTS.get(rule[1].lower(), ())))
            prefix = tuple((rule[2] or "").rstrip(":* ").split())
            yield Permission(entry.node, rule[0], "allow", skill.scope, granted, prefix)


def _list_skills(loader: Loader) -> None:
    skills = [skill for skill in loader.setup.skills if skill.loaded and skill.by_model]
    for scope in dict.fromkeys(skill.scope for skill in skills):
        costs = []
        for skill in skills:
            if skill.scope.is_listed_with(scope):
                costs.append(ListedSkill(skill, _MARKUP + len(skill.name) + len(skill.description)))
        listing = Listing(
            scope,
            costs,
            facts.LISTING_CHARACTERS,
            unit="characters",
            effect="lists the last ones by name alone, in the CLI",
            advice="Shorten the descriptions",
            description_limit=facts.DESCRIPTION_LENGTH,
        )
        loader.setup.listings.append(listing)
