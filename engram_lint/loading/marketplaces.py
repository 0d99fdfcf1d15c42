"""What the hosts' lists of plugins have in common."""

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Related, RuleId
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote

CANNOT_ADD = "cannot add this marketplace"
CANNOT_INSTALL = "cannot install the plugin"


def first_of_each_name(loader: Loader, entries: list[Node]) -> list[Node]:
    """The entries that can be installed by name. Each later one with the same name is reported."""
    first: dict[str, Node] = {}
    for entry in entries:
        name = entry.get("name")
        if name is None or not name.text:
            continue
        earlier = first.setdefault(name.text, entry)
        if earlier is not entry:
            fault = f"{quote(name.text)} is also the name of the entry on line {earlier.key_place.line}"
            related = (Related(earlier.key_place, "the first one"),)
            # A second copy of the same entry loses nothing.
            is_copy = all(earlier.value_at(key) == entry.value_at(key) for key in ("source", "skills"))
            severity = Excuse.COPY if is_copy else None
            defect = Defect(
                name.place, fault, "installs only the first", "Rename or remove one", severity, related=related
            )
            loader.record(RuleId.DUPLICATE_NAME, defect, voids=True)
    return list(first.values())


def plugin_folder(loader: Loader, source: Node, base: str) -> str | None:
    """The folder that a local source names, if there is one."""
    path = loader.require_file(source, base, CANNOT_INSTALL)
    if path and loader.repository.is_file(path):
        fault = f"{source.key} is {quote(source.text)}, which is a file"
        defect = Defect(source.place, fault, CANNOT_INSTALL, "Name the plugin's folder")
        loader.record(RuleId.INVALID_VALUE, defect, voids=True)
        return None
    return path
