"""Shared code learns of a host from its facts and records, and never spells its name."""

import ast
import re
from pathlib import Path

import engram_lint
from engram_lint.hosts import programs
from engram_lint.loading import vocabulary

PACKAGE = Path(engram_lint.__file__).parent
NAMES = re.compile("|".join(host.id for host in programs()), re.IGNORECASE)
MAY_NAME_HOSTS = (
    "hosts/",
    # Words that authors carry from one host to another belong to none of them.
    "loading/vocabulary.py",
    "analysis/claims/subjects.py",
    # Engram has its own list of the programs that it writes for.
    "analysis/engram.py",
    "rules/engram.py",
)


def literals_in(code: str) -> list[tuple[int, str]]:
    """The strings that name a host, apart from docstrings and the documentation of rules."""
    nodes = list(ast.walk(ast.parse(code)))
    documentation = [node.value for node in nodes if isinstance(node, ast.Expr)]
    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "subject.recorded":
            documentation += node.args
    constants = [node for node in nodes if isinstance(node, ast.Constant) and node not in documentation]
    return [(node.lineno, str(node.value)) for node in constants if NAMES.search(str(node.value))]


def test_shared_code_names_no_host():
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    found = [
        f"{name}:{line}: {text}"
        for name, path in files.items()
        if not name.startswith(MAY_NAME_HOSTS)
        for line, text in literals_in(path.read_text(encoding="utf-8"))
    ]
    assert found == []


def test_a_literal_is_found_in_any_form():
    code = '"""Codex."""\nA = ".claude"\nB = f"{A}/GEMINI.md"\nC = b"CURSOR_PROJECT_DIR"\n'
    assert sorted(line for line, _ in literals_in(code)) == [2, 3, 4]


def test_the_vocabulary_has_each_hosts_instruction_file():
    names = {name for host in programs() for name in host.own.instruction_files if re.fullmatch(r"\w+\.md", name)}
    assert names <= set(vocabulary.INSTRUCTION_FILES)
