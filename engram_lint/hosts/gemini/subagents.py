"""Gemini CLI's subagents."""

import posixpath
import re

from engram_lint.hosts.gemini import mcp
from engram_lint.hosts.gemini.facts import BUILT_IN_SUBAGENTS
from engram_lint.hosts.gemini.frontmatter import SUBAGENT_FRONTMATTER
from engram_lint.hosts.gemini.tool_names import OLD_GREP, is_valid_for_subagent, slip_in
from engram_lint.loading.loader import Checked, Loader
from engram_lint.model import Defect, Excuse, RuleId, Scope, Standing, Subagent
from engram_lint.repository import Span
from engram_lint.syntax import edits
from engram_lint.syntax.document import Edit, Fix, Node, Place, first_line
from engram_lint.syntax.frontmatter import Frontmatter, read_frontmatter
from engram_lint.syntax.schema import validate
from engram_lint.syntax.yaml_events import Parsed, parse_yaml
from engram_lint.text.wording import listed, quote

_LOSS = "does not load the subagent"
_NOT_FOUND = "does not find this subagent"
_TEMPLATE_WORDS = ("query", "cliVersion", "activeModel", "today")
_MOST_PLACEHOLDERS = 20


def add_built_in(loader: Loader) -> None:
    loader.setup.subagents += [Subagent(name) for name in BUILT_IN_SUBAGENTS]


def load_folder(
    loader: Loader, folder: str, scope: Scope, standing: Standing = Standing.OWN, variables: tuple[str, ...] = ()
) -> None:
    """`variables` are the further ${words} that a prompt may hold."""
    repository = loader.repository
    for path in repository.walk(folder, depth=3):
        below = path[len(folder) + 1 :]
        # An underscore is the way to put a subagent aside.
        if re.search(r"(?:^|/)_", below):
            continue
        if not path.endswith(".md"):
            if standing is Standing.OWN and "/" not in below:
                _report_other_format(loader, path)
        elif "/" not in below and not repository.is_link(path):
            _load_file(loader, path, scope, standing, variables)
        elif standing is Standing.OWN and b"\ndescription:" in repository.read(path).data[:2000]:
            _report_skipped(loader, path, folder)


def _report_other_format(loader: Loader, path: str) -> None:
    stem, extension = posixpath.splitext(path)
    if extension not in (".toml", ".yaml", ".yml") or loader.repository.has_file_entry(f"{stem}.md"):
        return
    if not loader.has_read(path) and re.search(rb"(?m)^description *[:=]", loader.repository.read(path).data[:2000]):
        advice = f"Write {posixpath.basename(stem)}.md, with the fields as frontmatter and the prompt as its body"
        loader.stray(path, "a subagent must be a Markdown file", advice, effect=_NOT_FOUND)


def _report_skipped(loader: Loader, path: str, folder: str) -> None:
    if posixpath.dirname(path) == folder:
        loader.stray(path, "the subagent's file is a link", "Copy the file instead", effect=_NOT_FOUND)
    else:
        advice = f"Move it directly into {loader.repository.relative(folder)}"
        loader.stray(path, "the subagent is in a subfolder", advice, effect=_NOT_FOUND)


def _load_file(loader: Loader, path: str, scope: Scope, standing: Standing, variables: tuple[str, ...]) -> None:
    document = read_frontmatter(loader.open(path, standing), SUBAGENT_FRONTMATTER)
    if remote_names := _remote_subagents(document):
        loader.setup.subagents += [Subagent(name, scope) for name in remote_names]
        return
    fields, file_name = document.root, posixpath.basename(path).removesuffix(".md")
    subagent = Subagent(fields.text_at("name") or file_name, scope, fields, file_name=file_name)
    if not loader.parses(document, _LOSS):
        subagent.loaded = document.source.withheld
    elif document.block is None:
        _report_no_frontmatter(loader, document, file_name)
        return
    elif standing is Standing.GUEST and (foreign := _foreign_field(fields)):
        _report_shared(loader, foreign)
        subagent.loaded = False
    else:
        checked = loader.check(fields, "gemini/profile", _LOSS)
        checked |= loader.refuse_duplicates(document, lambda _: True, _LOSS)
        has_valid_tools = _check_tools(loader, fields)
        subagent.loaded = _has_free_name(loader, subagent) and has_valid_tools and not _drops_subagent(checked)
    loader.setup.subagents.append(subagent)
    if subagent.loaded:
        _fill(loader, subagent, fields)
        _check_placeholders(loader, document, variables)


def _drops_subagent(checked: Checked) -> bool:
    """Any fault does, except for a key that is ignored inside one of its servers."""
    return any(len(path) < 2 for path in checked.dropped)


def _foreign_field(fields: Node) -> Node | None:
    """A field that is right for the plugin which shares the folder, and so cannot simply be corrected."""
    tools = fields.get("tools")
    if tools and not all(is_valid_for_subagent(name.text) for name in tools.strings()):
        return tools
    unknown = [each.node for each in validate(fields, "gemini/profile") if each.keyword == "additionalProperties"]
    return unknown[0] if unknown else None


def _report_shared(loader: Loader, field: Node) -> None:
    fault = f"the extension supplies this folder too, and {quote(field.key)} is written for another host"
    advice = "Move the file to another folder, and list it under agents in plugin.json"
    defect = Defect(field.key_place, fault, "drops the subagent, with an error at each start", advice)
    loader.record(RuleId.UNKNOWN_TOOL if field.key == "tools" else RuleId.UNKNOWN_KEY, defect, voids=True)


def _remote_subagents(document: Frontmatter) -> list[str]:
    """The names in a file whose frontmatter is a list of remote subagents."""
    if not document.problem or document.block is None:
        return []
    parsed = parse_yaml(Place(document.source, document.block).text)
    if not isinstance(parsed, Parsed) or not isinstance(parsed.data, list):
        return []
    cards = ("agent_card_url", "agent_card_json")
    entries = [entry for entry in parsed.data if isinstance(entry, dict) and not entry.keys().isdisjoint(cards)]
    return [str(entry.get("name")) for entry in entries]


def _report_no_frontmatter(loader: Loader, document: Frontmatter, file_name: str) -> None:
    place, fault = first_line(document.source), "there is no frontmatter"
    if file_name.lower() in ("readme", "index", "agents", "gemini", "claude"):
        defect = Defect(
            place, fault, "complains about it at each start", "Start the file's name with _", Excuse.LITTLE_LOST
        )
    else:
        defect = Defect(place, fault, _LOSS, "Start the file with ---, a name, a description and ---")
    loader.record(RuleId.FRONTMATTER_NOT_READ, defect, voids=True)


def _check_tools(loader: Loader, fields: Node) -> bool:
    """Record the names that drop the subagent, in one finding. Returns whether there are none."""
    tools = fields.get("tools")
    if tools is None:
        return True
    # A string is refused in any case; its names are checked too, so that one round of fixes is enough.
    if isinstance(tools.value, str):
        names = [name.strip() for name in tools.value.split(",") if name.strip()]
    else:
        names = [entry.value for entry in tools.elements() if isinstance(entry.value, str)]
    invalid = {name: _meant_by(name) for name in names if not is_valid_for_subagent(name)}
    if not invalid:
        return True
    fault = f"there is no tool called {listed(map(quote, invalid), 'or', 4)}"
    replacements = list(dict.fromkeys(filter(None, invalid.values())))
    unknown = [quote(name) for name, meant in invalid.items() if meant is None]
    steps = [f"write {listed(replacements, limit=6)}"] if replacements else []
    steps += [f"correct or remove {listed(unknown, limit=3)}"] if unknown else []
    advice = ", and ".join(steps)
    # Without its pattern, an entry would grant more than was written.
    fix = None if unknown or any("(" in name for name in invalid) else _replace_tools(tools, invalid)
    place = tools.part(next(iter(invalid)))
    defect = Defect(place, fault, _LOSS, advice[0].upper() + advice[1:], "error", fix)
    loader.record(RuleId.UNKNOWN_TOOL, defect, voids=True)
    return False


def _meant_by(name: str) -> str | None:
    tool = name.partition("(")[0]
    if is_valid_for_subagent(tool):
        return tool
    slip = slip_in(tool)
    return slip.meant if slip and slip.meant and is_valid_for_subagent(slip.meant) else None


def _replace_tools(tools: Node, meant: dict[str, str | None]) -> Fix | None:
    changes: list[Edit] = []
    for entry in tools.elements():
        if name := meant.get(entry.text):
            fix = edits.set_value(entry, name, safe=False)
            changes += fix.edits if fix else ()
    return Fix("Use Gemini CLI's tool names", tuple(changes), safe=False) if changes else None


def _has_free_name(loader: Loader, subagent: Subagent) -> bool:
    if subagent.name not in BUILT_IN_SUBAGENTS or subagent.place is None:
        return True
    defect = Defect(
        subagent.place, f"{quote(subagent.name)} is a built-in subagent", "keeps its own", "Rename this one"
    )
    loader.record(RuleId.DUPLICATE_NAME, defect, voids=True)
    return False


def _fill(loader: Loader, subagent: Subagent, fields: Node) -> None:
    subagent.model = fields.get("model")
    tools = fields.get("tools")
    if tools and "*" not in tools.value:
        subagent.tools = frozenset("grep_search" if name == OLD_GREP else name for name in tools.value)
        subagent.restriction = tools
    for entry in fields.members("mcp_servers"):
        mcp.check_environment(loader, entry)


def _check_placeholders(loader: Loader, document: Frontmatter, variables: tuple[str, ...]) -> None:
    """The prompt is a template, code blocks included."""
    source = document.source
    matches = re.compile(r"(?a)\$\{(\w+)\}").finditer(source.text, document.body_start)
    unknown = [match for match in matches if match[1] not in (*_TEMPLATE_WORDS, *variables)]
    if not unknown:
        return
    first = unknown[0]
    words = dict.fromkeys(quote(match[0], 30) for match in unknown[:_MOST_PLACEHOLDERS])
    fault = f"the prompt is a template, and has no value for {listed(words, 'or', 3)}"
    advice = f"Write ${first[1][:30]}, without the braces"
    defect = Defect(Place(source, Span(*first.span())), fault, "fails every call to the subagent", advice, "error")
    loader.record(RuleId.INVALID_PLACEHOLDER, defect)
