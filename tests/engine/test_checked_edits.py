"""An edit is offered, and written, only after the models have loaded its result."""

import contextlib
import json
import random
import re
import signal
import subprocess

import pytest

from engram_lint.analysis.holdings import holdings_of
from engram_lint.commands import fixes
from engram_lint.engine import fixer
from engram_lint.engine.project import Options, projects_for
from engram_lint.errors import CannotLintError
from engram_lint.repository import Source
from engram_lint.syntax.additions import added_to
from engram_lint.syntax.document import Addition

from ..advised_edits import ADVISED, claude, expecting
from ..decisions import Model
from ..mutations import TREES, mutated
from ..trees import COMMAND, PROJECT, checkout, lint, posix_only, snapshot

BLANK_FIRST = "\n---\ndescription: A.\n---\nA.\n"
SKILL, AGENT = ".claude/skills/a/SKILL.md", ".claude/agents/rev.md"


@pytest.mark.parametrize("name", ADVISED)
def test_an_edit_does_its_job_and_no_more_or_is_not_made(repo, cli, name):
    host, files, verdicts, refusal = ADVISED[name]
    root = repo(files)
    before = snapshot(root)
    code, out, _ = cli(root, "--fix", "--unsafe-fixes")
    assert (code, snapshot(root) == before) == ((1, True) if refusal else (0, False))
    assert refusal in out
    model = Model(root, host)
    assert {call: model.verdict(*call) for call in verdicts} == verdicts


QUESTIONS = [("run", "git commit -m 'a b'"), ("run", "make"), ("read", "keys/a.pem"), ("write", "app/[id]/a.py")]
IN_USE = {"claude": claude(), "devin": {".devin/config.json": "{}"}, "gemini": {".gemini/settings.json": "{}"}}
IN_USE |= {"codex": {".codex/config.toml": ""}}


@pytest.mark.parametrize("wanted", ["denied", "asks", "allowed"])
@pytest.mark.parametrize(("action", "target"), QUESTIONS)
@pytest.mark.parametrize("host", IN_USE)
def test_the_rules_that_are_written_give_the_wanted_answer(repo, cli, host, action, target, wanted):
    root = repo(expecting(host, action, target, wanted, IN_USE[host], {}).files)
    code, out, _ = cli(root, "--fix", "--unsafe-fixes")
    beyond_its_rules = {
        ("codex", "keys/a.pem", "asks"),
        ("codex", "app/[id]/a.py", "denied"),
        ("codex", "app/[id]/a.py", "asks"),
        ("devin", "app/[id]/a.py", "denied"),
        ("devin", "git commit -m 'a b'", "allowed"),
        ("devin", "git commit -m 'a b'", "denied"),
    }
    if code:
        assert (host, target, wanted) in beyond_its_rules, out
    else:
        assert Model(root, host).verdict(action, target) in {wanted, "denied" if wanted == "asks" else wanted}


@pytest.mark.parametrize("between", ["", "  and more: words\n"])
def test_an_indented_key_is_never_quoted_into_a_value(repo, cli, between):
    root = repo(
        {AGENT: f"---\nname: rev\ndescription: Reviews\n{between}  disallowedTools: Write, Edit, Bash\n---\nA.\n"}
    )
    before = snapshot(root)
    assert (cli(root, "--fix").code, snapshot(root)) == (1, before)
    if cli(root, "--fix", "--unsafe-fixes").code == 0:
        assert Model(root, "claude", actor="rev").verdict("write", "a.py") == "denied"
    else:
        assert snapshot(root) == before


def test_prose_that_only_looks_like_keys_is_quoted(repo, cli):
    root = repo({AGENT: "---\nname: rev\ndescription: Reviews\n  Context: a review\n  user: look\n---\nA.\n"})
    assert cli(root, "--fix", "--unsafe-fixes").code == 0


def test_a_subagent_is_not_woken_without_the_restriction_that_it_names(repo, cli):
    root = repo({AGENT: "\n---\nname: rev\ndescription: Reviews\nallowed-tools: Read\n---\nA.\n"})
    before = snapshot(root)
    assert "That alone would not do" in cli(root, "--fix").out
    assert snapshot(root) == before


def test_a_fix_that_gives_the_agent_more_says_so(repo):
    widening, narrowing = lint(repo(claude(allow=["Bash(npm test :*)"], deny=["Bash(git push :*)"])))
    assert widening.message.endswith("The agent may then do more")
    assert "do more" not in narrowing.message


def test_a_harmful_fix_does_not_hold_back_the_others_in_its_file(repo, cli):
    hooks = {
        "preToolUse": [{"hooks": [{"command": "true"}]}],
        "stop": [{"hooks": [{"type": "command", "command": "true"}]}],
    }
    root = repo({".claude/settings.json": json.dumps({"hooks": hooks})})
    assert "1 fixable with --fix." in cli(root).err
    assert "Fixed 1 finding" in cli(root, "--fix").err
    assert list(json.loads((root / ".claude/settings.json").read_text())["hooks"]) == ["preToolUse", "Stop"]


def test_a_file_that_is_saved_meanwhile_is_left_alone(repo, cli, monkeypatch):
    root, planned = repo({SKILL: BLANK_FIRST, ".claude/skills/b/SKILL.md": BLANK_FIRST}), fixer.fix

    def fix_then_save(*arguments, **options):
        fixed = planned(*arguments, **options)
        (root / SKILL).write_bytes(f"{BLANK_FIRST}More.\n".encode())
        return fixed

    monkeypatch.setattr(fixes.fixer, "fix", fix_then_save)
    code, out, err = cli(root, "--fix")
    assert (code, (root / SKILL).read_text()) == (1, f"{BLANK_FIRST}More.\n")
    assert f"Left {SKILL} alone: it changed" in err and "Fixed 1 finding in 1 file" in err and SKILL in out


def test_a_read_only_file_is_neither_fixed_nor_counted(repo, cli):
    root = repo({SKILL: BLANK_FIRST})
    (root / SKILL).chmod(0o444)
    code, _, err = cli(root, "--fix")
    assert (code, (root / SKILL).read_text()) == (1, BLANK_FIRST)
    assert "it is read-only" in err and "fixable" not in err


@posix_only("has no such signal")
def test_an_interrupted_fix_leaves_nothing_behind(repo):
    root = repo({SKILL: BLANK_FIRST})
    before = snapshot(root)
    ending = f"import os; os.fsync = lambda _: os.kill(os.getpid(), {signal.SIGTERM:d})"
    script = f"import sys; sys.path.insert(0, {str(PROJECT)!r}); {ending}; import engram_lint.__main__"
    assert subprocess.run([COMMAND[0], "-c", script, "--fix"], cwd=root, check=False).returncode == 130
    assert (snapshot(root), [path.name for path in (root / SKILL).parent.iterdir()]) == (before, ["SKILL.md"])


@pytest.mark.parametrize(
    ("name", "before", "keys", "change", "after"),
    [
        ("a.json", "", "p.deny", ("a",), '{\n  "p": {\n    "deny": [\n      "a"\n    ]\n  }\n}\n'),
        ("a.json", '{"p": {"deny": ["a"]}}', "p.deny", ("a", "é"), '{"p": {"deny": ["a", "é"]}}'),
        ("a.json", '{\n\t"x": 1 // why\n}', "y", True, '{\n\t"x": 1,\n\t"y": true // why\n}'),
        ("a.json", '{\r\n  "p": []\r\n}\r\n', "p", ("a",), '{\r\n  "p": [\r\n    "a"\r\n  ]\r\n}\r\n'),
        ("a.toml", "[t]\nx = 1\n", "top", "a", 'top = "a"\n[t]\nx = 1\n'),
        ("a.toml", 'top = "a" # why\n', "top", "b", 'top = "b" # why\n'),
        ("a.toml", "[t]\nx = 1 # why\n\n[u]\n", "t.y", 2, "[t]\nx = 1 # why\ny = 2\n\n[u]\n"),
        ("a.toml", "t = {x = 1}\n", "t.y", 2, "t = {y = 2, x = 1}\n"),
        ("a.toml", "x = 1", "t.:u.y", 2, 'x = 1\n\n[t.":u"]\ny = 2\n'),
        ("a.toml", "", "rule", ({"p": "a\\.b"},), "[[rule]]\np = 'a\\.b'\n"),
        ("a.rules", "# why", "", ("rule()",), "# why\nrule()\n"),
    ],
)
def test_an_addition_keeps_the_text_around_it(name, before, keys, change, after):
    path = tuple(filter(None, keys.split(".")))
    addition = Addition(name, path, items=change) if isinstance(change, tuple) else Addition(name, path, change)
    assert added_to(Source(name, name, before.encode(), len(before)), [addition]).decode() == after


CALLS = [("run", "git push"), ("run", "rm -rf src"), ("run", "npm test"), ("write", "a.py"), ("read", ".env")]
OPENNESS = {"denied": 0, "asks": 1, "unknown": 1.5, "allowed": 2}


def state_of(root):
    """By other means than the fixer's own: how much of each kind loads, and the answers to some calls."""
    (project,) = projects_for([root], Options())
    loaded, answers = {}, {}
    for setup in project.load(programs_only=True).setups:
        for holding in holdings_of(setup).values():
            kind = "hook" if holding.key.event else holding.key.kind
            if kind in ("hook", "server", "skill", "subagent") or (holding.rule and holding.rule.verdict != "allow"):
                loaded[setup.host.id, kind] = loaded.get((setup.host.id, kind), 0) + 1
        if setup.in_use and not setup.fatal_faults() and not setup.unloaded:
            model = Model(root, setup.host.id)
            answers |= {(setup.host.id, call): OPENNESS[model.verdict(*call)] for call in CALLS}
    return loaded, answers


@pytest.mark.parametrize("part", range(4))
def test_no_fix_loses_a_restriction_stops_a_load_or_gives_more_in_silence(tmp_path, cli, part):
    chance, fixed = random.Random(part), 0
    for number, tree in list(enumerate(TREES))[part::4]:
        root = checkout(tmp_path.resolve() / str(number), tree)
        files = {name: data for name, (data, _) in snapshot(root).items() if len(data) < 5000}
        if files and chance.random() < 0.5:
            name = chance.choice(sorted(files))
            (root / name).write_bytes(mutated(chance, files[name]))
        _, said, summary = cli(root)
        promised = sum(map(int, re.findall(r"(\d+) fixable", summary)))
        if not promised:
            continue
        with contextlib.suppress(CannotLintError):
            loaded, answers = state_of(root)
            assert f"Fixed {promised} finding" in cli(root, "--fix", "--unsafe-fixes").err, root
            loaded_after, answers_after = state_of(root)
            assert [key for key, count in loaded.items() if loaded_after.get(key, 0) < count] == [], root
            opened = [key for key, openness in answers.items() if answers_after.get(key, openness) >= openness + 1]
            assert not opened or "may then do more" in said, (root, opened)
            fixed += 1
    assert fixed >= 20


def test_among_many_published_skills_the_count_is_what_is_fixed(repo, cli):
    text = "---\nname: s{0}\ndescription: Ships.\n---\nGo.\n"
    files = {f"skills/s{number}/SKILL.md": text.format(number) for number in range(60)}
    root = repo(files | {"skills/s0/SKILL.md": "\n" + text.format(0), ".claude/settings.json": '{"model": "opus",}'})
    assert "2 fixable with --fix." in cli(root, "--host", "claude").err
    assert "Fixed 2 findings" in cli(root, "--fix", "--host", "claude").err
