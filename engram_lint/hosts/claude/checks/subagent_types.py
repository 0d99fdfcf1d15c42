"""The subagents that a prompt tells the model to start, by the Agent tool's subagent_type."""

from collections.abc import Iterator

from engram_lint.analysis.prompts import Prompt, prompts_of
from engram_lint.hosts.claude.frontmatter import FRONTMATTER
from engram_lint.model import Defect, Excuse, Related, Setup, Standing, Subagent
from engram_lint.repository import Source, Span
from engram_lint.syntax import markdown
from engram_lint.syntax.document import Edit, Fix, Place, first_line
from engram_lint.syntax.frontmatter import read_frontmatter
from engram_lint.text import lazy
from engram_lint.text.wording import folded, near_miss, quote

# subagent_type="a", "subagent_type": "a", `subagent_type: a` and **subagent_type**: `a`.
_NAMED = lazy.pattern(
    r"""(?m)subagent_type[`"'*]{0,3} ?[:=] ?[`"'*]{0,3}([A-Za-z][\w:-]{0,99}+)(?<![:-])(?=[`"',)]|[ \t]*\r?$)"""
)
_PLACEHOLDER = lazy.pattern(r"(?i)^(?:str|string|x+|foo)$|(?:^|[-_:])(?:name|type|your|my|example)(?:$|[-_:])")
# Another tool's hidden folder, or material to copy.
_NOT_FOR_THIS_PROJECT = lazy.pattern(r"(?i)(?:^|/)(?:\.(?!claude/)[^/]+|templates?|examples?|fixtures?|docs)/")
# The Agent tool takes these, though no list of subagents shows them.
_ALWAYS_KNOWN = ("fork",)


def unknown_subagent(setup: Setup) -> Iterator[Defect]:
    prompts = [prompt for prompt in prompts_of(setup) if b"subagent_type" in prompt.source.data]
    if not prompts:
        return
    subagents = _Subagents(setup)
    for prompt in prompts:
        if setup.standing.get(prompt.source) is not Standing.OWN:
            continue
        own_plugin = prompt.scope.plugin if prompt.scope else ""
        for name, places in _mentions(prompt).items():
            if not subagents.may_exist(name) and not _PLACEHOLDER.search(name):
                defect = _defect(name, places, subagents.meant_by(name, own_plugin))
                is_in_project = prompt.scope is not None and prompt.scope.level == "project"
                if defect.is_excused and is_in_project and (file := _misplaced_file(setup, name)):
                    advice = f"Move {setup.repository.relative(file.path)} to .claude/agents/{name}.md"
                    related = (*defect.related, Related(first_line(file), "not read here"))
                    defect = defect._replace(advice=advice, severity=None, related=related)
                yield defect


def _misplaced_file(setup: Setup, name: str) -> Source | None:
    """A file that defines this very subagent, unless an installer may copy it into the user's folder."""
    repository = setup.repository
    if any(entry.lower().startswith("install") for entry in repository.entries(repository.root)):
        return None
    for path in (*repository.files_named(f"{name}.md"), *repository.files_named("agent.md")):
        below = repository.relative(path)
        if _NOT_FOR_THIS_PROJECT.search(below) or (name not in below.split("/") and f"/{name}.md" not in path):
            continue
        fields = read_frontmatter(repository.read(path), FRONTMATTER).root
        if fields.text_at("name") == name and fields.text_at("description"):
            return fields.source
    return None


def _mentions(prompt: Prompt) -> dict[str, list[Place]]:
    places: dict[str, list[Place]] = {}
    for match in markdown.suspects(_NAMED, prompt.source, prompt.start):
        places.setdefault(match[1], []).append(Place(prompt.source, Span(*match.span(1))))
    return places


class _Subagents:
    """Every subagent of the repository: a prompt may count on any of its plugins being installed."""

    def __init__(self, setup: Setup) -> None:
        self._by_name = {subagent.name: subagent for subagent in setup.subagents if subagent.loaded}
        self._names = tuple(self._by_name)
        self._plugins = {
            subagent.scope.plugin for subagent in setup.subagents if subagent.scope and subagent.scope.plugin
        }
        # One that fails to load has a finding of its own. Claude Code ignores letter case and separators.
        known = [*setup.known_agents, *_ALWAYS_KNOWN, *(subagent.name for subagent in setup.subagents)]
        self._known = set(map(folded, known))
        self._by_short_name: dict[str, list[Subagent]] = {}
        for subagent in self._by_name.values():
            for short in {folded(subagent.name.rpartition(":")[2]), folded(subagent.file_name)}:
                self._by_short_name.setdefault(short, []).append(subagent)

    def may_exist(self, name: str) -> bool:
        plugin, colon, _ = name.partition(":")
        return folded(name) in self._known or (bool(colon) and plugin not in self._plugins)

    def meant_by(self, name: str, own_plugin: str) -> Subagent | None:
        """The subagent whose file or unprefixed name this is, or else the one that it misspells."""
        plugin = name.partition(":")[0] if ":" in name else own_plugin
        namesakes = self._by_short_name.get(folded(name.rpartition(":")[2]), [])
        for subagent in namesakes:
            if subagent.scope and subagent.scope.plugin == plugin:
                return subagent
        if len(namesakes) == 1:
            return namesakes[0]
        return self._by_name.get(near_miss(name, self._names) or "")


def _defect(name: str, places: list[Place], meant: Subagent | None) -> Defect:
    repeats = tuple(Related(place, "named again") for place in places[1:])
    defect = Defect(places[0], f"no subagent is called {quote(name)}", "refuses to start it", "", related=repeats)
    if meant:
        fix = Fix(f"Write {meant.name}", tuple(Edit(place.span, meant.name) for place in places), safe=False)
        return defect._replace(advice=f"Did you mean {quote(meant.name, 120)}?", fix=fix)
    if ":" in name:
        return defect._replace(advice="Add it to that plugin, or name another")
    # A name without a plugin's prefix may be that of a subagent in the user's own folder.
    return defect._replace(
        advice="Define it, or list it in known-agents if it is your own", severity=Excuse.MAY_BE_ELSEWHERE
    )
