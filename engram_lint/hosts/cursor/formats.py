"""How Cursor reads frontmatter and JSON."""

import re

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Standing
from engram_lint.repository import Source, Span
from engram_lint.repository.source import BOM
from engram_lint.syntax.document import Layout, Location, Node, Obstacle
from engram_lint.syntax.frontmatter import TOLERANT, Frontmatter, read_frontmatter
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.yaml_events import Parsed

# No source says that Cursor refuses these in hooks.json or mcp.json, and real files have them.
LENIENT_JSON = JsonDialect(comments=True, trailing_commas=True, empty=True)

# A `key: value` line, and the lines below it up to the next such line.
_FIELD = r"(?m)^([\w-]+)[ \t]*+:[ \t]*+([^\r\n]*+)(?:\r?\n(?![\w-]+[ \t]*+:)[^\r\n]*+)*+"
_BOOLEANS = {"true": True, "false": False}
# Empty fields and alwaysApply: false say no more than a file without frontmatter does.
_FIELD_WITH_EFFECT = r"(?m)^(?!alwaysApply: *false)\w+:[ \t]*+(?:\S|\r?\n +\S)"


def _parse_lines(text: str) -> Parsed:
    """Each `key: value` line is a field. So `globs: **/*.ts` is fine, and `description: >-` is those two characters."""
    data: dict[str, object] = {}
    layout = Layout({}, [])
    for field in re.finditer(_FIELD, text):
        key, start = field[1], field.start(2)
        written = field[2].rstrip() if key == "description" else _without_comment(field[2])
        data[key], end = _value_of(written), start + len(written)
        # Lists that go on below are mostly other hosts' fields. They show what the author meant.
        is_unfinished = written in ("", "[") or written.endswith(",")
        if key != "description" and is_unfinished and (lines := _lines_between(text, start, field.end())):
            data[key], end = _value_of_lines([text[line.start : line.end] for line in lines]), lines[-1].end
            start = lines[0].start
        layout.locations[(key,)] = Location(Span(*field.span(1)), Span(start, end))
    return Parsed(data, layout)


def _without_comment(text: str) -> str:
    return re.split(r"(?:^|[ \t])#", text, maxsplit=1)[0].rstrip()


def _lines_between(text: str, start: int, end: int) -> list[Span]:
    """Each line without its indentation and its comment, unless nothing is left of it."""
    lines = []
    for line in re.compile(r"\S[^\r\n]*+").finditer(text, start, end):
        if content := _without_comment(line[0]):
            lines.append(Span(line.start(), line.start() + len(content)))
    return lines


def _value_of_lines(lines: list[str]) -> list[str] | str:
    if all(line.startswith("- ") for line in lines):
        return [_unquoted(line[2:].strip()) for line in lines]
    return " ".join(lines)


def _value_of(written: str) -> str | bool | None:
    if not written:
        return None
    return _BOOLEANS.get(written, _unquoted(written))


def _unquoted(text: str) -> str:
    quoted = re.fullmatch(r""""([^"]*)"|'([^']*)'""", text)
    return text[1:-1] if quoted else text


LINE_BY_LINE = TOLERANT._replace(parse=_parse_lines)


def read_fields(loader: Loader, source: Source, loss: str) -> Frontmatter:
    """The frontmatter of a rule or a subagent. It has a problem, which is recorded, if Cursor sees no fields."""
    document = read_frontmatter(source, LINE_BY_LINE)
    if document.problem is None:
        return document
    is_below_other_text = not source.text.lstrip(BOM + " \t\r\n").startswith(("-", "\u2013", "\u2014"))
    if document.problem.obstacle is Obstacle.FRONTMATTER and is_below_other_text:
        _, _, from_fields = source.text.partition("\n---")
        has_effect = re.search(_FIELD_WITH_EFFECT, from_fields.partition("\n---")[0])
        loader.parses(document, loss, "warning" if has_effect else Excuse.LITTLE_LOST, voids=False)
    else:
        report_unparsed(loader, document)
    return document


def report_unparsed(loader: Loader, document: Frontmatter) -> None:
    """No source says what Cursor makes of malformed frontmatter, so only a file that cannot be opened is lost."""
    if document.problem and document.problem.obstacle is Obstacle.UNREADABLE:
        loader.parses(document, "cannot load it")
    else:
        loader.parses(document, "may not read its fields", Excuse.UNVERIFIED, voids=False)


def is_readable(source: Source) -> bool:
    return not (source.failure or source.withheld)


def folded_description(fields: Node, effect: str) -> Defect | None:
    """A description that is a YAML block, of which a reader of single lines gets only the indicator."""
    node = fields.get("description")
    if node is None or not re.fullmatch(r"[>|][-+\d]{0,2}", node.value_place.text):
        return None
    fault = f"the description is on the lines below {node.text}"
    return Defect(node.place, fault, effect, "Write it on one line, after description:")


def list_items(node: Node) -> list[str]:
    """The entries of a list in any of its spellings: lines with dashes, brackets, or text with commas."""
    if isinstance(node.value, list):
        return [item.text for item in node.elements()]
    text = node.text
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    items = (item.strip(" \"'") for item in re.findall(r"(?:\{[^{}]*+\}|\([^()]*+\)|[^,])++", text))
    return [item for item in items if item]


def read_root(
    loader: Loader, path: str, loss: str, standing: Standing = Standing.OWN, dialect: JsonDialect = LENIENT_JSON
) -> Node | None:
    """The top of a JSON file, if it exists and parses."""
    if not loader.repository.has_file_entry(path):
        return None
    document = read_json(loader.open(path, standing), dialect)
    return document.root if loader.parses(document, loss) else None
