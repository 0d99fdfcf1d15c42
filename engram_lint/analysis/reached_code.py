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
# A path. Before it may stand a word that runs, imports or reads it.
_NAME = lazy.pattern(
    rf"""(?:(?P<runs>{_STARTER}(?: +-[\w-]+){{0,8}} +|\b(?:require|import) ?\(|\b(?:from|import) (?=["']))"""
    r"""|(?P<reads>\b(?:open|readFileSync)\(|\bcat |-[a-z]*f |< ?))?"""
    r"""(?:(?P<quote>["'])(?P<spaced>\0?[\w./@+-]+(?: [\w./@+-]+){1,4}\.\w+)(?P=quote)"""
    r"""|["']?(?P<name>\0?[\w./@+-]+|\0))"""
)
_PROJECT = lazy.pattern(r"""(?:--(?:directory|project|prefix|manifest-path|cwd)[ =]|run-parts )["']?\0?([\w./@+-]+)""")
_RUNS_A_FOLDER = lazy.pattern(r"node|python|tsx")
_SCRIPTS_OF_A_FOLDER = lazy.pattern(r"""\bfor \w+ in ["']?\0?([\w./@+-]+)["']?/\*\.sh\b""")
# A path that is put together, as in `join(root, "lib", "a.js")` and `root / "lib" / "a.py"`.
_PIECE = r"""["'][\w./@+-]+["']"""
_JOINED = lazy.pattern(rf"""(?:\b(?:join|resolve)\([^"'\n]{{0,80}}|[\w)\]] ?/ ?)({_PIECE}(?: ?[,/] ?{_PIECE})*)""")
_WINDOWS_SCRIPT = lazy.pattern(r"\.(?:ps1|cmd|bat)\b")
_ONLY_TALKS = lazy.pattern(r"\s*(?:#|//|\* |/\*(?!.*\*/ *\S)|(?:echo|printf) (?!.*(?:[|;`]|&&|\$\()))")
_TESTS_FOR_A_FILE = lazy.pattern(r"(?:\[|\btest|!) -[efdsr] \S+")
_PYTHON_IMPORT = lazy.pattern(
    r"""(?m)(?:^|;|-c ["'])[ \t]*(?:from (\.*)([\w.]*) )?import +(\([^)]{0,2000}\)|[^\n#;]+)"""
)
_PYTHON_MODULE = lazy.pattern(r"\s-m +([\w.]+)")
_OPTIONS = r"(?: +(?:--(?:prefix|cwd) +\S+|-\S+)){0,8}"
_PACKAGE_SCRIPT = lazy.pattern(rf"\b(?:npm|pnpm|yarn|bun){_OPTIONS}(?: +run(?:-script)?{_OPTIONS})? +([\w:.-]+)")
_TASK_RUNNER = lazy.pattern(r"(?m)(?:^|[;&|(]|\bif|\bexec|!)[ \t]*(make|just)\b(?= +[\w-]+ *(?:$|[;&|)>2-]))")
_TASK_FILES = {"make": ("Makefile",), "just": ("justfile", "Justfile")}
# Code that chooses, as it runs, what else to run.
_LOADS_BY_ITSELF = lazy.pattern(
    r"""\b(?:importlib|__import__|runpy|pkgutil|sys\.path|listdir|iterdir|r?glob\(|readdir|run-parts|Get-ChildItem)"""
    r"""|\b(?:require|import)\((?!\s*["'][^"']*["']\s*\))|\bfind [^\n]{0,300}-exec"""
    r"""|\bfor \w+ in [^;\n*]{0,200}/[^;\s/*]{0,80}\*"""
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
    # The prose that it reads, most often to print it for the model.
    documents: frozenset[str] = frozenset()


class _Step(NamedTuple):
    """What one text leads to."""

    files: list[str]
    tasks: list[tuple[str, str]]
    unfollowed: list[str]
    documents: list[str]


def code_reached(setup: Setup, command: str, starts: Sequence[str], scripts: Iterable[str] = ()) -> Code:
    """`starts` are the folders from which its paths may count. `scripts` are known to be run, and come first."""
    repository, bases = setup.repository, tuple(dict.fromkeys([*starts, setup.repository.root]))
    files: dict[str, Source] = {}
    tasks: dict[str, str] = {}
    unfollowed: set[str] = set()
    steps = [_Step(list(scripts), [], [], []), _Reader(setup, bases, None).read(command)]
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
    documents = frozenset(path for step in steps for path in step.documents if repository.is_inside(path))
    return Code(tuple(files.values()), tuple(tasks.items()), frozenset(unfollowed - {repository.root}), documents)


def _step_from(setup: Setup, script: Source, bases: tuple[str, ...], *, is_run: bool) -> _Step:
    if not (is_run or is_code(script)):
        return _Step([], [], [], [])
    # One script may serve dozens of events.
    return setup.derive((_step_from, script, bases), lambda: _Reader(setup, bases, script).read(script.text))


def _as_one_path(match: re.Match[str]) -> str:
    return ' "\0/' + "/".join(piece[1:-1] for piece in re.findall(_PIECE, match[1])) + '"'


class _Reader:
    """Reads a script, or with None a command line."""

    def __init__(self, setup: Setup, bases: tuple[str, ...], script: Source | None) -> None:
        self._setup, self._repository, self._script = setup, setup.repository, script
        self._folder = posixpath.dirname(script.real) if script else setup.repository.root
        self._starts = (self._folder, *bases) if script else bases
        self._language = next(iter(interpreters_of(script.path)), "sh") if script else "sh"
        self._step = _Step([], [], [], [])
        self._seen: set[tuple[str, str | None, bool]] = set()
        self._words: set[str] = set()

    def read(self, text: str) -> _Step:
        if "\0" in text:
            return _Step([], [], [self._folder], [])
        code = "\n".join(line for line in text.splitlines() if not (self._script and _ONLY_TALKS.match(line)))
        if self._language not in ("sh", "python", "node") or _LOADS_BY_ITSELF.search(code):
            self._step.unfollowed.append(self._folder)
        # A NUL stands for any variable.
        plain = _VARIABLE.sub("\0", _TESTS_FOR_A_FILE.sub("", code))
        if self._language != "sh":
            plain = _JOINED.sub(_as_one_path, plain.replace("*/", " "))
        self._words = set(re.findall(r"[\w.-]+", plain))
        self._follow_folders(plain)
        for line in plain.splitlines():
            if "\\" in line and _WINDOWS_SCRIPT.search(line):
                line = line.replace("\\", "/")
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

    def _follow_folders(self, code: str) -> None:
        """That of a program, in which the rest of the command runs, and one whose scripts are all run."""
        for name in dict.fromkeys(_PROJECT.findall(code)):
            manifest = self._find(name)
            if folder := posixpath.dirname(manifest) if manifest else self._find(name, Kind.FOLDER):
                self._step.unfollowed.append(folder)
                self._starts = (*self._starts, folder) if self._script else (folder, *self._starts)
        for name in dict.fromkeys(_SCRIPTS_OF_A_FOLDER.findall(code)):
            if folder := self._find(name, Kind.FOLDER):
                entries = self._repository.entries(folder)
                self._step.files.extend(f"{folder}/{entry}" for entry in entries if entry.endswith(".sh"))

    def _follow(self, match: re.Match[str], written: str) -> None:
        name, starter = written.lstrip("\0"), match["runs"]
        mention = (written, starter, bool(match["reads"]))
        if not (starter or "." in name or "/" in name) or mention in self._seen:
            return
        self._seen.add(mention)
        # In `npm run build`, the word is no folder.
        may_be_a_module = starter and name and ("/" in name or _RUNS_A_FOLDER.match(starter))
        path = self._find(name)
        if path is None and may_be_a_module:
            spellings = (name.removesuffix(".js") + ending for ending in _MODULE_ENDINGS)
            path = next(filter(None, map(self._find, spellings)), None)
        paths = [path] if path else self._namesakes(written, is_run=bool(starter))
        if not paths and starter:
            if "/" in name and (folder := self._find(name, Kind.FOLDER)):
                self._step.unfollowed.append(folder)
            elif written.startswith("\0") and self._language == "sh":
                self._step.unfollowed.append(self._folder)
        is_read = bool(match["reads"]) or written.startswith(("\0", "./", "../"))
        self._step.files.extend(path for path in paths if self._counts(path, bool(starter), is_read=is_read))
        self._step.documents.extend(filter(is_prose, paths) if is_read else ())

    def _namesakes(self, written: str, *, is_run: bool) -> list[str]:
        """For a file whose folder was put together from pieces: one nearby, or those in a folder that is named."""
        if not re.search(r"\w\.(?:sh|py|[cm]?[jt]s|json|ya?ml|toml|txt)$", written):
            return []
        namesakes = self._repository.files_named(posixpath.basename(written.lstrip("\0")))
        if near := next(filter(self._is_near, namesakes), None):
            return [near]
        ending = "/" + written.lstrip("\0/")
        found = [path for path in namesakes if path.endswith(ending)] if is_run or written[0] == "\0" else []
        return [path for path in found if posixpath.basename(path.removesuffix(ending)) in self._words]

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
