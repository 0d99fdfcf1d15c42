"""AGENTS.md chains that pass the limit, or nearly do."""

from collections.abc import Iterator

from engram_lint.analysis.cuts import NEARLY_FULL, Cut, cuts_in, first_lost, headings_lost
from engram_lint.model import Defect, Excuse, InstructionChain, Related, Setup
from engram_lint.repository import Source
from engram_lint.syntax.document import first_line
from engram_lint.text.wording import counted, listed, quote

_RAISE_THE_LIMIT = "raise project_doc_max_bytes in .codex/config.toml"
_MOST_FILES_ABOVE = 50


def chain_too_large(setup: Setup) -> Iterator[Defect]:
    for cut in cuts_in(setup):
        if cut.link.limit > 0:
            yield _cut(setup, cut)
        elif cut.link.limit_node:
            place, advice = cut.link.limit_node.place, "Remove the line, or give a number of bytes"
            yield Defect(place, "project_doc_max_bytes is 0", "reads no AGENTS.md at all", advice, "warning")
    for link in setup.chains:
        before = link.above.total if link.above else 0
        if before < link.limit * NEARLY_FULL <= link.total <= link.limit:
            yield _nearly_full(link)


def _cut(setup: Setup, cut: Cut) -> Defect:
    link, source = cut.link, cut.link.source
    over = link.total - link.limit
    fault = f"{_files_that(link, 'is', 'are')} {counted(over, 'byte')} over the limit of {_size(link.limit)}"
    effect = "stops reading here" if link.kept else "reads none of this file"
    lost = [quote(title, 40) for title in headings_lost(source, link.kept)]
    if lost and link.kept:
        effect += f", before {listed(lost, limit=3)}"
    if cut.dropped:
        effect += f", and never reads {counted(len(cut.dropped), 'AGENTS.md file')} below"
    related = _related(link) + tuple(Related(first_line(dropped), "never read") for dropped in cut.dropped)
    defect = Defect(first_lost(source, link.kept), fault, effect, _advice(setup, link), related=related, amount=over)
    defect = defect._replace(measured=_sources(link))
    if defect.carriage_returns >= over:
        defect = defect._replace(fault=f"{fault}, because of CRLF line ends")
    loses_only_blanks = len(source.data) == source.size and not source.data[link.kept :].strip()
    if loses_only_blanks and not cut.dropped:
        return defect._replace(severity=Excuse.LITTLE_LOST)
    return defect


def _advice(setup: Setup, link: InstructionChain) -> str:
    if link.above is None:
        return f"Shorten it, or {_RAISE_THE_LIMIT}"
    largest = max((part.source for part in link), key=lambda source: source.size)
    name = setup.repository.relative(largest.path)
    if largest is link.source:
        name = "this file"
    elif "/" not in name:
        name = f"the root {name}"
    return f"Shorten {name} ({largest.size:,} bytes), or {_RAISE_THE_LIMIT}"


def _nearly_full(link: InstructionChain) -> Defect:
    share = link.total * 100 // link.limit
    return Defect(
        first_line(link.source),
        f"{_files_that(link, 'takes', 'take')} {share}% of the limit of {_size(link.limit)}",
        f"will stop reading after {counted(link.limit - link.total, 'more byte')}",
        "Move detail into files that it points to",
        Excuse.NOT_YET,
        related=_related(link),
        amount=link.total,
        subject="nearly full",
        measured=_sources(link),
    )


def _sources(link: InstructionChain) -> tuple[Source, ...]:
    return tuple(part.source for part in link)


def _files_that(link: InstructionChain, singular_verb: str, plural_verb: str) -> str:
    above = len(list(link)) - 1
    if above == 0:
        return f"this file {singular_verb}"
    if above == 1:
        return f"this file and the AGENTS.md above it {plural_verb}"
    return f"this file and the {above} AGENTS.md files above it {plural_verb}"


def _size(limit: int) -> str:
    return f"{limit // 1024} KiB" if limit % 1024 == 0 else counted(limit, "byte")


def _related(link: InstructionChain) -> tuple[Related, ...]:
    related = []
    for part in list(link)[:-1][:_MOST_FILES_ABOVE]:
        if part.kept:
            related.append(Related(first_line(part.source), f"takes {part.kept:,} bytes first"))
    if link.limit_node:
        related.append(Related(link.limit_node.place, "the limit"))
    return tuple(related)
