"""Our account of which $N Claude Code replaces, and of which paths load a rule, against the program's."""

import re

from tests.builders import markdown, skill
from tests.trees import lint

from . import claude

LINES = r"""
$1 per seat
'$1' $1a
a$1
$1_x $1k $01 $10
$1.50 or $2,000
$1,5
US$1 and R$1
ABC$1
\$1 ${1} $(1) $@
awk '{print $2, $1}'
gawk -F ':' '{ print $1 }'
awk '{print $1;}'
awk '{print $1, $NF}'
awk -v a=b '{print $1}'
awk "{print $1}"
awk 'NR>1 {print $1}'
""".strip().splitlines()

PATTERNS = r"""
src/**
/src/**
*.ts
src/**/*.{js, ts}
./lib/**, src/**
./src/**
../src/**
src/[id]/**
src/[[]id]/**
.ts
lib/** src/**
src/**/*.@(ts|js)
src\**
src/\*\*
!lib/**
""".strip().splitlines()


def test_a_line_is_reported_exactly_if_an_argument_lands_in_it(repo):
    body = "\n\n".join(f"LINE {line}" for line in LINES)
    sent = claude.run(repo(skill(".claude", body=body)), "/audit WORD WORD WORD").sent
    received = re.findall(r"LINE (.*)", sent)[: len(LINES)]
    replaced = [line for line, result in zip(LINES, received, strict=True) if "WORD" in result]

    files = {}
    for number, line in enumerate(LINES):
        files |= skill(".claude", 'argument-hint: "<text>"', line, name=f"line{number}")
    paths = {finding.path for finding in lint(repo(files), notes=True) if finding.rule.startswith("argument-")}
    assert [line for number, line in enumerate(LINES) if f".claude/skills/line{number}/SKILL.md" in paths] == replaced


def test_a_rule_is_said_never_to_load_exactly_if_it_does_not(repo):
    files = {"src/[id]/page.ts": "export {};\n"}
    for number, pattern in enumerate(PATTERNS):
        files[f".claude/rules/{number}.md"] = markdown(f"paths: '{pattern}'", f"RULE {number}.")
    tree = repo(files)
    sent = claude.run(tree, calls=[("Read", {"file_path": str(tree / "src/[id]/page.ts")})]).sent
    lost = [pattern for number, pattern in enumerate(PATTERNS) if f"RULE {number}." not in sent]

    paths = {finding.path for finding in lint(tree) if "never loads the rule" in finding.message}
    assert [pattern for number, pattern in enumerate(PATTERNS) if f".claude/rules/{number}.md" in paths] == lost
