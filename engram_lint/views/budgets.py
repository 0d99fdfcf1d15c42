"""How much of each of a host's limits is used, in the host's own units."""

from collections import Counter
from collections.abc import Callable

from engram_lint.analysis.cuts import first_lost, headings_lost
from engram_lint.analysis.outputs import output_of
from engram_lint.model import InstructionChain, Listing, Scope, Setup
from engram_lint.model.facts import Moment
from engram_lint.repository import Source, is_within
from engram_lint.repository.paths import shown_path
from engram_lint.repository.source import encode
from engram_lint.syntax import markdown
from engram_lint.views.places import View, at

_LARGEST = 3


def budget_of(setup: Setup, folder: str) -> View:
    """The budgets of sessions in the folder and below it."""

    def is_relevant(scope: Scope | None) -> bool:
        return scope is None or is_within(scope.base, folder) or scope.reaches(folder)

    files = []
    for file in setup.instructions:
        if file.limit and is_relevant(file.scope):
            files.append(_file(file.source, min(file.source.size, file.limit)) | {"limit": file.limit})
    outputs = []
    for hook in setup.hooks:
        output = output_of(setup, hook) if hook.fires and is_relevant(hook.scope) else None
        if output and output.size:
            outputs.append({"event": hook.event, "at": at(hook.handler), "bytes": output.size, "limit": output.limit})
    return {
        "host": setup.host.id,
        "chains": _forest([link for link in setup.chains if is_relevant(Scope("project", link.folder))]),
        "files": files,
        "always_loaded": _always_loaded(setup, folder),
        "skill_listings": [_listing(listing) for listing in setup.listings if is_relevant(listing.scope)],
        "hook_outputs": outputs,
    }


def _always_loaded(setup: Setup, folder: str) -> list[View]:
    """For a host without a limit on them, the instruction files that every conversation in the folder carries."""
    if setup.chains:
        return []
    files = [file for file in setup.instructions if not file.limit and file.scope and file.scope.reaches(folder)]
    files.sort(key=lambda file: -file.source.size)
    return [{"path": shown_path(file.source.path), "bytes": file.source.size} for file in files]


def _forest(links: list[InstructionChain]) -> list[View]:
    views: dict[InstructionChain, View] = {
        link: _file(link.source, link.kept) | {"chain_bytes": link.total, "limit": link.limit, "below": []}
        for link in links
    }
    for link in links:
        if link.above in views:
            views[link.above]["below"].append(views[link])
    return [views[link] for link in links if link.above not in views]


def _file(source: Source, kept: int) -> View:
    is_cut = kept < source.size
    return {
        "path": shown_path(source.path),
        "bytes": source.size,
        "kept_bytes": kept,
        "cut_at_line": first_lost(source, kept).line if is_cut else None,
        "headings_lost": headings_lost(source, kept) if is_cut else [],
        "largest_sections": _largest_sections(source),
    }


def _largest_sections(source: Source) -> list[View]:
    """Sections at the first level of heading that the file uses more than once."""
    headings = markdown.headings(source)
    uses = Counter(heading.level for heading in headings)
    level = min((level for level in uses if uses[level] > 1), default=6)
    tops = [heading for heading in headings if heading.level <= level]
    ends = [*(heading.offset for heading in tops[1:]), len(source.text)]
    sections: list[View] = []
    for top, end in zip(tops, ends, strict=False):
        size = len(encode(source.text[top.offset : end]))
        sections.append({"title": top.title, "line": source.position(top.offset)[0], "bytes": size})
    return sorted(sections, key=lambda section: -section["bytes"])[:_LARGEST]


def _listing(listing: Listing) -> View:
    largest = sorted(listing.costs, key=lambda entry: -entry.cost)[:_LARGEST]
    return {
        "folder": shown_path(listing.scope.base),
        "skills": len(listing.costs),
        "used": sum(cost for _, cost in listing.costs),
        "limit": listing.budget,
        "unit": listing.unit,
        "largest": [{"name": skill.name, "used": cost} for skill, cost in largest],
    }


def tokens_of(setup: Setup, folder: str, count: Callable[[str], int]) -> View:
    """What a session in the folder always carries, and what it loads only when it needs it."""
    nearest = max((session for session in setup.sessions if is_within(folder, session)), key=len, default="")
    kept = {link.source: link.kept for link in setup.sessions.get(nearest) or ()}
    always = {"instructions": 0, "skill_listing": 0, "hook_output": 0}
    on_demand = {"instructions": 0, "skills": 0, "profiles": 0}
    for source, scope, limit, _ in setup.instructions:
        text = source.data[: kept.get(source, limit)].decode("utf-8", "replace")
        (always if scope and scope.reaches(folder) else on_demand)["instructions"] += count(text)
    for skill in (skill for skill in setup.skills if skill.loaded and skill.scope.level != "loose"):
        if skill.by_model and skill.scope.reaches(folder):
            always["skill_listing"] += count(f"- {skill.name}: {skill.description}\n")
        on_demand["skills"] += count(skill.source.data.decode("utf-8", "replace"))
    for subagent in setup.subagents:
        if subagent.loaded and subagent.fields and not subagent.fields.path:
            on_demand["profiles"] += count(subagent.fields.source.data.decode("utf-8", "replace"))
    for hook in setup.hooks:
        if (
            hook.fires
            and setup.meaning_of(hook) is Moment.SESSION_START
            and setup.host.hooks.events[hook.event].adds_context
            and hook.scope.reaches(folder)
            and (output := output_of(setup, hook))
        ):
            always["hook_output"] += count(output.text[: output.limit])
    return {"always": always, "on_demand": on_demand}
