"""target-removed: this change takes away something that a prompt still names."""

import json
import subprocess

import pytest

from tests.builders import Json, Link, markdown, skill
from tests.commands.test_diff import changed, commit, rows
from tests.trees import brief, git, lint, rules, run, write

__all__ = ["changed"]

CODE = "".join(f"line {number}\n" for number in range(20))
PROJECT = {
    "src/db/pool.py": CODE,
    "src/app.py": "app\n",
    "scripts/setup.sh": "setup\n",
    "package.json": Json({"scripts": {"lint": "eslint .", "test": "vitest", "build": "tsc"}}),
    "Makefile": ".PHONY: ship\nship: all ## Deploy\n\t./ship\nall:\n\tcc\n",
}
DELETED = {"src/db/pool.py": None, "scripts/setup.sh": None}
RENAMED = {"src/db/pool.py": None, "src/store/pool2.py": CODE}
NO_COMMANDS = {"package.json": Json({}), "Makefile": ".PHONY: ship\nall:\n\tcc\n"}


@pytest.fixture
def staged(changed):
    def make(prompts, change):
        root = changed(PROJECT | ({"AGENTS.md": f"{prompts}\n"} if isinstance(prompts, str) else prompts), change)
        git(root, "add", "-A")
        return root

    return make


def marked(root):
    """The text of each finding."""
    findings = lint(root)
    assert set(rules(findings)) <= {"target-removed"}
    lines = [(root / each.path).read_text("utf-8").splitlines()[each.line - 1] for each in findings]
    return [line[each.column - 1 : each.end_column - 1] for line, each in zip(lines, findings, strict=True)]


NAMED = {
    "See `src/db/pool.py`.": "src/db/pool.py",
    "See `./src/db/pool.py:12`.": "src/db/pool.py",
    "See `db/pool.py`.": "db/pool.py",
    "See `pool.py`.": "pool.py",
    "Queries are in `src/db/`.": "src/db",
    "Read `src/db/**/*.py`.": "src/db",
    "Run `bash scripts/setup.sh --fast`.": "scripts/setup.sh",
    'Run `"$ROOT"/scripts/setup.sh`.': "scripts/setup.sh",
    "```sh\n./scripts/setup.sh  # once\n```": "scripts/setup.sh",
    "1. Start:\n   ```\n   $ python src/db/pool.py\n   ```": "src/db/pool.py",
    "Run `npm run lint -- --fix`.": "lint",
    "Run `npm test`.": "test",
    "Run `pnpm --filter web lint`.": "lint",
    "```bash\ncd . && yarn build\n```": "build",
    "Run `make ship`.": "ship",
    "```\nmake -j 4 all ship V=1\n```": "ship",
}
NOT_NAMED = [
    "See src/db/pool.py in prose.",
    "See `other/db/pool.py`, `src/db/pool.pyc` and `https://example.com/src/db/pool.py`.",
    "The `db` fixture.",
    "<!-- See `src/db/pool.py`. -->",
    "See [`pool.py`](https://example.com/pool.py).",
    "```python\nopen('src/db/pool.py')\n```",
    "```\nsrc/db/pool.py    the pool\n```",
    "```sh\n# python src/db/pool.py\n├── pool.py\n```",
    "`src/db/pool.py` was removed.",
    "Do not use `src/db/pool.py`.",
    "Read `src/db/pool.py` if it exists.",
    "Create `src/db/pool.py`.\n\nThen fill `src/db/pool.py`.",
    "Create a file named `pool.py`.",
    "Run `ls src/db/*.py 2>/dev/null`.",
    "- Added a pool (`src/db/pool.py`)",
    "Name modules in snake_case, as `pool.py` is.",
    "Run `cd other && ./setup.sh`.",
    "Save the queries in `src/db/`.",
    "Each is `src/db/<name>.py`.",
    "Run `gen > src/db/pool.py`.",
    "`pool.py` is gitignored.",
    "Files such as `pool.py` and `*.sql`.",
    "Run `npm lint`, `bun test`, `npm run lint:css` and `npm run build:<name>`.",
    "Run `make all`, `make -C ship` and `cmake ship`, and make ship shape.",
]


@pytest.mark.parametrize(("line", "name"), NAMED.items())
def test_what_a_prompt_still_names_is_marked(staged, line, name):
    assert marked(staged(line, DELETED | NO_COMMANDS)) == [name]


@pytest.mark.parametrize("line", NOT_NAMED)
def test_a_look_alike_is_silent(staged, line):
    assert marked(staged(line, DELETED | NO_COMMANDS)) == []


@pytest.mark.parametrize(
    "prompt",
    [
        {"CLAUDE.md": "Résumé.\r\n\r\nSee `src/app.py`.\r\n"},
        {"src/AGENTS.md": "See `app.py`.\n"},
        {".cursor/rules/app.mdc": markdown("alwaysApply: true", "See `src/app.py`.")},
        {"AGENTS.md": "See `src/app.py`.\n", "CLAUDE.md": Link("AGENTS.md")},
        skill(".claude", body="See `src/app.py`."),
        {".claude/agents/a.md": markdown("name: a\ndescription: A.", "See `src/app.py`.")},
        {".codex/agents/a.toml": 'name = "a"\ndescription = "A."\ndeveloper_instructions = "See `src/app.py`."\n'},
    ],
)
def test_every_kind_of_prompt_gets_one_finding(staged, prompt):
    assert [name.removeprefix("src/") for name in marked(staged(prompt, {"src/app.py": None}))] == ["app.py"]


def test_it_speaks_only_while_this_change_removes_the_target(changed, cli):
    root = changed(PROJECT | {"AGENTS.md": "Intro.\nSee `src/db/` and `gone.py`.\n"}, {})
    assert lint(root) == []
    write(root, DELETED)
    assert brief(lint(root)) == ["AGENTS.md:2:6 target-removed"]
    assert cli(root, "--tracked").code == 0
    git(root, "add", "-A")
    assert 'this change removes the folder "src/db/"' in " ".join(cli(root, "--tracked").out.split())
    commit(root)
    assert lint(root) == []


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({"AGENTS.md": "See `src/app.py`.\n"}, {".gitignore": "app.py\n", "src/app.py": None}),
        ({"AGENTS.md": "See `app.py`.\n", "lib/app.py": ""}, {"src/app.py": None}),
        ({"AGENTS.md": "See `app.py`.\n"}, {"src/app.py": None, "lib/app.py": "app\n"}),
        ({"AGENTS.md": "Export from `index.ts`.\n", "src/index.ts": ""}, {"src/index.ts": None}),
        ({"AGENTS.md": "Mind `go.mod`.\n", "qa/go.mod": ""}, {"qa/go.mod": None}),
        ({"AGENTS.md": "See `lib/a.py`.\n", "fixtures/lib/a.py": ""}, {"fixtures/lib/a.py": None}),
        ({"AGENTS.md": "Use `docs/tmp/`.\n", "docs/tmp/a.md": ""}, {"docs/tmp/a.md": None}),
        ({"AGENTS.md": "In web, see `src/app.py`.\n"}, {"src/app.py": None, "web/src/app.py": "app\n"}),
        ({"AGENTS.md": "See `src/app.py`.\n"}, {"src/app.py": None, "AGENTS.md": "`src/app.py` gibt es nicht mehr.\n"}),
        ({"archive/web/AGENTS.md": "See `src/app.py`.\n"}, {"src/app.py": None}),
        ({"AGENTS.md": "Run `pnpm lint`.\n", "web/package.json": Json({"scripts": {"lint": "x"}})}, NO_COMMANDS),
        (
            {"AGENTS.md": "Run `npm start`.\n", "a1/package.json": '{"scripts": {"start": "x"}}'},
            {"a1/package.json": None},
        ),
        ({"AGENTS.md": "Run `npm run lint`.\n"}, {"package.json": "<<<<<<< HEAD\n"}),
        ({"AGENTS.md": "Run `make ship`.\n"}, NO_COMMANDS | {"ops.mk": "ship:\n\t./ship\n"}),
        ({"AGENTS.md": "Run `make ship`.\n"}, {"Makefile": "sh%:\n\t./$@\n"}),
        (skill(".claude", body="Read `tasks.md`.") | {"changes/a/tasks.md": ""}, {"changes/a/tasks.md": None}),
        (skill(".claude", body="Look for `scripts/`."), DELETED),
        ({"AGENTS.md": "See `a.md`.\n", "plans/a.md": CODE}, {"plans/a.md": None, "plans/archive/a.md": CODE}),
        ({"AGENTS.md": "See `rules/a.md`.\n", "archive/rules/a.md": ""}, {"archive/rules/a.md": None}),
        ({"AGENTS.md": "Use `Logs/runs/`.\n", "Logs/runs/1.md": ""}, {"Logs/runs/1.md": None}),
        ({"AGENTS.md": "Call `GET /api/users`.\n", "app/api/users/route.ts": ""}, {"app/api/users/route.ts": None}),
        ({"audit/SKILL.md": markdown("name: audit\ndescription: A.", "Read `src/app.py`.")}, {"src/app.py": None}),
        (skill("pack", body="Read `src/app.py`."), {"src/app.py": None}),
        (skill("pack", body="Run `npm run lint`."), NO_COMMANDS),
    ],
)
def test_a_removal_that_loses_nothing_is_silent(staged, before, change):
    assert marked(staged(before, change)) == []


def test_a_file_that_only_becomes_ignored_is_silent(changed, cli):
    root = changed(PROJECT | {"AGENTS.md": "See `src/app.py`.\n"}, {})
    git(root, "rm", "-q", "--cached", "src/app.py")
    assert "target-removed" in cli(root, "--tracked").out
    git(write(root, {".gitignore": "/src/app.py\n"}), "add", ".gitignore")
    assert cli(root, "--tracked").code == cli(root).code == 0


def test_a_folder_that_becomes_a_link_is_silent(staged):
    root = staged("See `src/db/` and `src/db/pool.py`.", {"src/db/pool.py": None, "db/pool.py": CODE})
    (root / "src/db").rmdir()
    git(write(root, {"src/db": Link("../db")}), "add", "-A")
    assert marked(root) == []


@pytest.mark.parametrize(
    ("prompt", "rule"),
    [
        ({"AGENTS.md": "See [`src/app.py`](src/app.py).\n\nOr `src/app.py`.\n"}, "instruction-link-missing"),
        ({"CLAUDE.md": "@src/app.py\n\nSee `src/app.py`.\n"}, "import-not-loaded"),
        (skill(".claude", body="Read `references/a.md`."), "skill-link-missing"),
    ],
)
def test_what_another_rule_reports_is_not_repeated(staged, prompt, rule):
    gone = ("src/app.py", ".claude/skills/audit/references/a.md")
    assert rules(lint(staged(prompt | dict.fromkeys(gone, "text\n"), dict.fromkeys(gone)))) == [rule]


@pytest.mark.parametrize(
    ("line", "change", "fixed"),
    [
        ("See `./src/db/pool.py:3`.", RENAMED, "See `./src/store/pool2.py:3`."),
        ("Read `src/db/pool.py` if it exists.", RENAMED, "Read `src/store/pool2.py` if it exists."),
        ("See `db/pool.py`.", RENAMED, "See `store/pool2.py`."),
        ("See `pool.py`.", RENAMED, "See `src/store/pool2.py`."),
        ("See `src/db/`.", {"src/db/pool.py": None, "lib/sql/pool.py": CODE}, "See `lib/sql/`."),
        ("Run `npm run lint`.", {"package.json": Json({"scripts": {"check": "eslint ."}})}, "Run `npm run check`."),
        ("Run `make ship`.", {"Makefile": "deploy: all\n\t./ship\n"}, "Run `make deploy`."),
    ],
)
def test_a_rename_is_an_unsafe_fix(staged, cli, line, change, fixed):
    root = staged(line, change)
    assert cli(root, "--tracked", "--fix").code == 1
    assert cli(root, "--tracked", "--fix", "--unsafe-fixes").code == 0
    assert (root / "AGENTS.md").read_text() == f"{fixed}\n"


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("Run `npm test`.", {"package.json": Json({"scripts": {"check": "vitest"}})}),
        ("See `src/db/pool.py`.", {"src/db/pool.py": None, "src/db/a pool.py": CODE}),
        ("See `src/db/pool.py`.", {"src/db/pool.py": None, "archive/src/db/pool.py": CODE}),
        ("See `src/db/pool.py`.", {"src/db/pool.py": None, ".legacy/pool.py": CODE}),
        ("See `src/db/pool.py`.", {"src/db/pool.py": None, "src/db/pool/reading.py": CODE}),
    ],
)
def test_a_new_name_that_would_not_work_there_is_only_told(staged, cli, line, change):
    root = staged(line, change)
    assert "this change renames" in cli(root, "--fix", "--unsafe-fixes").out
    assert (root / "AGENTS.md").read_text() == f"{line}\n"


def test_a_folder_that_is_emptied_into_another_is_not_renamed(staged):
    (finding,) = lint(staged("See `src/db/`.", {"src/db/pool.py": None, "scripts/pool.py": CODE}))
    assert finding.message.startswith('this change removes the folder "src/db/"')


def test_a_published_skill_is_checked_for_its_own_files(staged):
    script = "pack/skills/audit/bin/check.py"
    root = staged(skill("pack", body="Run `python bin/check.py`.") | {script: CODE}, {script: None})
    assert marked(root) == ["bin/check.py"]


def test_fixing_one_name_does_not_hide_the_next(staged, cli):
    root = staged("See `src/db/pool.py` and `src/app.py`.", RENAMED | {"src/app.py": None})
    cli(root, "--fix", "--unsafe-fixes")
    assert marked(root) == ["src/app.py"]


def test_diff_has_a_row_that_passes_the_gate(staged, cli):
    root = staged({"CLAUDE.md": "Intro.\nSee `src/db/pool.py`.\nRun `make ship`.\n"}, RENAMED | NO_COMMANDS)
    commit(root)
    commit(root)
    expected = ["changed reference src/db/pool.py", "changed reference ship"]
    assert rows(cli, root, "HEAD~2", "--host", "claude") == expected
    assert rows(cli, root, "HEAD~2", "HEAD", "--host", "claude") == expected
    assert rows(cli, root, "HEAD~1") == []
    row = json.loads(cli(root, "diff", "HEAD~2", "--format", "json").out)["changes"][0]
    assert (row["after"], row["place"]) == ("src/store/pool2.py", {"path": "CLAUDE.md", "line": 2})
    outcome = cli(root, "diff", "HEAD~2", "--fail-on", "wider")
    assert outcome.code == 0
    assert "ship: this make target is removed, but is still named" in outcome.out


@pytest.mark.parametrize("flags", [[], ["--tracked"]])
@pytest.mark.parametrize(("prompt", "most"), [({"AGENTS.md": "See `src/app.py`. Run `make ship`.\n"}, 1), ({}, 0)])
def test_an_ordinary_change_costs_one_git_process_at_most(staged, cli, monkeypatch, flags, prompt, most):
    root = staged(prompt | {".claude/settings.json": Json({})}, {"src/app.py": "edited\n"})
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda words, **options: started.append(words) or start(words, **options))
    assert cli(root, *flags).code == 0
    assert len([words for words in started if "ls-files" not in words]) == most


def test_an_ordinary_change_imports_nothing_for_it(staged):
    root = staged("See `src/app.py`. Run `make ship`.", {"src/app.py": "edited\n"})
    imported = run(root, "--tracked", environment={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "repository.checkout" in imported
    assert not any(name in imported for name in ("removals", "removed_targets", "command_files"))


@pytest.mark.parametrize("named", ["src/db/pool.py", "src/db/"])
def test_a_file_whose_contents_the_clone_lacks_was_not_removed(changed, named):
    root = changed(PROJECT | {"AGENTS.md": f"See `{named}`.\n"}, {"src/db/pool.py": None})
    git(root, "reset", "-q")
    assert rules(lint(root)) == ["target-removed"]
    blob = subprocess.check_output(["git", "rev-parse", "HEAD:src/db/pool.py"], cwd=root, text=True).strip()
    stored = root / ".git/objects" / blob[:2] / blob[2:]
    stored.chmod(0o600)
    stored.unlink()
    assert lint(root) == []
