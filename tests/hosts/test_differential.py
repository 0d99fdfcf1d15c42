"""Our models against the real programs, on generated input and on the conformance cases. Any disagreement fails."""

import html
import re

import pytest

from engram_lint.engine.project import Options, projects_for
from tests.builders import Json
from tests.cases import CASES
from tests.trees import lint, snapshot, write

from . import claude, codex, generated

FRONTMATTERS = 400
HOOK_FILES = 200
CHAINS = 100


def model(tree, host):
    (project,) = projects_for([tree], Options())
    return next(setup for setup in project.load().setups if setup.host.id == host)


def assert_agreement(inputs, ours, theirs):
    """Each argument maps a name to a value. Both outcomes must be common, or agreement would prove little."""
    differing = [name for name in inputs if ours.get(name) != theirs.get(name)]
    report = [f"{inputs[name]!r}\n  model: {ours.get(name)!r}\n  host:  {theirs.get(name)!r}" for name in differing]
    assert not report, f"{len(report)} of {len(inputs)} disagree:\n" + "\n".join(report)
    assert len({repr(theirs.get(name)) for name in inputs}) > 1


def named_frontmatters():
    files = generated.frontmatters(FRONTMATTERS)
    return {f"s{number}": data.replace(b"NAME", b"s%d" % number) for number, data in enumerate(files)}


def test_codex_frontmatter(repo):
    files = named_frontmatters()
    tree = repo({f".agents/skills/{name}/SKILL.md": data for name, data in files.items()})
    ours = {s.source.path.split("/")[-2]: s.description for s in model(tree, "codex").skills if s.loaded}
    theirs = {s["path"].split("/")[-2]: s["description"] for s in codex.listing("skills/list", tree)[0]["skills"]}
    assert_agreement(files, ours, theirs)


def test_claude_skill_frontmatter(repo):
    files = named_frontmatters()
    tree = repo({f".claude/skills/{name}/SKILL.md": data for name, data in files.items()})
    write(tree, {".claude/settings.json": Json({"skillListingBudgetFraction": 0.1})})
    ours = {skill.name: skill.description.split() for skill in model(tree, "claude").skills}
    entries = re.findall(r"(?ms)^- (s\d+)(?: \(.*?\))?: (.*?)(?=^- [\w-]+(?: \(.*?\))?:)", claude.run(tree).sent)
    assert_agreement(files, ours, {name: html.unescape(description).split() for name, description in entries})


def test_claude_subagent_frontmatter(repo):
    files = named_frontmatters()
    tree = repo({f".claude/agents/{name}.md": data for name, data in files.items()})
    ours = {subagent.name: True for subagent in model(tree, "claude").subagents if subagent.loaded}
    assert_agreement(files, ours, dict.fromkeys(claude.run(tree).init["agents"], True))


def test_codex_hooks(repo):
    files = dict(enumerate(generated.hook_files(HOOK_FILES, lambda name: f"true {name}")))
    trees = [repo({".codex/hooks.json": text}) for text in files.values()]
    ours = {
        number: sorted(
            h.command.text for h in model(tree, "codex").hooks if not h.skipped and h.matching.state != "invalid"
        )
        for number, tree in enumerate(trees)
    }
    listed = codex.listing("hooks/list", *trees)
    assert_agreement(
        files, ours, {n: sorted(hook["command"] for hook in entry["hooks"]) for n, entry in enumerate(listed)}
    )


def fired_by_file(names, numbers):
    return {number: sorted(name for name in names if name.startswith(f"{number}-")) for number in numbers}


def predicted(tree):
    return [hook.command.text.rpartition("/")[2] for hook in model(tree, "claude").hooks if hook.fires and hook.command]


def test_claude_plugin_hooks(repo, tmp_path):
    marks = write(tmp_path / "marks", {})
    files = dict(enumerate(generated.hook_files(HOOK_FILES, lambda name: f": > {marks}/{name}")))
    tree = repo({f"p{number}/hooks/hooks.json": text for number, text in files.items()})
    write(tree, {f"p{number}/.claude-plugin/plugin.json": Json({"name": f"p{number}"}) for number in files})
    arguments = [word for number in files for word in ("--plugin-dir", tree / f"p{number}")]
    claude.run(tree, calls=[("Bash", {"command": "echo hello"})], arguments=arguments)
    fired = [path.name for path in marks.iterdir()]
    assert_agreement(files, fired_by_file(predicted(tree), files), fired_by_file(fired, files))


def test_claude_settings_hooks(repo, tmp_path):
    """A launch reads only two settings files, so fewer are tried."""
    marks = write(tmp_path / "marks", {})
    files = dict(enumerate(generated.hook_files(60, lambda name: f": > {marks}/{name}")))
    expected = []
    for number in range(0, len(files), 2):
        tree = repo({".claude/settings.json": files[number], ".claude/settings.local.json": files[number + 1]})
        claude.run(tree, calls=[("Bash", {"command": "echo hello"})])
        expected += predicted(tree)
    fired = [path.name for path in marks.iterdir()]
    assert_agreement(files, fired_by_file(expected, files), fired_by_file(fired, files))


def test_codex_chains(repo):
    sessions = [(repo(files), folder) for files, folder in generated.chains(CHAINS)]
    ours, cuts = {}, 0
    for number, (tree, folder) in enumerate(sessions):
        setup = model(tree, "codex")
        chain = setup.sessions[max((name for name in setup.sessions if (tree / folder).is_relative_to(name)), key=len)]
        texts = [link.source.data[: link.kept].decode("utf-8", "replace") for link in chain or ()]
        ours[number] = "\n\n".join(text for text in texts if text.strip())
        cuts += any(finding.rule == "agents-md-chain-too-large" for finding in lint(tree))
    theirs = {number: codex.instructions_in(turn.requests[0]) for number, turn in enumerate(codex.turns(sessions))}
    summary = {number: f"{tree}, in {folder}" for number, (tree, folder) in enumerate(sessions)}
    assert_agreement(summary, *({n: (len(text), hash(text)) for n, text in side.items()} for side in (ours, theirs)))
    assert cuts > CHAINS // 4


def versions_of(case, repo, cli):
    """The broken tree, the mended one, and what --fix makes of the broken one."""
    trees = [repo(case.mended)]
    if case.places:
        trees += [repo(case.broken), fixed := repo(case.broken)]
        cli(fixed, "--fix", "--unsafe-fixes")
        if snapshot(fixed) == snapshot(trees[1]):
            trees.pop()
    return trees


def test_codex_cases(repo, cli):
    trees = [tree for case in CASES if case.host == "codex" for tree in versions_of(case, repo, cli)]
    ours, theirs = {}, {}
    for tree, skills, hooks in zip(
        trees, codex.listing("skills/list", *trees), codex.listing("hooks/list", *trees), strict=True
    ):
        setup = model(tree, "codex")
        ours[tree] = sorted(s.name for s in setup.skills if s.loaded), sum(not hook.skipped for hook in setup.hooks)
        theirs[tree] = sorted(s["name"] for s in skills["skills"] if s["scope"] != "system"), len(hooks["hooks"])
    assert_agreement({tree: sorted(snapshot(tree)) for tree in trees}, ours, theirs)


@pytest.mark.parametrize("case", [case for case in CASES if case.host == "claude"], ids=lambda case: case.id)
def test_claude_cases(repo, cli, case):
    for tree in versions_of(case, repo, cli):
        # A case's remote servers are examples, and must not be contacted.
        if any(b"https://" in path.read_bytes() for path in tree.glob(".mcp.json")):
            continue
        setup = model(tree, "claude")
        roots = [*tree.glob("plugins/*"), *([tree] if (tree / ".claude-plugin/plugin.json").exists() else [])]
        plugins = [word for root in roots for word in ("--plugin-dir", root)]
        init = claude.run(tree, arguments=plugins).init
        for skill in setup.skills:
            assert (skill.name in init["slash_commands"]) == (skill.loaded and skill.by_user)
        for subagent in (subagent for subagent in setup.subagents if subagent.fields):
            assert (subagent.name in init["agents"]) == subagent.loaded
        assert len(init["mcp_servers"]) == sum(server.loaded for server in setup.servers)
        assert ("WebSearch" not in init["tools"]) == any(rule.text == "WebSearch" for rule in setup.permissions)
