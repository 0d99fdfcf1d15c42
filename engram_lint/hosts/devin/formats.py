"""How Devin reads frontmatter and JSON."""

from engram_lint.loading.loader import Loader
from engram_lint.model import Standing
from engram_lint.syntax.document import Node
from engram_lint.syntax.frontmatter import TOLERANT
from engram_lint.syntax.json_file import JsonDialect, read_json

FRONTMATTER = TOLERANT
# Comments are documented. Trailing commas and byte order marks are unverified, so they get no warning.
JSON = JsonDialect(comments=True, trailing_commas=True, empty=True)


def read_root(loader: Loader, path: str, loss: str, standing: Standing = Standing.OWN) -> Node | None:
    if not loader.repository.has_file_entry(path):
        return None
    document = read_json(loader.open(path, standing), JSON)
    return document.root if loader.parses(document, loss) else None
