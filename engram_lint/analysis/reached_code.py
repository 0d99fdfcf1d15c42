"""Follows a command into the repository: the files that it runs, and those that they bring in or read."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engram_lint.model import Setup
from engram_lint.repository import Kind, Source, is_within
from engram_lint.repository.file_kinds import interpreters_of, is_code, is_prose
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.text import lazy

_MOST_FILES = 300
_VARIABLE = lazy.pattern(r"""(?:\$\{[^}\n]{0,80}\}|\$\w+|%\w+%|\$\((?:[^()\n]|\([^()\n]{0,80}\)){0,120}\)(?="?/))"?""")
_STARTER = r"(?:^[ \t]*\.|[;&|] \.|\b(?:source|exec|(?:ba|z)?sh|node|bun|tsx|python[\d.]*|ruby|perl|php|run|-File))"
# A path. Before it may stand a word that runs or imports it, or an option that names the folder of a program.
_NAME = lazy.pattern(
    rf"""(?:(?P<runs>{_STARTER}(?: +-[\w-]+)* +|\b(?:require|import) ?\(|\b(?:from|import) (?=["']))"""
    r"""|(?P<project>--(?:directory|project|prefix|manifest-path)[ =])"""
    r"""|(?P<reads>\b(?:open|readFileSync)\(|-[a-z]*f |< ?))?"""
    r"""(?:(?P<quote>["'])(?P<spaced>\0?[\w./@+-]+(?: [\w./@+-]+){1,4}\.\w+)(?P=quote)"""
    r"""|["']?(?P<name>\0?[\w./@+-]+|\0))"""
)
_ONLY_TALKS = lazy.pattern(r"\s*(?:#|//|\* |/\*|(?:echo|printf) (?!.*(?:[|;`]|&&|\$\()))")
_TESTS_FOR_A_FILE = lazy.pattern(r"(?:\[|\btest|!) -[efdsr] \S+")
_PYTHON_IMPORT = lazy.pattern(r"(?m)^[ \t]*(?:from (\.*)([\w.]*) )?import +(\([^)]{0,2000}\)|[^\n#;]+)")
_PYTHON_MODULE = lazy.pattern(r"\s-m +([\w.]+)")
_PACKAGE_SCRIPT = lazy.pattern(r"\b(?:npm|pnpm|yarn|bun)(?: +-\S+)*(?: +run(?:-script)?)?(?: +-\S+)* +([\w:.-]+)")
_TASK_RUNNER = lazy.pattern(r"(?m)(?:^|[;&|(]|\bif|\bexec|!)[ \t]*(make|just)\b(?= +[\w-]+ *(?:$|[;&|)>2-]))")
_TASK_FILES = {"make": ("Makefile",), "just": ("justfile", "Justfile")}
# Code that chooses, as it runs, what else to run.
_LOADS_BY_ITSELF = lazy.pattern(
    r"""\b(?:importlib|__import__|runpy|pkgutil|sys\.path|listdir|iterdir|r?glob\(|readdir|run-parts|Get-ChildItem)"""
    r"""|\b(?:require|import)\((?!\s*["'][^"']*["']\s*\))|\bfor \w+ in [^;\n]*/[^;\s]*\*|\bfind [^\n]*-exec"""
)
_MODULE_ENDINGS = (".js", ".mjs", ".cjs", ".ts", ".tsx", ".json", "/index.js", "/index.ts", "/__main__.py")
_PYTHON_FILES = (".py", "/__init__.py", "/__main__.py")
# Scripts look into these to learn what kind of project they are in, and they change with every dependency.
_MANIFEST = lazy.pattern(r"(?:package|tsconfig[\w.]*|composer)\.json|(?:pyproject|Cargo)\.toml|go\.mod|.*[-.]lock\b.*")


class Code(NamedTuple):
    files: tuple[Source, ...] = ()
    # The package scripts that it runs, by name.
    tasks: tuple[tuple[str, str], ...] = ()
    # Any file in these may belong to it. One may also be a script that is absent, as in a submodule.
    unfollowed: frozenset[str] = frozenset()


class _Step(NamedTuple):
    """What one text leads to."""

    files: list[str]
    tasks: list[tuple[str, str]]
    unfollowed: list[str]


def code_reached(setup: Setup, command: str, starts: Sequence[str], scripts: Iterable[str] = ()) -> Code:
    """`starts` are the folders from which its paths may count. `scripts` are known to be run, and come first."""
    repository, bases = setup.repository, tuple(dict.fromkeys([*starts, setup.repository.root]))
    files: dict[str, Source] = {}
    tasks: dict[str, str] = {}
    unfollowed: set[str] = set()
    steps = [_Step(list(scripts), [], []), _Reader(setup, bases, None).read(command)]
    for step in steps:
        unfollowed.update(step.unfollowed)
        for name, text in step.tasks:
            if name not in tasks:
                tasks[name] = text
                steps.append(_Reader(setup, bases, None).read(text))
        for path in step.files:
            if path in files or not repository.is_inside(path):
                continue
            if not repository.is_file(path):
                unfollowed.add(path)
            elif len(files) >= _MOST_FILES:
                unfollowed.add(posixpath.dirname(path))
            else:
                files[path] = repository.read(path)
                steps.append(_step_from(setup, files[path], bases, is_run=step is steps[0]))
    return Code(tuple(files.values()), tuple(tasks.items()), frozenset(unfollowed - {repository.root}))


def _step_from(setup: Setup, script: Source, bases: tuple[str, ...], *, is_run: bool) -> _Step:
    if not (is_run or is_code(script)):
        return _Step([], [], [])
    # One script may serve dozens of events.
    return setup.derive((_step_from, script, bases), lambda: _Reader(setup, bases, script).read(script.text))


class _Reader:
    """Reads a script, or with None a command line."""

    def __init__(self, setup: Setup, bases: tuple[str, ...], script: Source | None) -> None:
        self._setup, self._repository, self._script = setup, setup.repository, script
        self._folder = posixpath.dirname(script.real) if script else setup.repository.root
        self._starts = (self._folder, *bases) if script else bases
        self._language = next(iter(interpreters_of(script.path)), "sh") if script else "sh"
        self._step = _Step([], [], [])

    def read(self, text: str) -> _Step:
        if "\0" in text:
            return _Step([], [], [self._folder])
        code = "\n".join(line for line in text.splitlines() if not (self._script and _ONLY_TALKS.match(line)))
        if self._language not in ("sh", "python", "node") or _LOADS_BY_ITSELF.search(code):
            self._step.unfollowed.append(self._folder)
        # A NUL stands for any variable.
        for line in _VARIABLE.sub("\0", _TESTS_FOR_A_FILE.sub("", code)).splitlines():
            for match in _NAME.finditer(line):
                self._follow(match, match["spaced"] or match["name"])
                if match["spaced"] and not self._is_file(match["spaced"]):
                    for inner in _NAME.finditer(match["spaced"]):
                        self._follow(inner, inner["name"])
        for module in self._modules(code):
            found = (self._find(f"{root}{module}{ending}") for root in ("", "src/") for ending in _PYTHON_FILES)
            self._step.files.extend(filter(None, found))
        self._follow_tasks(code)
        return self._step

    def _follow(self, match: re.Match[str], written: str) -> None:
        name = written.lstrip("\0")
        is_run = bool(match["runs"] or match["project"])
        if not (is_run or "." in name or "/" in name):
            return
        path = self._find(name)
        if is_run and path is None:
            spellings = (name.removesuffix(".js") + ending for ending in _MODULE_ENDINGS if "/" in name)
            path = next(filter(None, map(self._find, spellings)), None)
        if path is None and self._script and re.search(r"\w\.(?:sh|py|[cm]?[jt]s|json|ya?ml|toml|txt)$", name):
            # Its folder was put together from pieces.
            namesakes = self._repository.files_named(posixpath.basename(name))
            path = next(filter(self._is_near, namesakes), None)
        if path is None:
            if is_run and (folder := self._find(name, Kind.FOLDER)) and (match["project"] or "/" in name):
                self._step.unfollowed.append(folder)
            elif match["runs"] and written.startswith("\0") and self._language == "sh":
                self._step.unfollowed.append(self._folder)
        elif match["project"]:
            self._step.unfollowed.append(posixpath.dirname(path))
        elif self._counts(path, is_run, is_read=bool(match["reads"]) or written.startswith(("\0", "./"))):
            self._step.files.append(path)

    def _counts(self, path: str, is_run: bool, *, is_read: bool) -> bool:
        """A guard names many files only to protect them, and a hook may print a document."""
        if is_run and not self._script:
            return True
        if (is_prose(path) and not path.endswith(".txt")) or _MANIFEST.fullmatch(posixpath.basename(path)):
            return False
        source = self._repository.read(path)
        if is_code(source):
            is_program = source.data.startswith(b"#!") or "sh" in interpreters_of(path)
            return is_run or is_read or is_program or self._is_near(path) or not self._script
        return source not in self._setup.standing and (is_run or is_read or self._is_near(path))

    def _is_near(self, path: str) -> bool:
        return self._folder != self._repository.root and is_within(path, self._folder)

    def _is_file(self, name: str) -> bool:
        return self._find(name.lstrip("\0")) is not None

    def _find(self, name: str, kind: Kind = Kind.FILE) -> str | None:
        paths = (posixpath.normpath(f"{start}/{name}") for start in self._starts)
        inside = (path for path in paths if is_within(path, self._repository.root))
        return next((path for path in inside if self._repository.kind(path) is kind), None)

    def _modules(self, code: str) -> Iterator[str]:
        """The Python modules that it imports or runs, and the packages that hold them, as paths without an ending."""
        dotted = [("", module) for module in _PYTHON_MODULE.findall(code)]
        for dots, package, names in _PYTHON_IMPORT.findall(code) if self._language in ("python", "sh") else ():
            dotted += [(dots, f"{package}.{name}") for name in re.findall(r"(?:^|[,(])\s*([\w.*]+)", names)]
        for dots, module in dict.fromkeys(dotted):
            parts = [part for part in module.split(".") if part]
            for length in range(1, len(parts) + 1):
                yield "../" * (len(dots) - 1) + "/".join(parts[:length])

    def _follow_tasks(self, code: str) -> None:
        names = _PACKAGE_SCRIPT.findall(code)
        if names and (manifest := self._find("package.json")):
            scripts = read_json(self._repository.read(manifest), JsonDialect()).root.members("scripts")
            wanted = {prefix + name for name in names for prefix in ("", "pre", "post")}
            self._step.tasks.extend((node.key, node.text) for node in scripts if node.key in wanted)
        for runner in _TASK_RUNNER.findall(code) if self._language == "sh" else ():
            self._step.files.extend(filter(None, map(self._find, _TASK_FILES[runner])))
