"""Where a prompt still names a file, a folder, a package script or a make target that this change removes.

It is imported only once the store has found such a name somewhere in a prompt. `references.removed_targets` asks.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from engram_lint.analysis.code_in_prompts import Code, code_with
from engram_lint.analysis.references import may_name_a_command
from engram_lint.loading.companions import is_archive, is_set_aside
from engram_lint.loading.vocabulary import is_instruction_file
from engram_lint.model import Scope, Setup
from engram_lint.repository import Kind, Repository, Source, Span, is_within, lineage
from engram_lint.repository.command_files import is_package_file
from engram_lint.syntax.document import Place
from engram_lint.text import lazy

_MOST_IN_A_PROMPT = 1000
# What stands for the start of a path, the path, and a pattern for a folder's files.
_PATH = lazy.pattern(
    r"""(?<![^\s"'`=(,;|&])(?P<start>\$\{?\w+\}?"?/|@/?|\./|/)?(?P<path>(?:[\w.+@$-]|/(?![*<{])|[(\[][\w.-]+[)\]])++)"""
    r"""(?P<pattern>/\*[*/\w.]*)?(?![^\s"'`),;|&:#])"""
)
_HAS_A_FILES_NAME = lazy.pattern(r".*\.\w+|[A-Z]\w*file")
# Any project may have these, so without a folder they name a kind of file.
_KIND_OF_FILE = lazy.pattern(r"(?i)(?:index|main|mod|__init__|skill|readme)\.\w+|.*\.lockb?|.*-lock\.\w+|\.env")
# The line gives samples of names, or patterns.
_SHOWS_NAMES = lazy.pattern(r"(?i)`\*\.|\b(?:e\.g\.|examples?\b|such as\b|(?:kebab|snake|camel|pascal)[-_ ]?case)")
# These mean a file only in the prompt's own folder, or one above it.
_OF_ANY_PROJECT = lazy.pattern(
    r"(?:package|tsconfig|composer|settings|config)\.\w+|(?:pyproject|Cargo)\.toml|requirements\.txt|go\.(?:mod|sum)"
    r"|setup\.py|pom\.xml|\.git\w+"
)
_ONE_USERS = lazy.pattern(r"\.local(?:\.\w+)?\Z")
_SHELF = lazy.pattern(r"(?i)[._]*(?:legacy|archives|attic)")
# A prompt that means a file in one of these says so.
_SAMPLES = frozenset({"examples", "fixtures", "__fixtures__", "samples", "templates", "testdata", "vendor"})
# These are empty now and then, and whoever writes there makes them again.
_FOR_OUTPUT = frozenset(
    "active build cache coverage dist drafts inbox logs out output pending scratch temp tmp wip".split()
)
_OPTIONS = r"(?: +(?:--(?:filter|prefix|workspace|cwd|dir)|-[FCw]|workspace) +\S+| +-\S+)*"
_SCRIPT = lazy.pattern(
    rf"(?<![\w./-])(?P<runner>npm|pnpm|yarn|bun){_OPTIONS}(?P<run> +run(?:-script)?{_OPTIONS})? +(?P<name>[\w:./-]++)"
    r"(?![*<{\[$])"
)
_MAKE = lazy.pattern(r"(?:^|(?<=[;&|(])|\w=\S*+ |\$ |sudo ) *make((?: +[^\s;&|#)]++)+)")
_MAKE_ARGUMENT = lazy.pattern(r"-[CfI] +\S+|(\S+)")
_NPM_SHORTHANDS = ("test", "start", "stop", "restart")
# Without `run`, these words are the package manager's own commands.
_BUILT_IN = "add audit ci create deploy exec info init install link outdated pack publish remove setup update version"
_BUILT_INTO_BUN = ("build", "test")
_SPEAKS_OF_REMOVAL = lazy.pattern(
    r"(?i)\b(?:removed|removal|deleted|dropped|retired|gone|renamed|moved|replace[ds]|superseded|deprecated|obsolete"
    r"|no longer|any ?more|former(?:ly)?|previously|used to|the old"
    r"|(?:there is|there's|has|have) no|(?:not|n't) exist)\b|\A\W*added\b"
)
_CODE = lazy.pattern(r"`[^`]*`")
_FORBIDS_IT = lazy.pattern(r"(?i)\b(?:delete|remove|never|not|don't|no|instead of)(?: \w+){0,2}[\s*:]*`\Z")
_MAKES_IT = lazy.pattern(
    r"(?i)\b(?:(?:(?:re-?)?creates?|(?:re)?generates?)(?: \w+){0,3}"
    r"|(?:sav|writ|stor|generat|creat|output)(?:e|es|ed|ten|s)?\b[^.`]{0,60}\b(?:to|in|into|at|as|under))[\s*:]*`\Z"
)
_ASKS_FOR_IT = lazy.pattern(r"(?i)\b(?:if|whether|exists)\b[^.,`]{0,30}`\Z")
_MAY_BE_ABSENT = lazy.pattern(r"(?i)`[\s*,(]*(?:(?:if|when|where) (?:it )?(?:exists|present|available|any)|optional)")
_MAY_FAIL = lazy.pattern(r"2> ?/dev/null|\|\| *(?:true|echo)\b")
_NOT_COMMITTED = lazy.pattern(r"(?i)git-?ignored|\b(?:untracked|not (?:committed|tracked|checked in))\b")
_WRITES_IT = lazy.pattern(
    r"(?:\b(?:mkdir|touch|rm|rmdir|tee|mv|test|git add)\b[^;&|]*|(?:>|-o|--out\w*|-[fde])[ =]*\"?)\Z"
)


class Mention(NamedTuple):
    place: Place
    # "file", "folder", "script" or "make target".
    kind: str
    # A path from the root, or a command's name; and the same after a rename.
    old: str
    new: str | None
    # What to write at the place, where that is certain.
    replacement: str | None = None

    @property
    def is_command(self) -> bool:
        return self.kind not in ("file", "folder")


def mentions(setup: Setup, prompts: Mapping[Source, Scope | None], removed: set[str]) -> Iterator[Mention]:
    """`removed` has the paths and commands that any of the prompts may name."""
    repository, names = setup.repository, set(map(_name_of, removed))
    instructions = {file.source for file in setup.instructions}
    for source, scope in prompts.items():
        codes = list(islice(code_with(source, names), _MOST_IN_A_PROMPT))
        if not codes or _is_set_aside(repository, source):
            continue
        reader = _Reader(repository, source, scope, is_instructions=source in instructions)
        found = [(mention, code) for code in codes for mention in reader.mentions_in(code)]
        # One line that has the thing made, or allows for its absence, explains the others.
        excused = {mention.old for mention, code in found if _need_not_exist(mention, code)}
        for mention, code in found:
            if mention.old not in excused and not _speaks_of_removal(mention, code) and code.is_for_the_agent():
                yield mention


def _name_of(path: str) -> str:
    return posixpath.basename(path.rstrip("/"))


def _is_set_aside(repository: Repository, source: Source) -> bool:
    return is_set_aside(repository, source.path) or is_archive(repository.relative(source.path).split("/")[:-2])


def _speaks_of_removal(mention: Mention, code: Code) -> bool:
    line = Place(code.source, code.line).text
    if mention.replacement and re.search(rf"`{re.escape(mention.replacement)}/?`", line):
        return True
    before = code.source.text[code.line.start : code.span.start]
    return bool(_SPEAKS_OF_REMOVAL.search(_CODE.sub("", line)) or _FORBIDS_IT.search(before))


def _need_not_exist(mention: Mention, code: Code) -> bool:
    text, line = code.source.text, code.line
    is_optional = _ASKS_FOR_IT.search(text, line.start, code.span.start) or _MAY_BE_ABSENT.match(text, code.span.end)
    is_optional = is_optional or _MAY_FAIL.search(text, mention.place.span.end, code.span.end)
    # An agent that looks for an optional file no longer finds it once it is renamed.
    if is_optional and not mention.new:
        return True
    return not mention.is_command and bool(
        _MAKES_IT.search(text, line.start, code.span.start)
        or _NOT_COMMITTED.search(_CODE.sub("", text[line.start : line.end]))
        or _WRITES_IT.search(text, code.span.start, mention.place.span.start)
    )


class _Reader:
    """Reads one prompt's code as the agent would."""

    def __init__(self, repository: Repository, source: Source, scope: Scope | None, *, is_instructions: bool) -> None:
        self._repository, self._source = repository, source
        # Instructions describe this project. A skill or subagent is often written for any, and uses names in general.
        self._is_instructions = is_instructions
        # A published skill works in other people's projects, so only its plugin, or the skills beside it, are its own.
        self._is_published = scope is not None and scope.level != "project"
        folders = [posixpath.dirname(path) for path in (source.real, source.path)]
        above = (start for folder in folders for start in reversed(lineage(folder, repository.root)))
        # Where a path may count from, nearest first.
        self._starts = [start for start in dict.fromkeys(above) if is_within(start, repository.root)]
        own = repository.root
        if scope and self._is_published:
            beside = posixpath.dirname(folders[0])
            own = scope.base if scope.level == "plugin" else folders[0] if beside == repository.root else beside
        # Asked of this prompt alone, the store leaves out what only its new lines name.
        self._paths = {old: new for old, new in repository.removed_paths([source]).items() if is_within(old, own)}
        has_commands = may_name_a_command(source) and not self._is_published
        self._commands = repository.removed_commands([source]) if has_commands else []
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            self._by_name[_name_of(path)].append(path)

    def mentions_in(self, code: Code) -> list[Mention]:
        return [*self._paths_in(code), *self._commands_in(code)]

    def _paths_in(self, code: Code) -> Iterator[Mention]:
        for match in _PATH.finditer(self._source.text, *code.span):
            written = match["path"].rstrip("/")
            has_slash = "/" in match[0]
            if not has_slash and not _HAS_A_FILES_NAME.fullmatch(written):
                continue
            is_bare = "/" not in written and match["start"] != "./"
            is_a_kind = _KIND_OF_FILE.fullmatch(written) or is_instruction_file(written)
            if is_bare and (is_a_kind or _SHOWS_NAMES.search(self._source.text, *code.line)):
                continue
            removed = {path.rstrip("/"): path for path in self._by_name.get(_name_of(written), ())}
            if not removed or not (found := self._resolve(written, list(removed), is_bare)):
                continue
            start, target = found
            # Such as /api/users, which is an address even where a folder below src/app serves it.
            if match["start"] == "/" and start not in self._starts:
                continue
            is_folder, renamed = removed[target].endswith("/"), self._paths[removed[target]]
            if (is_folder and not has_slash) or not self._is_gone(target, is_folder):
                continue
            place = Place(self._source, Span(match.start("path"), match.start("path") + len(written)))
            replacement = None
            if renamed and not code.is_label_of_link and self._takes_its_place(renamed, target):
                replacement = self._new_spelling(renamed.rstrip("/"), start, is_anchored=bool(match["start"]))
            old_name, new_name = map(self._repository.relative, (removed[target], renamed or ""))
            yield Mention(place, "folder" if is_folder else "file", old_name, new_name or None, replacement)

    def _resolve(self, written: str, removed: list[str], is_bare: bool) -> tuple[str, str] | None:
        """The folder that the path counts from, and the removed path that it means; unless it may mean another."""
        repository = self._repository
        targets = {start: posixpath.normpath(f"{start}/{written}") for start in self._starts}
        exact = [(start, path) for start, path in targets.items() if repository.real(path) in removed]
        others = (path for path in targets.values() if repository.real(path) not in removed)
        if any(repository.kind(path) is not Kind.MISSING for path in others):
            return None
        owners = self._folders_with(written, but=removed)
        if exact:
            start, path = exact[0]
            is_general = self._is_published or not (self._is_instructions or _HAS_A_FILES_NAME.fullmatch(written))
            if is_bare and is_general and start != self._starts[0]:
                return None
            owners = [folder for folder in owners if not is_archive(self._steps(folder))]
            may_mean_another = bool(owners) if is_bare else any(map(self._is_named, owners))
            return None if may_mean_another else (start, repository.real(path))
        # Such as `components/Button.tsx`, below a folder that the prompt leaves out.
        ends = [path for path in removed if path.endswith(f"/{written}")]
        if "/" not in written and not is_bare:
            return None
        if self._is_published or (is_bare and not self._is_instructions):
            ends = [path for path in ends if is_within(path, self._starts[0])]
        if len(ends) != 1 or owners:
            return None
        start = ends[0].removesuffix(f"/{written}")
        left_out = [step for step in self._steps(start) if step not in self._steps(self._source.path)]
        is_vague = is_bare and (_OF_ANY_PROJECT.fullmatch(written) or "." not in written[1:])
        return None if is_vague or _SAMPLES.intersection(left_out) or is_archive(left_out) else (start, ends[0])

    def _steps(self, path: str) -> list[str]:
        return self._repository.relative(path).split("/")

    def _folders_with(self, written: str, but: list[str]) -> list[str]:
        """The folders from which the path still leads somewhere."""
        found = [*self._repository.files_named(written), *self._repository.folders_named(written)]
        return [path[: -len(written) - 1] for path in found if path not in but and path.endswith(f"/{written}")]

    def _is_named(self, folder: str) -> bool:
        name = re.escape(posixpath.basename(folder))
        return bool(re.search(rf"(?<![\w.-]){name}(?![\w-])", self._source.text))

    def _is_gone(self, path: str, is_folder: bool) -> bool:
        """What git now ignores is taken to be generated, or kept by each user."""
        repository = self._repository
        if repository.is_ignored(path) or _ONE_USERS.search(path):
            return False
        is_for_output = not _FOR_OUTPUT.isdisjoint((self._steps(path)[0].lower(), _name_of(path).lower()))
        if is_folder and (is_for_output or repository.is_ignored(f"{path}/any")):
            return False
        if repository.kind(path) is Kind.FOLDER:
            # Deleting its last file leaves the folder on this disk, but in no other clone.
            return is_folder and not repository.is_link(path) and next(repository.walk(path), None) is None
        return repository.lacks(path)

    def _takes_its_place(self, new: str, old: str) -> bool:
        """Not in an archive, nor as one of the parts into which a module is split."""
        is_part = new.startswith(f"{posixpath.splitext(old)[0]}/") and not _KIND_OF_FILE.fullmatch(_name_of(new))
        folders = [step for step in self._steps(new)[:-1] if step not in self._steps(old)]
        return not (is_part or is_archive(folders) or any(map(_SHELF.fullmatch, folders)))

    def _new_spelling(self, path: str, start: str, *, is_anchored: bool) -> str | None:
        if not is_within(path, start):
            if is_anchored:
                return None
            start = self._repository.root
        spelling = posixpath.relpath(path, start)
        match = _PATH.fullmatch(spelling)
        return spelling if match and match["path"] == spelling else None

    def _commands_in(self, code: Code) -> Iterator[Mention]:
        text = Place(self._source, code.span).text
        seen = set()
        for file, name, new in self._commands:
            kind, names_in = ("script", _scripts_in) if is_package_file(file) else ("make target", _goals_in)
            for start, end in names_in(text):
                if text[start:end] == name and start not in seen and self._can_mean(file):
                    seen.add(start)
                    place = Place(self._source, Span(code.span.start + start, code.span.start + end))
                    # `npm test` works without `run`, but `npm check` does not.
                    fits = new and (start, start + len(new)) in names_in(text[:start] + new)
                    yield Mention(place, kind, name, new, new if fits else None)

    def _can_mean(self, file: str) -> bool:
        """Whether the agent would run what this package.json or Makefile defines."""
        folder = posixpath.dirname(file)
        return folder in self._starts or file.endswith(".mk") or self._is_named(folder)


def _scripts_in(line: str) -> Iterator[tuple[int, int]]:
    for match in _SCRIPT.finditer(line):
        runner, name = match["runner"], match["name"]
        is_built_in = name in _BUILT_IN.split() or (runner == "bun" and name in _BUILT_INTO_BUN)
        if match["run"] or (name in _NPM_SHORTHANDS if runner == "npm" else not is_built_in):
            yield match.span("name")


def _goals_in(line: str) -> Iterator[tuple[int, int]]:
    for command in _MAKE.finditer(line):
        yield from (word.span() for word in _MAKE_ARGUMENT.finditer(line, *command.span(1)) if word[1])
