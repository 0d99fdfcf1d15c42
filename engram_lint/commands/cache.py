"""Serves a lint from its last run, if every question that it asked then still gets the same answer.

An entry is a list of records: the questions, in the order in which they were asked, and then what was printed. The
answers are not stored. They only make the key that seals all later records. So an entry that is stale or damaged does
not open, and no word of a file can be read from it without that file.
"""

import contextlib
import io
import json
import os
import sys
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from functools import cache
from hashlib import blake2b, shake_256
from typing import Any, NamedTuple, TextIO

from engram_lint.repository.checkout import CheckoutStore, TrackedStore
from engram_lint.repository.disk import DiskStore
from engram_lint.repository.inquiry import Inquiry
from engram_lint.repository.paths import is_within, lineage, real
from engram_lint.repository.recording import QUESTIONS, Recording, mark_of, recording

# These write, run code, read more than files, or lint nothing.
_FLAGS_WITHOUT_A_CACHE = frozenset(
    "--no-cache --fix --diff --write-baseline --output-file --run-guards --stdin-filename --help -h --version".split()
)
_STORES = {store.__name__: store for store in (DiskStore, CheckoutStore, TrackedStore)}
_TERMINAL_VARIABLES = ("COLUMNS", "NO_COLOR", "TERM")
_MOST_ENTRIES = 200


class Outcome(NamedTuple):
    code: int
    output: str
    remarks: str


def applies_to(words: list[str]) -> bool:
    return _FLAGS_WITHOUT_A_CACHE.isdisjoint(word.partition("=")[0] for word in words)


def outcome_of(words: list[str], lint: Callable[[list[str]], int]) -> Outcome:
    """What `lint(words)` prints and returns."""
    path = _entry_path(words)
    if path and (served := _served(path)):
        return served
    output, remarks = _Capture(sys.stdout), _Capture(sys.stderr)
    try:
        with recording() as asked, contextlib.redirect_stdout(output), contextlib.redirect_stderr(remarks):
            code = lint(words)
    except SystemExit:
        # argparse has refused the arguments.
        return Outcome(2, output.getvalue(), remarks.getvalue())
    outcome = Outcome(code, output.getvalue(), remarks.getvalue())
    if path and code != 2 and asked.is_consistent:
        with contextlib.suppress(OSError):
            _save(path, asked, outcome)
    return outcome


class _Capture(io.StringIO):
    """It is laid out for the stream that it stands in for."""

    def __init__(self, stream: TextIO | None) -> None:
        super().__init__(newline="")
        self._is_terminal = _is_terminal(stream)

    def isatty(self) -> bool:
        return self._is_terminal


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _entry_path(words: list[str]) -> str | None:
    """None where the cache would lie in a checkout, whose files could then pose as entries."""
    default = os.environ.get("LOCALAPPDATA", "") if os.name == "nt" else os.path.expanduser("~/.cache")
    above = os.environ.get("XDG_CACHE_HOME") or default
    if not os.path.isabs(above):
        return None
    folder = real(os.path.join(above, "engram-lint"))
    if any(os.path.lexists(f"{step}/.git") for step in lineage(folder)):
        return None
    layout: list[object] = [_is_terminal(sys.stdout), _is_terminal(sys.stderr)]
    if any(layout):
        import shutil

        layout += [shutil.get_terminal_size().columns, *map(os.environ.get, _TERMINAL_VARIABLES)]
    return f"{folder}/{blake2b(ascii([os.getcwd(), words, layout]).encode(), digest_size=16).hexdigest()}"


class _Seal:
    def __init__(self) -> None:
        self._history = blake2b(_installation())

    def learn(self, *facts: bytes) -> None:
        for fact in facts:
            self._history.update(b"%d:%b" % (len(fact), fact))

    def toggled(self, record: bytes) -> bytes:
        """Seals an open record, and opens a sealed one."""
        pad = shake_256(self._history.digest()).digest(len(record))
        return (int.from_bytes(record) ^ int.from_bytes(pad)).to_bytes(len(record))

    @property
    def check(self) -> str:
        return self._history.hexdigest()


def _served(path: str) -> Outcome | None:
    try:
        with open(path, "rb") as file:
            check, *questions, printed = file.read().split()
        seal, inquiries = _Seal(), dict[tuple[str, str], Inquiry]()
        for record in questions:
            question = seal.toggled(a2b_base64(record))
            seal.learn(question, _answer_to(json.loads(question), inquiries))
        outcome = seal.toggled(a2b_base64(printed))
        seal.learn(outcome)
        return Outcome(*json.loads(outcome)) if seal.check == check.decode() else None
    except Exception:
        # Whatever is wrong with the entry, or now with the repository, a fresh run will say it properly.
        return None


def _answer_to(question: list[Any], inquiries: dict[tuple[str, str], Inquiry]) -> bytes:
    name, *arguments = (tuple(each) if isinstance(each, list) else each for each in question)
    if _is_for_a_store(name):
        kind, root = identity = arguments[0]
        arguments[0] = inquiries.get(identity) or inquiries.setdefault(identity, Inquiry(root, _STORES[kind](root)))
    try:
        return mark_of(QUESTIONS[str(name)](*arguments))
    except (OSError, ValueError) as error:
        return mark_of(error)


def _is_for_a_store(name: object) -> bool:
    return str(name).startswith(f"{Inquiry.__name__}.")


def _entry(asked: Recording, outcome: Outcome) -> bytes:
    seal, records = _Seal(), []
    for question, answer in asked.answers.items():
        text = json.dumps(question).encode()
        records.append(seal.toggled(text))
        seal.learn(text, answer)
    printed = json.dumps(outcome).encode()
    records.append(seal.toggled(printed))
    seal.learn(printed)
    return b"".join([f"{seal.check}\n".encode(), *map(b2a_base64, records)])


def _save(path: str, asked: Recording, outcome: Outcome) -> None:
    folder = os.path.dirname(path)
    roots = {question[1][1] for question in asked.answers if _is_for_a_store(question[0])}
    if any(is_within(folder, root) for root in roots):
        return
    os.makedirs(folder, mode=0o700, exist_ok=True)
    # Another run may be reading the entry, or writing it too.
    temporary = f"{path}.{os.getpid()}"
    try:
        with open(temporary, "wb") as file:
            file.write(_entry(asked, outcome))
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)
    with os.scandir(folder) as listing:
        entries = list(listing)
    if len(entries) > _MOST_ENTRIES:
        for entry in sorted(entries, key=lambda entry: entry.stat().st_mtime)[: _MOST_ENTRIES // 2]:
            os.remove(entry)


@cache
def _installation() -> bytes:
    """Changes with Python, with any file of ours, and with the version of any installed library."""
    package = os.path.dirname(os.path.dirname(__file__))
    # In a checkout the schemas lie beside the package, and once installed, in it.
    pending = [package] if os.path.isdir(f"{package}/schemas") else [package, f"{os.path.dirname(package)}/schemas"]
    facts: list[object] = [sys.version]
    for folder in pending:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if not entry.is_dir():
                status = entry.stat()
                facts.append((entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
            elif entry.name != "__pycache__":
                pending.append(entry.path)
    for folder in filter(os.path.isdir, sys.path):
        facts += sorted(name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info")))
    return ascii(facts).encode()
