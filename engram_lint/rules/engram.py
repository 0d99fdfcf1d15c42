"""Drift in what `engram link` writes. No layout that a release wrote is an error."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.analysis import engram
from engram_lint.analysis.cuts import cut_links
from engram_lint.model import Defect, Excuse, Hook, Related, RuleId, Scope, Setup, Standing
from engram_lint.repository import Source, Span, lineage
from engram_lint.rules.rule import Subject
from engram_lint.syntax import edits
from engram_lint.syntax.document import Place, first_line
from engram_lint.text.wording import closest, did_you_mean, listed, quote

subject = Subject("Engram")

_ACTOR = "Engram"


@subject.rule(RuleId.ENGRAM_BROKEN_MARKERS, "warning")
def broken_markers(setup: Setup) -> Iterator[Defect]:
    """The markers of Engram's block are unpaired, or one is quoted in prose.

    engram link matches markers as plain text, even inside code, and deletes everything from a start marker to the next
    end marker. With a stray start marker, that is the author's own text. With a stray end marker, a stale copy of the
    block stays for good. Two complete blocks are harmless.
    """
    for source in setup.managed:
        for start, end, restart in engram.blocks_in(source):
            if start and end and restart:
                effect = f"deletes everything from here to line {Place(source, end).line} on its next link"
                related = (Related(Place(source, restart), "the block starts here"),)
                yield Defect(
                    Place(source, start),
                    "this start marker is above the real one",
                    effect,
                    "Remove or reword it",
                    related=related,
                )
            elif start and not end:
                effect = "appends a new block, and on the link after that deletes all the text in between"
                yield Defect(
                    Place(source, start),
                    "this start marker has no end marker",
                    effect,
                    "Add the end marker, or remove this one",
                )
            elif end and not start and Place(source, source.line_at(end.start)).text.strip() == Place(source, end).text:
                effect = "adds a second block and never updates or removes this one"
                yield Defect(
                    Place(source, end),
                    "this end marker has no start marker",
                    effect,
                    "Add the start marker, or delete the stale block",
                )


@subject.rule(RuleId.ENGRAM_GUIDE_MISSING, "warning")
def guide_missing(setup: Setup) -> Iterator[Defect]:
    """Engram's block or skill points to a guide that does not exist.

    The guide holds the approval flow for saving memories, and engram doctor does not notice that it is gone. Unlinking
    one host can delete the guide that another still uses.
    """
    repository = setup.repository
    for source in setup.managed:
        for pointer in re.finditer(r"(?m)^Full (?:guide|protocol): `([^`~\n\0]{0,200}engram\.md)`", source.text):
            # The path counts from wherever `link` ran: some folder above the file.
            folders = lineage(posixpath.dirname(source.path), repository.root)
            if all(repository.lacks(posixpath.normpath(posixpath.join(folder, pointer[1]))) for folder in folders):
                effect = "sends the agent to a missing file for its approval flow"
                yield Defect(
                    Place(source, Span(*pointer.span(1))),
                    f"{quote(pointer[1])} does not exist",
                    effect,
                    "Run engram link again",
                )


@subject.rule(RuleId.ENGRAM_BLOCK_NOT_LOADED, "warning")
def block_not_loaded(setup: Setup) -> Iterator[Defect]:
    """Engram's block is in a file that the host does not read, or past the point where it is cut.

    The block is the last thing in AGENTS.md, so it is the first to go when the chain is too long. AGENTS.override.md
    hides it from Codex. A CLAUDE.md that does not import AGENTS.md hides it from Claude Code, which matters only if
    Engram is linked to Claude Code.
    """
    lost = "never shows it to the model"
    shown = {file.source for file in setup.instructions}
    for source, hider in setup.hidden:
        blocks = _blocks(source)
        if blocks and hider.data.strip() and hider in shown and not _blocks(hider) and _is_linked(setup):
            fault = f"Engram's block is here, but {posixpath.basename(hider.path)} hides this file"
            related = (Related(first_line(hider), "read instead"),)
            yield Defect(Place(source, blocks[0].start), fault, lost, "Copy or import the block there", related=related)
    for link in cut_links(setup):
        cut = link.source.offset_of_byte(link.kept)
        blocks = _blocks(link.source)
        if link.limit and blocks and all(block.end.start > cut for block in blocks):
            fault = f"Engram's block ends past byte {link.limit:,} of the AGENTS.md chain"
            yield Defect(
                Place(link.source, blocks[0].start),
                fault,
                "does not show all of it to the model",
                "Shorten what comes before it",
            )


def _is_linked(setup: Setup) -> bool:
    """Whether Engram is set up for this host. A host with an AGENTS.md chain needs nothing more."""
    if setup.chains or any(engram.hook_arguments(hook) is not None for hook in setup.hooks):
        return True
    return setup.repository.is_file(f"{setup.repository.root}/{setup.host.folder}/engram.md")


class _Markers(NamedTuple):
    start: Span
    end: Span


def _blocks(source: Source) -> list[_Markers]:
    """The complete blocks."""
    blocks = engram.blocks_in(source)
    return [_Markers(block.restart or block.start, block.end) for block in blocks if block.start and block.end]


@subject.rule(RuleId.ENGRAM_HOOK_MISSING, "warning")
def hook_missing(setup: Setup) -> Iterator[Defect]:
    """Some of Engram's hooks are registered, but not all that it writes for this host.

    Every release that writes hooks writes SessionStart and UserPromptSubmit, so one was lost by hand. For Gemini CLI
    the second is BeforeAgent, and Cursor gets sessionStart alone. For Codex and Claude Code, PreToolUse, PreCompact and
    SubagentStart came with 0.0.29, and their absence is a note.
    """
    written = engram.EVENTS_BY_HOST.get(setup.host.id)
    if written is None:
        return
    registered = [hook for hook in setup.hooks if engram.hook_arguments(hook) is not None]
    first_by_scope: dict[Scope, Hook] = {}
    for hook in registered:
        if setup.standing[hook.handler.source] is not Standing.GUEST:
            first_by_scope.setdefault(hook.scope, hook)
    for scope, first in first_by_scope.items():
        present = {hook.event for hook in registered if hook.scope.meets(scope)}
        place = first.event_node.key_place
        for event, effect in written.required.items():
            if event not in present:
                yield Defect(
                    place, f"Engram's hooks lack {event}", effect, "Run engram link again", actor=_ACTOR, subject=event
                )
        later = [names[0] for names in written.later if present.isdisjoint(names)]
        if later and present.issuperset(written.required):
            fault = f"Engram's hooks lack {listed(later)}, which 0.0.29 adds"
            yield Defect(
                place,
                fault,
                "injects no memory at those points",
                "Run engram upgrade --latest",
                Excuse.MAY_BE_MEANT,
                actor=_ACTOR,
            )


@subject.rule(RuleId.ENGRAM_UNKNOWN_HOST, "error")
def unknown_host(setup: Setup) -> Iterator[Defect]:
    """An engram agent-hook command has no --host, or one that Engram does not know.

    It prints {} and exits 0, so nothing is injected and nothing reports it.
    """
    for hook in setup.hooks:
        arguments, command = engram.hook_arguments(hook), hook.command
        if arguments is None or command is None or None in arguments:
            continue
        given = re.search(r"--host[ =](\S+)", " ".join(map(str, arguments)))
        effect = "prints {} and injects nothing"
        if given is None:
            yield Defect(
                command.place, "engram agent-hook has no --host", effect, f"Add --host {setup.host.id}", actor=_ACTOR
            )
        elif given[1].lower() not in (*engram.HOOK_HOSTS, *engram.HOOK_HOST_ALIASES):
            meant = setup.host.id if setup.host.id in engram.HOOK_HOSTS else closest(given[1], engram.HOOK_HOSTS)
            advice = did_you_mean(meant) if meant else f"Use {listed(engram.HOOK_HOSTS, 'or')}"
            fix = edits.replace_part(command, given[0], f"--host {meant}", safe=False) if meant else None
            yield Defect(
                command.part(given[0]),
                f"{quote(given[1])} is not a host of Engram's",
                effect,
                advice,
                fix=fix,
                actor=_ACTOR,
            )
