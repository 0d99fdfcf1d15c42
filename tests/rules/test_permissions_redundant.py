"""permission-redundant: one note for a file's many covered allow rules."""

import pytest

from tests.builders import Json, gemini
from tests.builders.claude import settings
from tests.trees import lint

TASKS = ["build", "clean", "docs", "lint", "test"]
MAKE = [f"Bash(make {task})" for task in TASKS]


def notes(repo, files):
    return [found for found in lint(repo(files), notes=True) if found.rule == "permission-redundant"]


def allowing(*rules, **more):
    return settings(permissions={"allow": list(rules)} | more)


def local(*rules):
    return {".claude/settings.local.json": Json({"permissions": {"allow": list(rules)}})}


def devin(**lists):
    return {".devin/config.json": Json({"permissions": lists})}


def codex(*patterns):
    return {".codex/rules/a.rules": "".join(f'prefix_rule({pattern!r}, "allow")\n' for pattern in patterns)}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (allowing(*MAKE, "Bash(make *)", "Bash(ls)"), '5 allow rules are covered already, 5 by "Bash(make *)"'),
        (allowing(*MAKE, "Bash(make test *)", "Bash(make:*)", "Bash(make *)"), '7 by "Bash(make:*)"'),
        (allowing(*["Bash(make)"] * 6), '5 by "Bash(make)"'),
        (allowing("Bash(make *)") | local(*MAKE), "5 allow rules"),
        (allowing("Edit(src/**)", "mcp__db", *(f"Edit(src/{task}/**)" for task in TASKS), "mcp__db__query"), "6 allow"),
        (allowing("Bash(npm run *)", *(f"Bash(npm run {task})" for task in TASKS)), "except in auto mode"),
        (allowing("Bash(git *)", *(f"Bash(git show {number})" for number in range(3000))), "3,000 allow rules"),
        (devin(allow=["Exec(make)", *(f"Exec(make {task})" for task in TASKS)]), "5 allow rules"),
        (codex(["make"], *(["make", [task, f"re{task}"]] for task in TASKS)), "5 allow rules"),
        (
            gemini.settings(
                tools={"allowed": [f"run_shell_command(make {task})".replace(" )", ")") for task in ("", *TASKS)]}
            ),
            "5 allow",
        ),
    ],
)
def test_a_file_gets_one_note(repo, files, said):
    (note,) = notes(repo, files)
    assert note.severity == "note"
    assert said in note.message


@pytest.mark.parametrize(
    "files",
    [
        allowing("Bash(make *)", *MAKE[:4]),
        allowing("Bash(make)", "Bash(mak *)", *MAKE),
        allowing(*MAKE) | local("Bash(make *)"),
        allowing(*MAKE, ask=["Bash(make *)"]),
        allowing("Bash(make *)", *(f"Bash(make {task} && ./run)" for task in TASKS)),
        allowing("Bash(find *)", *(f"Bash(find {task} -delete)" for task in TASKS)),
        allowing("Bash(make *)") | {f"app/{path}": text for path, text in allowing(*MAKE).items()},
        # There the narrower allow is what beats the ask.
        devin(allow=["Exec(git)", *(f"Exec(git tag {task})" for task in TASKS)], ask=["Exec(git tag)"]),
        codex(["make"], *([["make", "just"], task] for task in TASKS)),
    ],
)
def test_rules_that_are_few_or_still_needed_get_none(repo, files):
    assert notes(repo, files) == []
