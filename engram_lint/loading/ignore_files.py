"""Files such as .claudeignore, which people write to keep files from a host that never reads them."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, RuleId
from engram_lint.repository import Source
from engram_lint.repository.source import BOM
from engram_lint.syntax.document import Place


class Entry(NamedTuple):
    place: Place
    pattern: str


def entries_by_file(loader: Loader, name: str) -> Iterator[list[Entry]]:
    """The patterns of each ignore file with this name that has any."""
    for path in loader.survey.files(name):
        is_in_skill = loader.survey.is_bundled(path) and not posixpath.dirname(path).endswith(f"/{loader.host.folder}")
        if not is_in_skill and (entries := _entries(loader.open(path))):
            yield entries


def _entries(source: Source) -> list[Entry]:
    entries = []
    for number, line in enumerate(source.text.removeprefix(BOM).split("\n"), 1):
        if line.strip() and not line.startswith(("#", "!")):
            entries.append(Entry(Place(source, source.line(number)), line.strip()))
    return entries


def report(loader: Loader, entry: Entry, advice: str, *, is_lost: bool = True) -> None:
    """`is_lost` is False where other settings keep the host from all these files anyway."""
    fault = f"{posixpath.basename(entry.place.source.path)} protects nothing"
    effect = "never reads it, and can still open the files that it lists" if is_lost else "never reads it"
    defect = Defect(entry.place, fault, effect, advice, None if is_lost else Excuse.THERE_ANYWAY, amount=1)
    loader.record(RuleId.IGNORE_FILE_NOT_READ, defect, voids=True)
