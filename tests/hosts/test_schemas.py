"""Mistypes each key that the schemas know, and compares our verdict with the program's. Any disagreement fails."""

import json
import re
from enum import Enum

import tomli_w

from engram_lint.syntax.schema import load_schema
from tests.builders import Json, skill
from tests.trees import lint, write

from . import claude_files, codex, codex_files
from .mistyped import variants

BATCH = 100
RULES_OF_A_LOSS = ("invalid-value", "missing-key", "hook-wrong-nesting", "user-only-key")


class Loss(Enum):
    NOTHING = "nothing"
    PART = "a part"
    ALL = "everything"


def our_losses(repo, trees, total_loss):
    """What our findings say is lost in each tree. They are linted in batches, as the folders of one repository."""
    losses = [Loss.NOTHING] * len(trees)
    for start in range(0, len(trees), BATCH):
        files = {}
        for number, tree in enumerate(trees[start : start + BATCH], start):
            files |= {f"n{number}/{path}": content for path, content in tree.items()}
        for finding in lint(repo(files)):
            number = int(finding.path.partition("/")[0].removeprefix("n"))
            # The rest is about the file as the advice would leave it.
            if total_loss in finding.message.partition("That alone would not do")[0]:
                losses[number] = Loss.ALL
            elif losses[number] is Loss.NOTHING and finding.rule in RULES_OF_A_LOSS:
                losses[number] = Loss.PART
    return losses


def assert_agreement(tried, ours, theirs):
    report = [
        f"{variant}: we say {our.value} is lost, the program loses {their.value}"
        for variant, our, their in zip(tried, ours, theirs, strict=True)
        if our is not their
    ]
    assert not report, f"{len(report)} of {len(tried)} disagree:\n" + "\n".join(report)
    assert len(set(theirs)) > 1


def all_or_nothing(losses):
    """For a program that tells only whether it takes the file."""
    return [Loss.ALL if loss is Loss.ALL else Loss.NOTHING for loss in losses]


def lost_if(is_refused):
    return Loss.ALL if is_refused else Loss.NOTHING


def holds(kept, written):
    """Whether all that was written is still there."""
    if isinstance(written, dict):
        # A key that is null says nothing.
        said = {key: value for key, value in written.items() if value is not None}
        return isinstance(kept, dict) and all(holds(kept.get(key), value) for key, value in said.items())
    if isinstance(written, list):
        return isinstance(kept, list) and len(kept) == len(written) and all(map(holds, kept, written))
    return kept == written


# Claude Code keeps these in another form, or sifts them by more than their type. Only a total loss is compared.
REWRITTEN = (
    "additionalMarketplaces",
    "allowedMarketplaces",
    "attribution",
    "blockedMarketplaces",
    "disableDeepLinkRegistration",
    "disabledMcpjsonServers",
    "enabledMcpjsonServers",
    "extraKnownMarketplaces.sample.source.source",
    "permissions.allow",
    "permissions.ask",
    "permissions.defaultMode",
    "permissions.deny",
    "sandbox.filesystem.allow",
    "sandbox.filesystem.ask",
    "sandbox.filesystem.deny",
    "sandbox.network.allow",
    "sandbox.network.ask",
    "sandbox.network.deny",
    "strictKnownMarketplaces",
)

# It reads these from a project, and later declines to act on them, which the reader does not show.
DECLINED = (
    "allowManagedHooksOnly",
    "allowManagedMcpServersOnly",
    "allowManagedPermissionRulesOnly",
    "allowedChannelPlugins",
    "autoMode",
    "channelsEnabled",
    "disableCommandPluginSources",
    "disableSideloadFlags",
    "processWrapper",
    "requiredMaximumVersion",
    "requiredMinimumVersion",
    "sandbox.allowAppleEvents",
    "sandbox.filesystem.allowManagedReadPathsOnly",
    "sandbox.filesystem.disabled",
    "sandbox.network.allowManagedDomainsOnly",
    "sandbox.network.strictAllowlist",
    "strictPluginOnlyCustomization",
)


def is_below(variant, keys):
    path = ".".join(map(str, variant.path))
    return any(path == key or path.startswith(f"{key}.") for key in keys)


def test_claude_settings(repo, tmp_path):
    tried = list(variants(load_schema("claude/settings")))
    ours = our_losses(repo, [{".claude/settings.json": Json(v.document)} for v in tried], "ignores the whole file")
    theirs = []
    with claude_files.settings_reader(tmp_path / "project") as kept_of:
        for variant, our in zip(tried, ours, strict=True):
            kept = kept_of(variant.document | {"unknownKey": True})
            if not kept:
                theirs.append(Loss.ALL)
            elif is_below(variant, REWRITTEN + DECLINED) and our is not Loss.ALL:
                theirs.append(our)
            else:
                theirs.append(Loss.NOTHING if holds(kept, variant.document) else Loss.PART)
    assert_agreement(tried, ours, theirs)


def hook_variants(tried, events):
    """The events share one shape, so only those named are mistyped all the way down."""
    return [variant for variant in tried if len(variant.path) <= 3 or variant.path[1] in events]


def test_claude_hooks(repo, tmp_path):
    """A fault in a guard costs the whole file, and one under another event only a part."""
    tried = hook_variants(variants(load_schema("claude/hooks")), ("PreToolUse", "Stop"))
    ours = our_losses(repo, [{".claude/settings.json": Json(v.document)} for v in tried], "ignores the whole file")
    with claude_files.settings_reader(tmp_path / "project") as kept_of:
        theirs = [lost_if(not kept_of(variant.document | {"unknownKey": True})) for variant in tried]
    assert_agreement(tried, all_or_nothing(ours), theirs)


def test_claude_servers(repo):
    """No server is approved, so none is started or contacted."""
    tried = list(variants(load_schema("claude/mcp#server")))
    servers = {f"n{number}": {"command": "notes-mcp"} | variant.document for number, variant in enumerate(tried)}
    trees = [{".mcp.json": Json({"mcpServers": {name: server}})} for name, server in servers.items()]
    ours = our_losses(repo, trees, "skips this server")
    with claude_files.commands(repo({".mcp.json": Json({"mcpServers": servers})})) as claude:
        listed = re.findall(r"(?m)^(n\d+): .*Pending approval", claude("mcp", "list").stdout)
    assert_agreement(tried, all_or_nothing(ours), [lost_if(name not in listed) for name in servers])


def test_claude_plugin(repo):
    tried = list(variants(load_schema("claude/plugin")))
    trees = [{".claude-plugin/plugin.json": Json(variant.document)} for variant in tried]
    ours = our_losses(repo, trees, "does not load the plugin")
    tree = repo({f"n{n}/.claude-plugin/plugin.json": Json(variant.document) for n, variant in enumerate(tried)})
    listed = claude_files.listed_plugins(tree, [f"n{number}" for number in range(len(tried))])
    errors = [" ".join(listed.get(f"n{number}", {}).get("errors", [])) for number in range(len(tried))]
    assert_agreement(tried, all_or_nothing(ours), [lost_if("Failed to load plugin" in error) for error in errors])


def is_about_an_entry(variant):
    return variant.path[:2] == ("plugins", 0)


def claude_marketplace(document):
    return {".claude-plugin/marketplace.json": Json(document)} | skill("kit") | skill("plugins/kit")


def test_claude_marketplace(repo):
    tried = [variant for variant in variants(load_schema("claude/marketplace")) if not is_about_an_entry(variant)]
    # Each takes a launch of its own, so three kinds of value have to do.
    tried = [variant for variant in tried if variant.value in (7, "odd") or isinstance(variant.value, dict)]
    trees = [claude_marketplace(variant.document) for variant in tried]
    ours = our_losses(repo, trees, "cannot add this marketplace")
    theirs = []
    for tree in map(repo, trees):
        with claude_files.commands(tree) as claude:
            theirs.append(lost_if(claude("plugin", "marketplace", "add", "./").returncode))
    assert_agreement(tried, all_or_nothing(ours), theirs)


def test_claude_marketplace_entries(repo):
    """An entry has its own keys and those of a manifest. All go into one marketplace, each under its own name."""
    entry_schema = load_schema("claude/marketplace")["properties"]["plugins"]["items"]
    tried = [*variants(entry_schema), *variants(load_schema("claude/plugin"))]
    tried = [variant for variant in tried if variant.path and variant.path[0] != "name"]
    entries = [{"source": "./kit"} | variant.document | {"name": f"n{n}"} for n, variant in enumerate(tried)]
    head = {"name": "team", "owner": {"name": "Team"}}
    trees = [claude_marketplace(head | {"plugins": [entry]}) for entry in entries]
    ours = our_losses(repo, trees, "cannot install the plugin")
    with claude_files.commands(repo(claude_marketplace(head | {"plugins": entries}))) as claude:
        claude("plugin", "marketplace", "add", "./")
        offered = json.loads(claude("plugin", "list", "--available", "--json").stdout)["available"]
    usable = {entry["name"] for entry in offered if "'unsupported'" not in repr(entry["source"])}
    assert_agreement(tried, all_or_nothing(ours), [lost_if(entry["name"] not in usable) for entry in entries])


def codex_variants(schema):
    """Codex reads a list in place of a mapping as its values in order. Nobody means that, so we always report it."""
    return [variant for variant in variants(load_schema(schema)) if not variant.is_list_for_mapping]


def has_null(value):
    return "null" in json.dumps(value)


def test_codex_config(repo):
    tried = [variant for variant in codex_variants("codex/config") if not has_null(variant.value)]
    # Without a sandbox_mode, a permission profile that is not selected would be a fault of its own.
    trees = [{".codex/config.toml": tomli_w.dumps({"sandbox_mode": "read-only"} | v.document)} for v in tried]
    ours = our_losses(repo, trees, "refuses to start")
    tree = repo({})
    with codex_files.server_for(tree) as server:
        theirs = [lost_if(codex_files.refusal(server, "config/read", cwd=str(write(tree, files)))) for files in trees]
    assert_agreement(tried, all_or_nothing(ours), theirs)


def test_codex_hooks(repo):
    tried = hook_variants(codex_variants("codex/hooks"), ("PreToolUse",))
    # Its JSON reader holds a fraction as a mapping, and so takes one as a tool's input. Nobody means that either.
    tried = [variant for variant in tried if variant.path[-1:] != ("input",) or variant.value != 0.5]
    trees = [{".codex/hooks.json": Json(variant.document)} for variant in tried]
    ours = our_losses(repo, trees, "drops every hook")
    tree = repo({})
    with codex_files.server_for(tree) as server:
        listed = [server.ask("hooks/list", cwds=[str(write(tree, files))])["data"][0] for files in trees]
    assert_agreement(tried, all_or_nothing(ours), [lost_if("failed to parse" in str(each)) for each in listed])


def test_codex_subagents(repo):
    """A subagent may hold any key of config.toml. Its servers stand for those."""
    required = {"name": "text", "description": "text", "developer_instructions": "text"}
    servers = [variant for variant in codex_variants("codex/config") if is_below(variant, ["mcp_servers"])]
    tried = codex_variants("codex/profile") + [each._replace(document=required | each.document) for each in servers]
    tried = [variant for variant in tried if not has_null(variant.value)]
    files = {}
    for number, variant in enumerate(tried):
        own_name = {"name": f"n{number}"} if variant.document.get("name") in ("text", "odd") else {}
        files[f".codex/agents/n{number}.toml"] = tomli_w.dumps(variant.document | own_name)
    ours = our_losses(repo, [{path: text} for path, text in files.items()], "drops this agent")
    warnings = codex.turn(repo(files)).warnings
    # A warning names the file or the subagent.
    dropped = set(re.findall(r"Ignoring malformed agent role.*?[/`](n\d+)(?:\.toml|`)", warnings))
    assert_agreement(tried, all_or_nothing(ours), [lost_if(f"n{number}" in dropped) for number in range(len(tried))])


def test_codex_skill_metadata(repo):
    """A file that is dropped takes with it the part that the variant leaves alone. JSON is YAML too."""
    tried = codex_variants("codex/skill-metadata")
    intact = {"interface": {"display_name": "Intact"}, "dependencies": {"tools": [{"type": "mcp", "value": "Intact"}]}}
    trees = []
    for number, variant in enumerate(tried):
        metadata = {f".agents/skills/n{number}/agents/openai.yaml": Json(intact | variant.document)}
        trees.append(skill(".agents", name=f"n{number}") | metadata)
    ours = our_losses(repo, trees, "drops this whole file")
    tree = repo({path: content for files in trees for path, content in files.items()})
    # A skill that is meant for other products is not listed at all.
    dropped = {each["name"] for each in codex.listing("skills/list", tree)[0]["skills"] if "Intact" not in str(each)}
    assert_agreement(tried, all_or_nothing(ours), [lost_if(f"n{number}" in dropped) for number in range(len(tried))])


def test_codex_plugin(repo):
    tried = codex_variants("codex/plugin")
    trees = [{"kit/.codex-plugin/plugin.json": Json(variant.document)} for variant in tried]
    ours = our_losses(repo, trees, "cannot install the plugin")
    tree, theirs = repo({}), []
    with codex_files.server_for(tree) as server:
        for variant, files in zip(tried, trees, strict=True):
            name = variant.value if variant.path == ("name",) and isinstance(variant.value, str) else "kit"
            marketplace = {"name": "team", "plugins": [{"name": name, "source": "./kit"}]}
            write(tree, files | {codex_files.MARKETPLACE: Json(marketplace)})
            theirs.append(lost_if(codex_files.install_error(server, tree / codex_files.MARKETPLACE, name)))
    assert_agreement(tried, all_or_nothing(ours), theirs)


def test_codex_marketplace(repo):
    tried = codex_variants("codex/marketplace")
    plugin = {"kit/.codex-plugin/plugin.json": Json({})}
    trees = [{codex_files.MARKETPLACE: Json(variant.document)} | plugin for variant in tried]
    ours = our_losses(repo, trees, "cannot add this marketplace")
    tree, theirs = repo({}), []
    with codex_files.server_for(tree) as server:
        for variant, files in zip(tried, trees, strict=True):
            write(tree, files)
            if codex_files.refusal(server, "marketplace/add", source=str(tree)):
                theirs.append(Loss.ALL)
                continue
            (listed,) = server.ask("plugin/list", cwds=[str(tree)], marketplaceKinds=["local"])["marketplaces"] or [{}]
            is_complete = len(listed.get("plugins", [])) == len(variant.document["plugins"])
            is_for_other_products = is_below(variant, ["plugins.0.policy.products"])
            theirs.append(Loss.NOTHING if is_complete or is_for_other_products else Loss.PART)
            server.ask("marketplace/remove", marketplaceName=variant.document["name"])
    assert_agreement(tried, ours, theirs)
