"""The product as users get it: from a wheel, through pre-commit from git, and through the GitHub Action's steps."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from tests.builders import Script, skill, subagent
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_config, codex_hook
from tests.starter_policy import LOOSENINGS, roll_out
from tests.trees import PROJECT, checkout, git, posix_only, write

pytestmark = posix_only("lays out virtual environments and pip's folders differently")


def call(*command, cwd=None, **environment):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | environment
    return subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True, check=False)


@pytest.fixture
def published(tmp_path, scratch_home, real_home):
    """A git repository of the project as it is now. pip keeps its own settings and cache."""
    for name in (".pip", ".config/pip", ".cache/pip"):
        (scratch_home / name).parent.mkdir(exist_ok=True)
        if (real_home / name).exists():
            (scratch_home / name).symlink_to(real_home / name)
    copy = tmp_path / "engram-lint"
    for folder in ("engram_lint", "schemas"):
        shutil.copytree(PROJECT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / file, copy)
    git(checkout(copy, {}), "add", ".")
    git(copy, "commit", "-m", "Publish")
    return copy


def test_the_action_installs_a_wheel_that_runs_with_its_schemas(published, repo, tmp_path):
    inputs_check, _, install, lint, diff = YAML(typ="safe").load(PROJECT / "action.yml")["runs"]["steps"]
    assert call("bash", "-ec", inputs_check["run"], cwd=tmp_path).returncode == 2
    temp, root = write(tmp_path / "runner", {}), repo(codex_hook(timeout=2.5))
    done = call("bash", "-ec", install["run"], cwd=temp, PYTHON=sys.executable, GITHUB_ACTION_PATH=str(published))
    assert done.returncode == 0, done.stderr
    shutil.rmtree(published)

    done = call("bash", "-ec", lint["run"], cwd=root, RUNNER_TEMP=str(temp), ARGS=". --fail-on error")
    assert (done.returncode, done.stdout[:36]) == (1, "::error file=.codex/hooks.json,line=")

    # The pull-request recipe, with the inputs that the page gives.
    recipe = re.search(r"(?s)```yaml\n(.*?)```", (PROJECT / "docs/pull-requests.md").read_text("utf-8"))[1]
    workflow = YAML(typ="safe").load(recipe)
    inputs = workflow["jobs"]["agents"]["steps"][-1]["with"]
    assert workflow["permissions"] == {"contents": "read"}
    git(root, "commit", "--allow-empty", "-m", "Start")
    git(root, "update-ref", "refs/remotes/origin/main", "HEAD")
    write(root, codex_config('sandbox_mode = "danger-full-access"'))
    variables = {
        "BASE": inputs["diff-base"].replace("${{ github.base_ref }}", "main"),
        "FAIL_ON": re.search(r"&& '(\w+)'", inputs["diff-fail-on"])[1],
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
    }
    done = call("bash", "-ec", diff["run"], cwd=root, RUNNER_TEMP=str(temp), **variables)
    assert done.returncode == 1, done.stderr
    assert "| Codex | **wider** | sandbox |" in (tmp_path / "summary.md").read_text("utf-8")

    done = call(temp / "engram-lint/bin/python", "-m", "engram_lint", "lsp", cwd=root)
    assert (done.returncode, "engram-lint[lsp]" in done.stderr) == (2, True)


def test_the_hooks_judge_what_is_being_committed(published, repo, cli, tmp_path):
    def configured(hook):
        revision = git(published, "rev-parse", "HEAD").stdout.strip()
        return {
            ".pre-commit-config.yaml": f"repos:\n- repo: {published}\n  rev: {revision}\n  hooks:\n  - id: {hook}\n"
        }

    def commit(*arguments):
        done = git(root, "commit", "-m", "Change", *arguments, check=False)
        return done.returncode, done.stdout + done.stderr

    files = (
        skill(".devin", "agent: reviewer") | subagent(".devin") | configured("engram-lint") | {".gitignore": "local/\n"}
    )
    root = repo(files | claude_hook(command='"$CLAUDE_PROJECT_DIR"/guard.sh') | {"guard.sh": Script()})
    assert call(sys.executable, "-m", "pre_commit", "install", cwd=root).returncode == 0
    git(root, "add", ".")
    write(root, skill(".devin", "agent: nobody", name="untracked") | skill(".devin", "agent: nobody", name="local"))
    code, output = commit()
    assert code == 0, output

    for deleted, rule in ((".devin/agents/reviewer.md", "unknown-agent-profile"), ("guard.sh", "hook-script-missing")):
        for how in (["rm"], ["rm", "--cached"]):
            git(root, *how, deleted)
            code, output = commit()
            assert (code, rule in output) == (1, True), output
            git(root, "checkout", "HEAD", "--", ".")

    write(root, skill(".devin", "agent: nobody") | {"notes.txt": ""})
    git(root, "add", "notes.txt")
    assert commit()[0] == 0, "a fault that is not staged blocks nothing"
    assert commit("--all")[0] == 1

    write(root, skill(".devin", "triggers: user") | configured("engram-lint-fix"))
    assert commit("--all")[0] == 1
    assert 'triggers: ["user"]' in (root / ".devin/skills/audit/SKILL.md").read_text()
    assert commit("--all")[0] == 0

    # The starter policy comes here, since another test would have to install the hooks again.
    root = roll_out(checkout(tmp_path / "policy", configured("engram-lint-guards")), cli)
    assert call(sys.executable, "-m", "pre_commit", "install", cwd=root).returncode == 0
    git(root, "add", ".")
    code, output = commit()
    assert code == 0, output
    for name, loosen in LOOSENINGS.items():
        loosen(root)
        git(root, "add", ".")
        code, output = commit()
        assert (code, "expectation-not-met" in output) == (1, True), f"{name}: {output}"
        git(root, "reset", "--hard")
