"""Claude Code's plugins: folders with a manifest, or that a marketplace names."""

import posixpath

from engram_lint.hosts.claude import hooks, marketplaces, mcp, plugin_manifest, skills, subagents
from engram_lint.loading import hook_maps
from engram_lint.loading.companions import is_set_aside
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.loading.skill_folders import Depths, skill_files
from engram_lint.model import Defect, Excuse, RuleId, Scope, Skill, Standing
from engram_lint.repository import Kind, is_within
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, first_line
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.schema_messages import name_of
from engram_lint.text.wording import listed, quote

_LOSS = "does not load the plugin"
_NO_HOOKS = "loads none of the plugin's hooks"
_WITHOUT_IT = "loads the plugin without it"
_LABELS = ("$schema", "name", "version", "description", "author", "homepage", "repository", "license", "keywords")
_DEFAULT_PLACES = {
    "skills": "skills",
    "commands": "commands",
    "agents": "agents",
    "hooks": "hooks/hooks.json",
    "mcpServers": ".mcp.json",
}


def load(loader: Loader) -> set[str]:
    """Returns the plugins' roots."""
    entries: dict[str, list[Node]] = {root: [] for root in loader.survey.plugin_roots(".claude-plugin")}
    for folder in loader.survey.folders(".claude-plugin"):
        for offer in marketplaces.load(loader, folder):
            entries.setdefault(offer.root, [])
            if offer.entry:
                entries[offer.root].append(offer.entry)
    for root, described in entries.items():
        _load_plugin(loader, root, described)
    return set(entries)


def _load_plugin(loader: Loader, root: str, manifests: list[Node]) -> None:
    """`manifests` holds the marketplace's entries for the plugin, which may name components as plugin.json does."""
    repository, manifest_path = loader.repository, f"{root}/.claude-plugin/plugin.json"
    if repository.has_file_entry(manifest_path):
        document = read_json(loader.open(manifest_path), JsonDialect())
        if not loader.parses(document, _LOSS) or not plugin_manifest.is_valid(loader, document.root, _LOSS):
            return
        manifests = [document.root, *manifests]
    elif repository.is_file(f"{root}/plugin.json"):
        _report_misplaced_manifest(loader, root, is_in_marketplace=bool(manifests))
    name = manifests[0].text_at("name") if manifests else ""
    scope = Scope("plugin", root, name or posixpath.basename(root))
    if not _load_inline_servers(loader, manifests, scope):
        return
    _load_skills(loader, scope, _skill_folders(loader, manifests, root))
    for path in _in_place_of_default(loader, manifests, root, "commands"):
        if repository.is_file(path):
            skills.load_command(loader, path, scope, posixpath.basename(path).removesuffix(".md"))
        skills.load_commands(loader, path, scope)
    for path in _in_place_of_default(loader, manifests, root, "agents"):
        if repository.is_file(path):
            subagents.load_file(loader, path, scope, [])
        subagents.load_folder(loader, path, scope)
    for path in dict.fromkeys([f"{root}/hooks/hooks.json", *_named(loader, manifests, root, "hooks")]):
        if repository.has_file_entry(path):
            _load_hooks(loader, path, scope)
    for path in dict.fromkeys([f"{root}/.mcp.json", *_named(loader, manifests, root, "mcpServers")]):
        if repository.has_file_entry(path) and path.endswith(".json"):
            mcp.load_file(loader, path, scope)
    for manifest in manifests:
        holder = manifest.get("hooks") if manifest.get("hooks", "hooks") else manifest
        if holder and holder.members("hooks"):
            hooks.load(loader, holder, scope, hooks.check(loader, holder, _LOSS))
    for key in ("commands", "agents"):
        _report_replaced_folder(loader, manifests, root, key)
    _report_strays(loader, root)


def _report_misplaced_manifest(loader: Loader, root: str, *, is_in_marketplace: bool) -> None:
    """A marketplace's entry names the plugin too, and what lies in the default places loads without a manifest."""
    path = f"{root}/plugin.json"
    fields = read_json(loader.repository.read(path), JsonDialect()).root
    is_idle = is_in_marketplace and all(_arrives_anyway(loader, root, field) for field in fields.members())
    severity = Excuse.THERE_ANYWAY if is_idle else None
    loader.stray(path, "the manifest is at the plugin's root", "Move it into .claude-plugin/", severity)


def _arrives_anyway(loader: Loader, root: str, field: Node) -> bool:
    if field.key in _LABELS or not field.value:
        return True
    if field.key == "mcpServers" and field.members():
        servers = read_json(loader.repository.read(f"{root}/.mcp.json"), JsonDialect()).root
        return all(servers.get("mcpServers", entry.key) or servers.get(entry.key) for entry in field.members())
    default, paths = _DEFAULT_PLACES.get(field.key), one_or_many(field)
    return bool(default and paths) and all(is_within(posixpath.normpath(path.text), default or "") for path in paths)


def _load_inline_servers(loader: Loader, manifests: list[Node], scope: Scope) -> bool:
    """Whether the plugin still loads: unlike one in .mcp.json, an invalid server in a manifest takes it down."""
    before = len(loader.setup.servers)
    for manifest in manifests:
        mcp.load_servers(loader, manifest.members("mcpServers"), scope, _LOSS)
        for group in manifest.elements("mcpServers"):
            mcp.load_servers(loader, group.members(), scope, _LOSS)
    servers = loader.setup.servers[before:]
    if all(server.loaded for server in servers):
        return True
    for server in servers:
        server.loaded = False
    return False


def _path_nodes(manifests: list[Node], key: str) -> list[Node]:
    nodes = []
    for manifest in manifests:
        # A marketplace entry's hooks count only if they are written out.
        if key != "hooks" or not manifest.path:
            nodes += one_or_many(manifest.get(key))
    return nodes


def _named(loader: Loader, manifests: list[Node], root: str, key: str) -> list[str]:
    """The paths under `key` that exist."""
    found = [loader.require_file(node, root, _WITHOUT_IT, "error") for node in _path_nodes(manifests, key)]
    return list(dict.fromkeys(filter(None, found)))


def _in_place_of_default(loader: Loader, manifests: list[Node], root: str, key: str) -> list[str]:
    if any(manifest.get(key) for manifest in manifests):
        return _named(loader, manifests, root, key)
    return [f"{root}/{key}"]


def _report_replaced_folder(loader: Loader, manifests: list[Node], root: str, key: str) -> None:
    """For skills, a path in the manifest adds to the usual folder. For these it takes the folder's place."""
    repository, nodes = loader.repository, _path_nodes(manifests, key)
    named = [posixpath.normpath(f"{root}/{node.text}") for node in nodes]
    # Beside another host's manifest, the usual folder may hold that host's files.
    if not nodes or loader.ownership.shares_plugin(loader.host, root) or any(map(repository.lacks, named)):
        return
    loaded = {posixpath.basename(file) for path in named for file in (path, *repository.walk(path))}
    lost = [
        path
        for path in repository.walk(f"{root}/{key}")
        if path.endswith(".md") and posixpath.basename(path) not in loaded and not is_set_aside(repository, path)
        if repository.read(path).text.startswith("---")
    ]
    if lost:
        fault = f"{key} replaces the folder {key}/, and leaves out {listed(map(posixpath.basename, lost[:3]))}"
        fault += f" among {len(lost)} files" if len(lost) > 3 else ""
        advice = f"Add {quote('./' + posixpath.relpath(lost[0], root), 90)} and any others, or remove {key}"
        is_a_choice = bool(manifests[0].path) or len(manifests) > 2
        defect = Defect(nodes[0].place, fault, "loads only what is listed", advice)
        loader.record(RuleId.FILE_NOT_READ, defect._replace(severity=Excuse.MAY_BE_MEANT) if is_a_choice else defect)


def _skill_folders(loader: Loader, manifests: list[Node], root: str) -> list[str]:
    folders = []
    for node in _path_nodes(manifests, "skills"):
        if not is_within(posixpath.normpath(f"{root}/{node.text}"), root):
            fault = f"{name_of(node)} is {quote(node.text)}, which is outside the plugin"
            advice = "Move the skills into the plugin's folder"
            loader.record(RuleId.INVALID_VALUE, Defect(node.place, fault, _WITHOUT_IT, advice), voids=True)
        elif path := loader.require_file(node, root, _WITHOUT_IT, "error"):
            if loader.repository.is_file(path):
                _report_skill_file(loader, node, path, root)
            folders.append(path)
    return list(dict.fromkeys(folders))


def _report_skill_file(loader: Loader, node: Node, path: str, root: str) -> None:
    fault = f"{name_of(node)} is {quote(node.text)}, which is a file and not a folder"
    if not path.endswith("/SKILL.md"):
        advice = "Save it as SKILL.md in a folder of its own, and name that folder"
        loader.record(RuleId.INVALID_VALUE, Defect(node.place, fault, _WITHOUT_IT, advice), voids=True)
        return
    folder = posixpath.dirname(node.text)
    defect = Defect(
        node.place, fault, _WITHOUT_IT, f"Write {quote(folder)}", fix=edits.set_value(node, folder, safe=False)
    )
    if posixpath.dirname(posixpath.dirname(path)) == f"{root}/skills":
        defect = defect._replace(
            effect="reports an error, and finds the skill in skills/ all the same", severity=Excuse.THERE_ANYWAY
        )
    loader.record(RuleId.INVALID_VALUE, defect, voids=defect.severity is None)


def _load_skills(loader: Loader, scope: Scope, named: list[str]) -> None:
    repository, default = loader.repository, f"{scope.base}/skills"
    paths = []
    if (
        not named
        and repository.kind(default) is not Kind.FOLDER
        and repository.has_file_entry(f"{scope.base}/SKILL.md")
    ):
        paths.append(f"{scope.base}/SKILL.md")
    for folder in named:
        if repository.has_file_entry(f"{folder}/SKILL.md"):
            paths.append(f"{folder}/SKILL.md")
        else:
            paths += skill_files(loader, folder, Depths(1, 1), Standing.CONTEXT)
    # A manifest that picks skills may leave others out on purpose.
    paths += skill_files(loader, default, Depths(1, 1), Standing.CONTEXT if named else Standing.OWN)
    for path in dict.fromkeys(paths):
        if repository.read(path) not in loader.setup.standing:
            skills.load_skill(loader, path, scope, Standing.OWN)
            _report_undescribed(loader, loader.setup.skills[-1])


def _report_undescribed(loader: Loader, skill: Skill) -> None:
    """A project's skill is listed under its first line instead."""
    is_described = skill.fields.text_at("description").strip() or skill.fields.text_at("when_to_use").strip()
    if is_described or skill.frontmatter.problem or skill.source.withheld or not (skill.loaded and skill.by_model):
        return
    effect = "leaves a plugin's skill without one out of the model's list"
    advice = "Add a description to its frontmatter, or disable-model-invocation: true if only users should start it"
    defect = Defect(first_line(skill.source), "there is no description", effect, advice, "warning")
    loader.record(RuleId.MISSING_KEY, defect)


def _load_hooks(loader: Loader, path: str, scope: Scope) -> None:
    document = read_json(loader.open(path), JsonDialect(bom=False))
    if not loader.parses(document, _NO_HOOKS):
        return
    root = document.root
    loader.last_duplicate_wins(document, lambda node: isinstance(node.value, dict | list))
    if root.get("hooks") or root.get("modules"):
        hooks.load(loader, root, scope, hooks.check(loader, root, _LOSS, top_level_events=True))
    elif unwrapped := hook_maps.events_among(loader, root):
        hook_maps.report_unwrapped(loader, unwrapped[0], _NO_HOOKS)
    elif root.value:
        defect = Defect(first_line(root.source), "there is no hooks key", _NO_HOOKS, 'Put the events under "hooks"')
        loader.record(RuleId.HOOK_WRONG_NESTING, defect, voids=True)


def _report_strays(loader: Loader, root: str) -> None:
    repository = loader.repository
    for component in ("skills", "commands", "agents", "hooks"):
        for path in repository.walk(f"{root}/.claude-plugin/{component}"):
            is_component = path.endswith(("/SKILL.md", "/hooks.json") if component in ("skills", "hooks") else ".md")
            if is_component and repository.read(path) not in loader.setup.standing:
                advice = f"Move {component}/ to the plugin's root"
                loader.stray(path, f"{component}/ is inside .claude-plugin/", advice)
    servers = (".claude-plugin/mcp.json", ".claude-plugin/.mcp.json")
    loader.stray_files(root, servers, b"mcpServers", "MCP servers", "Move them to .mcp.json at the plugin's root")
    loader.stray_files(root, (".claude-plugin/hooks.json",), b"command", "hooks", "Move it to hooks/hooks.json")
    # Other hosts' plugins do keep hooks.json at the root.
    others = [name for name in repository.entries(root, "plugin$") if name != ".claude-plugin"]
    if not others and not repository.is_file(f"{root}/hooks/hooks.json"):
        loader.stray_files(root, ("hooks.json",), b"command", "a plugin's hooks", "Move it to hooks/hooks.json")
