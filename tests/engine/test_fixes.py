import subprocess
from collections import Counter

import pytest

from engram_lint.rules import RULES
from engram_lint.rules.evidence import examples_of
from tests.builders import Json, Link, events, markdown, skill, text_of
from tests.builders.codex import codex_config, codex_hook
from tests.builders.devin import devin_hook
from tests.cases import FAULTS
from tests.trees import lint, posix_only, rules, run, snapshot, write

CLAIM = "description: Read-only audit.\nallowed-tools: [read]"
SKILL = ".agents/skills/audit/SKILL.md"
BROKEN = {case.id: case.broken for case in FAULTS}
BROKEN |= {
    f"{rule.id}-{example.host}-{example.form}": example.broken
    for rule in RULES.values()
    for example in examples_of(rule.id)
}


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ({SKILL: "\ufeff" + markdown("description: A.")}, {SKILL: markdown("description: A.")}),
        ({SKILL: "\n\n" + markdown("description: A.")}, {SKILL: markdown("description: A.")}),
        (skill(".agents", 'description: Fix #12 "now"'), skill(".agents", 'description: "Fix #12 \\"now\\""')),
        (skill(".agents", "description: When: a\n  b\n# why"), skill(".agents", 'description: "When: a\n  b"\n# why')),
        (
            skill(".devin", "description: a: b\nargument-hint: [a] [b]"),
            skill(".devin", 'description: "a: b"\nargument-hint: "[a] [b]"'),
        ),
        (skill(".devin", "triggers: user  # only"), skill(".devin", 'triggers: ["user"]  # only')),
        (
            skill(".agents", "description: Fix #12 now  # short"),
            skill(".agents", 'description: "Fix #12 now"  # short'),
        ),
        (codex_hook("preToolUse"), codex_hook()),
        ({".codex/hooks.json": Json(events())}, codex_hook()),
        ({".codex/hooks.json": Json({"version": 1, "hooks": events(timeout="5")})}, codex_hook(timeout=5)),
        ({".devin/hooks.v1.json": Json({"hooks": events()})}, devin_hook()),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_safe_fix_writes_exactly_this(repo, cli, broken, mended, newline):
    def saved(files):
        return {name: text_of(content).replace("\n", newline) for name, content in files.items()}

    root = repo(saved(broken))
    assert cli(root, "--fix").code == 0
    assert snapshot(root) == snapshot(repo(saved(mended)))


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        (skill(".devin", CLAIM), skill(".devin", f"{CLAIM}\npermissions:\n  deny: [edit, write, exec]")),
        (
            skill(".devin", f"permissions:\n    deny:\n    - edit  # why\n{CLAIM}"),
            skill(".devin", f"permissions:\n    deny:\n    - edit  # why\n    - exec\n{CLAIM}"),
        ),
        (
            skill(".devin", f"{CLAIM}\npermissions:\n  ask: [grep]"),
            skill(".devin", f"{CLAIM}\npermissions:\n  ask: [grep]\n  deny: [edit, write, exec]"),
        ),
        (skill(".devin", "permissions: {allow: exec}"), skill(".devin", 'permissions: {allow: ["exec"]}')),
        (skill(".devin", "agent: subagent_explor"), skill(".devin", "agent: subagent_explore")),
        (codex_config('sandbox_mode = "readonly" # why'), codex_config('sandbox_mode = "read-only" # why')),
    ],
)
def test_a_guess_or_a_change_of_permissions_needs_unsafe_fixes(repo, cli, broken, mended):
    root = repo(broken)
    before = snapshot(root)
    assert "1 fixable with --fix --unsafe-fixes" in cli(root, "--fix").err
    assert snapshot(root) == before
    assert cli(root, "--fix", "--unsafe-fixes").code == 0
    assert snapshot(root) == snapshot(repo(mended))


@pytest.mark.parametrize("name", BROKEN)
def test_fixing_only_mends_keeps_modes_matches_its_diff_and_is_done_in_one_run(repo, cli, name):
    root, patched = repo(BROKEN[name]), repo(BROKEN[name])
    before, faults = snapshot(root), Counter(rules(lint(root)))
    _, diff, remarks = cli(root, "--diff", "--unsafe-fixes")
    assert snapshot(root) == before
    cli(root, "--fix", "--unsafe-fixes")
    after = snapshot(root)
    assert {path: mode for path, (_, mode) in after.items()} == {path: mode for path, (_, mode) in before.items()}
    assert bool(diff) == (after != before)
    if diff:
        assert Counter(rules(lint(root))) < faults
        # A diff in which a possible secret is starred out is for reading only.
        if "is hidden" not in remarks:
            subprocess.run(["git", "apply"], input=diff.encode(), cwd=patched, check=True)
            assert snapshot(patched) == after
        cli(root, "--fix", "--unsafe-fixes")
        assert snapshot(root) == after


def test_a_file_that_would_still_not_parse_is_left_alone(repo, cli):
    root = repo(skill(".devin", "description: a: b\nmodel: [open"))
    before = snapshot(root)
    assert cli(root, "--fix").code == 1
    assert snapshot(root) == before


def test_bytes_that_are_not_utf_8_and_the_mode_are_kept(repo, cli):
    path = repo({".claude/skills/a/SKILL.md": b"\n---\ndescription: caf\xe9\n---\n"}) / ".claude/skills/a/SKILL.md"
    path.chmod(0o640)
    cli(path.parent, "--fix")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"---\ndescription: caf\xe9\n---\n", 0o640)


def test_a_fix_follows_a_link_inside_the_repository_and_never_one_that_leaves_it(repo, cli, tmp_path):
    text = "\n" + markdown("description: A.")
    outside = write(tmp_path / "outside", {"SKILL.md": text})
    links = {".claude/skills/in/SKILL.md": "../../../in.md", ".claude/skills/out/SKILL.md": outside / "SKILL.md"}
    root = repo({"in.md": text, ".claude/skills/far": Link(str(outside))} | {k: Link(str(v)) for k, v in links.items()})
    cli(root, "--fix")
    assert ((root / "in.md").read_text(), (outside / "SKILL.md").read_text()) == (text[1:], text)
    assert (root / ".claude/skills/in/SKILL.md").is_symlink()


def test_only_the_files_that_were_asked_for_change(repo, cli):
    root = repo(skill(".devin", "triggers: user") | skill(".devin", "triggers: user", name="other"))
    cli(root, "--fix", ".devin/skills/other")
    assert [finding.path for finding in lint(root)] == [".devin/skills/audit/SKILL.md"]


def test_two_keys_never_get_the_same_name(repo, cli):
    root = repo({".codex/hooks.json": Json({"hooks": events("pretooluse") | events("preToolUse")})})
    cli(root, "--fix")
    assert rules(lint(root)) == ["hook-unknown-event"]


def test_a_link_that_leaves_the_checkout_is_not_followed_even_when_it_is_named(repo, cli, tmp_path):
    outside = write(tmp_path / "outside", {"SKILL.md": markdown("description: PRIVATE #1 text")})
    before, root = snapshot(outside), repo({".claude/skills/a": Link(str(outside))})
    assert "PRIVATE" not in cli(root, ".claude/skills/a/SKILL.md").out
    cli(root, "--fix", ".claude/skills/a")
    assert snapshot(outside) == before


@pytest.mark.parametrize("number", [200, 201, 450])
def test_more_values_than_a_file_reports_at_once_are_all_fixed(repo, cli, number):
    hooks = [{"type": "command", "command": f"echo {index}", "timeout": "5"} for index in range(number)]
    root = repo({".claude/settings.json": Json({"hooks": {"Stop": [{"hooks": hooks}]}})})
    code, _, err = cli(root, "--fix")
    assert (code, f"Fixed {number} findings" in err) == (0, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a", "\n---\ndescription: A\u200bB\u3000C\u2028D\x0cé🎉\n---\n".encode()),
        ("a", b"\r\n---\r\ndescription: caf\xe9\r\n---"),
        ("été à deux", b"\n---\ndescription: A\n---\n"),
        pytest.param('a"b:\tc', b"\n---\ndescription: A\n---\n", marks=posix_only("forbids these names")),
        ("a", b"\n---\ndescription: A\nmetadata: {env: {DB: hunter2}}\n---\n"),
    ],
    ids=["invisible", "crlf-latin-1", "accents", "quoted-name", "secret-nearby"],
)
def test_the_diff_is_exact_bytes_whatever_the_encoding_of_the_output(repo, cli, name, text):
    files = {f".claude/skills/{name}/SKILL.md": text}
    fixed, patched = repo(files), repo(files)
    diff = run(patched, "--diff", encoding=None, environment={"PYTHONIOENCODING": "cp1252"}).stdout
    subprocess.run(["git", "apply"], input=diff, cwd=patched, check=True)
    cli(fixed, "--fix")
    assert snapshot(patched) == snapshot(fixed)
    assert b"hunter2" not in diff


def test_a_diff_that_had_to_hide_something_says_so(repo, cli):
    _, out, err = cli(repo({".mcp.json": '{"mcpServers": {"a": {"command": "s", "args": ["hunter2"]},}}'}), "--diff")
    assert ("hunter2" in out, "hidden in .mcp.json. Use --fix" in err) == (False, True)
