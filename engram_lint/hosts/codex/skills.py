"""Codex's skills, their agents/openai.yaml, and the list that the model sees."""

import math
import posixpath
import re
from functools import partial

from engram_lint.hosts.codex import facts
from engram_lint.hosts.codex.config import Layers
from engram_lint.hosts.codex.frontmatter import FRONTMATTER
from engram_lint.loading.loader import Loader, folder_name
from engram_lint.loading.skill_folders import Depths, skill_files
from engram_lint.model import Defect, Excuse, Grade, Listing, RuleId, Scope, Skill, Standing
from engram_lint.model.skills import ListedSkill
from engram_lint.repository import Source, is_within
from engram_lint.syntax.document import Node, first_line
from engram_lint.syntax.frontmatter import read_frontmatter, read_yaml
from engram_lint.syntax.schema import Violation
from engram_lint.text.wording import quote

_LOSS = "does not load the skill"
_NO_METADATA = "drops this whole file, its policy included"
_READ_KEYS = (("name",), ("description",), ("metadata",), ("metadata", "short-description"))
_POLICY_ADVICE = "Set policy.allow_implicit_invocation: false in agents/openai.yaml beside it"


def load(loader: Loader, layers: Layers) -> None:
    survey = loader.survey
    homes = survey.homes(".codex", "codex")
    if loader.ownership.in_shared_place(loader.host, ".agents"):
        homes = survey.homes(".agents", "agents") + homes
    for scope, home in homes:
        load_root(loader, f"{home}/skills", scope)
    listed = [skill for skill in loader.setup.skills if skill.loaded and skill.by_model]
    for scope in dict.fromkeys(skill.scope for skill in listed):
        visible = [skill for skill in listed if skill.scope.is_listed_with(scope)]
        loader.setup.listings.append(_listing(scope, visible, layers))


def load_root(loader: Loader, root: str, scope: Scope) -> None:
    repository = loader.repository
    for path in skill_files(loader, root, Depths(0, 6)):
        # A link may lead to a skill that is loaded already.
        if repository.read(path) in loader.setup.standing:
            continue
        hidden = re.search(r"/(\.[^/]+)/", path[len(root) :])
        if hidden:
            # Codex keeps its own bundled skills in .system.
            advice = "Move it out, if it is meant to load"
            if hidden[1] != ".system":
                loader.stray(path, f"{quote(hidden[1])} is a hidden folder", advice, effect="does not find this skill")
        elif repository.is_link(path) and repository.is_file(path):
            advice = "Put a copy of the file in place of the link"
            if repository.real(path).endswith("/SKILL.md"):
                advice = "Link the skill's folder instead, or copy the file"
            loader.stray(path, "SKILL.md is itself a link", advice, effect="does not find this skill")
        elif loader.survey.is_sample_in_skill(path):
            # Codex does load it, but nobody means it to work.
            load_skill(loader, path, scope, Standing.CONTEXT)
        elif "/.agents/" not in root:
            load_skill(loader, path, scope, Standing.OWN)
        elif standing := loader.ownership.in_shared_place(loader.host, ".agents", repository.read(path)):
            load_skill(loader, path, scope, standing)


def load_skill(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    source = loader.open(path, standing)
    document = read_frontmatter(source, FRONTMATTER)
    fields = document.root
    name = " ".join(fields.text_at("name").split()) or folder_name(source.path)
    description = " ".join(fields.text_at("description").split())
    skill = Skill(document, scope, f"{scope.plugin}:{name}" if scope.plugin else name, description=description)
    loader.setup.skills.append(skill)
    if not loader.parses(document, _LOSS):
        skill.loaded = source.withheld
        return
    if document.block is None:
        advice = "Start the file with ---, a name, a description and ---"
        loader.record(
            RuleId.FRONTMATTER_NOT_READ,
            Defect(first_line(source), "there is no frontmatter", _LOSS, advice),
            voids=True,
        )
        skill.loaded = False
        return
    checked = loader.check(fields, "codex/skill", _LOSS) | loader.refuse_duplicates(
        document, _READ_KEYS.__contains__, _LOSS
    )
    skill.loaded = not checked.void and _name_fits(loader, skill, name)
    if skill.loaded:
        _load_metadata(loader, skill, posixpath.dirname(path), standing)


def _name_fits(loader: Loader, skill: Skill, name: str) -> bool:
    if len(name) > facts.NAME_LENGTH:
        fault = f"the skill's name has {len(name)} characters, more than {facts.NAME_LENGTH}"
        loader.record(RuleId.INVALID_VALUE, Defect(skill.name_place, fault, _LOSS, "Shorten it"), voids=True)
        return False
    if odd := re.search(r"[^A-Za-z0-9_:-]", name):
        fault = f"the name {quote(name)} holds {quote(odd[0])}"
        effect = "does not invoke the skill when its $name is typed"
        loader.record(
            RuleId.SKILL_NAME_UNUSABLE, Defect(skill.name_place, fault, effect, "Use letters, digits, _ and -")
        )
    return True


def _load_metadata(loader: Loader, skill: Skill, folder: str, standing: Standing) -> None:
    repository = loader.repository
    path, misnamed = f"{folder}/agents/openai.yaml", f"{folder}/agents/openai.yml"
    has_folder = "agents" in repository.entries(folder)
    if has_folder and repository.has_file_entry(path):
        # Where the policy is lost, that finding is the one to act on.
        if _read_metadata(loader, skill, loader.open(path, standing)):
            _report_lost_restrictions(loader, skill)
    elif has_folder and repository.is_file(misnamed):
        severity = Excuse.WORKS_IN_SOME_HOSTS if standing is Standing.LOOSE else None
        if not re.search(rb"(?m)^(?:policy|dependencies):", repository.read(misnamed).data):
            # It holds only the skill's label and icons.
            severity = Excuse.LITTLE_LOST
        loader.stray(misnamed, "the file is called openai.yml", "Rename it to openai.yaml", severity)
    else:
        _report_lost_restrictions(loader, skill)


def _read_metadata(loader: Loader, skill: Skill, source: Source) -> bool:
    """Whether all of the file but its interface is intact."""
    document = read_yaml(source)
    if not loader.parses(document, _NO_METADATA):
        return False
    checked = loader.check(document.root, "codex/skill-metadata", _NO_METADATA, partial(_is_plugin_icon, skill))
    checked |= loader.refuse_duplicates(document, lambda key: key[0] in ("policy", "interface"), _NO_METADATA)
    if not checked.void:
        _apply_policy(skill, document.root)
    return all(path[:1] == ("interface",) for path in checked.dropped)


def _is_plugin_icon(skill: Skill, violation: Violation) -> bool:
    """A plugin's skills may also take their icons from the plugin's own assets."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(skill.source.path), violation.node.text))
    return bool(skill.scope.plugin) and violation.keyword == "pattern" and is_within(path, f"{skill.scope.base}/assets")


def _apply_policy(skill: Skill, metadata: Node) -> None:
    if metadata.value_at("policy", "allow_implicit_invocation") is False:
        skill.by_model, skill.invocation = False, metadata.get("policy", "allow_implicit_invocation")
    products = [node.text.lower() for node in metadata.elements("policy", "products")]
    if products and "codex" not in products:
        skill.by_model, skill.by_user, skill.invocation = False, False, metadata.get("policy", "products")


def _user_only_key(fields: Node) -> Node | None:
    """The key with which the frontmatter tries to keep the skill from the model."""
    if fields.text_at("disable-model-invocation").lower() == "true":
        return fields.get("disable-model-invocation")
    if fields.value_at("triggers") == ["user"]:
        return fields.get("triggers")
    misplaced = fields.get("policy", "allow_implicit_invocation") or fields.get("allow_implicit_invocation")
    return misplaced if misplaced and misplaced.value is False else None


def _report_lost_restrictions(loader: Loader, skill: Skill) -> None:
    """Other hosts' ways to confine a skill. They matter only while Codex's own way is not used as well."""
    fields = skill.fields
    node = _user_only_key(fields)
    if node and skill.by_model:
        effect = "ignores it and still offers the skill to the model"
        loader.record(RuleId.RESTRICTION_IGNORED, Defect(node.key_place, f"{node.key} is set", effect, _POLICY_ADVICE))
    for node in filter(None, (fields.get("disallowed-tools"), fields.get("permissions", "deny"))):
        if node.value:
            effect, advice = "ignores it, so the tools stay available", "Confine the session with sandbox_mode instead"
            author = loader.ownership.host_with_skill_key(str(node.path[0]))
            is_for_another = author and loader.ownership.uses(author) and not loader.setup.in_use
            severity: Grade = Excuse.FOR_ANOTHER_HOST if is_for_another else "warning"
            loader.record(
                RuleId.RESTRICTION_IGNORED, Defect(node.key_place, f"{node.key} is set", effect, advice, severity)
            )


def _listing(scope: Scope, skills: list[Skill], layers: Layers) -> Listing:
    omit = layers.setting(scope.base, "features", "omit_skill_descriptions")
    asked = layers.setting(scope.base, "skills", "max_context_tokens")
    budget = facts.LISTING_TOKENS
    if asked and type(asked.value) is int:
        budget = min(asked.value, facts.LISTING_TOKENS_CAP)

    def cost(skill: Skill) -> int:
        description = "" if omit and omit.value is True else skill.description[: facts.DESCRIPTION_LENGTH]
        line = f"- {skill.name}: {description} (file: r1/{skill.source.path.rpartition('/skills/')[2]})\n"
        return math.ceil(len(line.encode("utf-8", "replace")) / facts.BYTES_PER_TOKEN)

    return Listing(
        scope,
        [ListedSkill(skill, cost(skill)) for skill in skills],
        budget,
        "tokens",
        "shortens the descriptions, then leaves skills out",
        "Shorten the descriptions, or raise skills.max_context_tokens",
        facts.DESCRIPTION_LENGTH,
        # Releases disagree on whether descriptions are listed by default.
        described=bool(omit and omit.value is False),
    )
