"""Instruction files that are cut, hidden or never loaded."""

import posixpath
import re
from collections.abc import Iterator

from engram_lint.analysis.cuts import first_lost, including_headings
from engram_lint.hosts import programs
from engram_lint.loading.companions import is_copy
from engram_lint.model import Defect, Excuse, Related, RuleId, Setup, Standing
from engram_lint.model.host import Host
from engram_lint.repository import Source, Span
from engram_lint.rules.rule import Subject
from engram_lint.syntax import markdown
from engram_lint.syntax.document import Edit, Fix, Place, first_line
from engram_lint.text import lazy
from engram_lint.text.wording import quote

subject = Subject("Instructions")


subject.recorded(
    RuleId.AGENTS_MD_CHAIN_TOO_LARGE,
    "error",
    """The AGENTS.md files from the root down to some folder exceed Codex's budget, so the end is cut.

    Codex reads one file in each folder (AGENTS.override.md, else AGENTS.md, else a fallback name) until 32,768 bytes,
    or project_doc_max_bytes, are spent. The cut is exact to the byte, the model is not told, and it falls on the
    deepest and most specific file. A nested checkout starts a new chain. The finding is at the first line lost, and
    the files below it, which Codex never reaches, are its related places. A chain that reaches 80% of the budget is a
    note. So is a cut where another host that reads the file is set up, and neither a .codex folder nor the text shows
    that Codex is used.
    """,
)


@subject.rule(RuleId.INSTRUCTIONS_TOO_LARGE, "warning", own_files_only=True)
def too_large(setup: Setup) -> Iterator[Defect]:
    """An instruction or rule file is longer than the 16,384 bytes that Devin keeps of each.

    Devin puts a pointer to the full file in place of the rest, so the agent sees it only if it decides to read on.
    """
    for file in setup.instructions:
        source, limit = file.source, file.limit
        if limit is not None and source.size > limit and (source.withheld or source.data[limit:].strip()):
            fault = f"the file has {source.size:,} bytes, {source.size - limit:,} over the limit of {limit:,}"
            effect = f"cuts it here{including_headings(source, limit)}"
            yield Defect(
                first_lost(source, limit),
                fault,
                effect,
                "Split it, or shorten it",
                Excuse.LITTLE_LOST if _is_only_the_end_of_a_block(source, limit) else None,
                amount=source.size - limit,
                measured=(source,),
            )


def _is_only_the_end_of_a_block(source: Source, limit: int) -> bool:
    """Whether no more is cut than the last line of a code block, its fence and comments."""
    rest = re.sub(rb"<!--[^>]{0,200}-->", b"", source.data[limit : limit + 1000]).strip()
    is_all = not source.withheld and source.size < limit + 1000
    return is_all and re.fullmatch(rb"(?:[^\n]{0,100}\n```)?", rest) is not None


@subject.rule(RuleId.AGENTS_MD_HIDDEN, "warning")
def hidden(setup: Setup) -> Iterator[Defect]:
    """Another file or a setting keeps the host from reading AGENTS.md.

    Codex reads AGENTS.override.md in its place, even a blank one. Claude Code falls back on AGENTS.md only where there
    is no CLAUDE.md; a Markdown link or a mention does not load it, only @AGENTS.md or a symbolic link does. Two files
    that are evidently independent get a note. So do near copies, and a CLAUDE.md that declines the import.
    """
    for source, hider in setup.hidden:
        if _loses_something(source, hider) and (defect := _hidden_by(setup.host, source, hider)):
            if defect.severity is None and is_copy(source, hider):
                defect = defect._replace(severity=Excuse.COPY)
            elif defect.severity is None and _a_hook_names_it(setup):
                defect = defect._replace(severity=Excuse.THERE_ANYWAY)
            yield defect


def _a_hook_names_it(setup: Setup) -> bool:
    """Some projects have a hook print the file at the start of each session."""
    return any(hook.event == "SessionStart" and "AGENTS.md" in hook.handler.text_at("command") for hook in setup.hooks)


def _loses_something(source: Source, hider: Source) -> bool:
    text = source.data.strip()
    # Where each file points to the other, the longer one holds the instructions.
    holds_the_instructions = b"AGENTS.md" in hider.data and source.size > hider.size
    is_a_pointer_back = posixpath.basename(hider.path).encode() in source.data[:300] and not holds_the_instructions
    return bool(text) and not hider.withheld and text not in hider.data and not is_a_pointer_back


def _hidden_by(host: Host, source: Source, hider: Source) -> Defect | None:
    name = posixpath.basename(hider.path)
    related = (Related(first_line(source), "not read"),)
    if not hider.data.strip():
        effect = "reads it in place of AGENTS.md, and gets nothing from this folder"
        return Defect(first_line(hider), f"{name} is blank", effect, "Delete it", "error", related=related)
    if "override" in name:
        return _side_by_side(hider, "Merge them, if both should apply", related)
    hiders_folder, folder = posixpath.dirname(hider.path), posixpath.dirname(source.path)
    if hiders_folder in (folder, f"{folder}/{host.folder}"):
        return _not_imported(hider, f"@{posixpath.relpath(source.path, hiders_folder)}", related)
    fault = f"there is a {name} at the root and none in this folder"
    advice = f"Add a {host.own.instruction_files[0]} here that holds @AGENTS.md"
    return Defect(first_line(source), fault, "does not read this file", advice, Excuse.MAY_BE_MEANT)


def _side_by_side(hider: Source, advice: str, related: tuple[Related, ...]) -> Defect:
    fault = f"{posixpath.basename(hider.path)} is beside AGENTS.md"
    return Defect(first_line(hider), fault, "reads only this one", advice, Excuse.MAY_BE_MEANT, related=related)


_DEFERS = lazy.pattern(
    r"(?i)\]\(|\b(?:see|read|follow|refer|consult|check|use|load|import|live[sd]?|are in|is in"
    r"|found in|moved|source of truth"
    r"|canonical|instructions|guidelines|conventions|rules|voir|lire|lisez|suivez|consultez)\b"
)
_READERS = "|".join(host.id for host in programs() if host.also_reads.includes("AGENTS.md"))
_ABOUT_UPKEEP = lazy.pattern(
    rf"(?i)\b(?:sync|mirror|updat|generat|cop(?:y|ie)|duplicat|edit|other (?:agents|tools)|{_READERS})"
)

# The author has decided against the import.
_DECLINES = lazy.pattern(
    r"(?i)\bon[ -]demand\b|\bnot\W{1,6}imported\b"
    r"|\b(?:do not|don't|never|no need to)\W{1,6}(?:import|(?:load|read)\W{1,3}AGENTS)"
)
# "Each package has its own AGENTS.md" is about other files.
_OF_OTHER_FOLDERS = lazy.pattern(r"(?i)\b(?:own|nested|nearest|closest|local|per-\w+|\w+-level)[ `*\[]+\Z")
# Record what you learn in AGENTS.md.
_AS_A_PLACE_TO_WRITE = lazy.pattern(
    r"(?i)(?:^|[,.:;\n-] ?|\b(?:and|then) )(?:record|write|add|append|log|save|document) (?:[^.,;\n]|\.\w){0,120}"
    r"\b(?:in|into|to) (?:(?:[^.,;\n]|\.\w){1,60} or )?[`*\[]*\Z"
)
# - `AGENTS.md` - Workflow and commit guidelines. It describes the file, and gives no order.
_ENTRY_OF_A_LIST = lazy.pattern(
    r"(?i)\s*[-*] [`*]*AGENTS\.md[`*]* ?[-–—:] (?!.*\b(?:read|follow|must|source of truth|canonical)\b)"
)
# A file this short that names AGENTS.md is there to point to it.
_SHORT_FILE = 400


def _not_imported(hider: Source, meant: str, related: tuple[Related, ...]) -> Defect | None:
    # An import that fails has a finding of its own.
    if re.search(r"@[./]*AGENTS\.md", hider.text) and not re.search(r"`@[./]*AGENTS\.md|```", hider.text):
        return None
    mention = _deferring_mention(hider)
    if mention is None:
        return _side_by_side(hider, f"Add {meant}, if both should apply", related)
    end = len(hider.text)
    gap = hider.newline if hider.text.endswith("\n") else hider.newline * 2
    fix = Fix(f"Add {meant}", (Edit(Span(end, end), gap + meant + hider.newline),), safe=False)
    fault = f"{posixpath.basename(hider.path)} refers to AGENTS.md without importing it"
    return Defect(mention, fault, "does not load AGENTS.md", f"Add the line {meant}", fix=fix, related=related)


def _deferring_mention(hider: Source) -> Place | None:
    """Where the file sends its reader to AGENTS.md, and does not merely speak of it."""
    for line in hider.text.splitlines():
        if "AGENTS.md" in line and _DECLINES.search(line[:1000]):
            return None
    for mention in markdown.suspects(re.compile(r"(?<![\w/-])(?:\.\.?/)?AGENTS\.md"), hider):
        line = Place(hider, hider.line_at(mention.start())).text[:1000]
        # A folder called rules or instructions gives no order.
        prose = re.sub(r"`[^`\s]*/[^`\s]*`", "", line)
        defers = len(hider.data) < _SHORT_FILE or (_DEFERS.search(prose) and not _ABOUT_UPKEEP.search(line))
        before = hider.text[max(mention.start() - 40, 0) : mention.start()]
        # A row in a table of documents lists the file among others.
        is_listed = line.lstrip().startswith("|") and not _DEFERS.search(line.replace("](", ""))
        is_listed |= bool(_ENTRY_OF_A_LIST.match(line)) and len(hider.data) >= _SHORT_FILE
        if is_listed or _AS_A_PLACE_TO_WRITE.search(hider.text[max(mention.start() - 220, 0) : mention.start()]):
            continue
        if _OF_OTHER_FOLDERS.search(before.replace("root-level", "")):
            continue
        if not defers or markdown.in_code_block(hider, mention.start()) or markdown.in_comment(hider, mention.start()):
            continue
        return Place(hider, Span(*mention.span()))
    return None


@subject.rule(RuleId.IMPORT_NOT_LOADED, "warning")
def import_not_loaded(setup: Setup) -> Iterator[Defect]:
    """An @path import brings nothing in.

    Claude Code resolves an import from the importing file's folder, follows four hops, and drops a missing one without
    any message. Package scopes, handles and anything in code are not imports. Codex and Devin expand no imports at all.
    """
    repository = setup.repository
    if setup.host.expands_imports:
        return
    loaded_anyway = {file.source.real for file in setup.instructions}
    for file in setup.instructions:
        source = file.source
        is_guest = setup.standing.get(source) is Standing.GUEST
        if b"@" not in source.data or not (is_guest or "/AGENTS" in source.real):
            continue
        for line in markdown.suspects(re.compile(r"(?m)^@([\w./-]{1,300}\.\w+)(?=[ \t]*\r?$)"), source):
            target = posixpath.normpath(f"{posixpath.dirname(source.path)}/{line[1]}")
            if (
                repository.is_file(target)
                and not target.endswith("/AGENTS.md")
                and repository.real(target) not in loaded_anyway
                and markdown.is_prose(source, line.start())
            ):
                fault, effect = f"{quote(line[0])} is another host's import syntax", "passes it on as plain text"
                advice = "Copy the text in, or tell the agent to read the file"
                yield Defect(
                    Place(source, Span(*line.span())),
                    fault,
                    effect,
                    advice,
                    None if setup.in_use else Excuse.HOST_NOT_IN_USE,
                )


subject.recorded(
    RuleId.RULE_NEVER_LOADS,
    "warning",
    """A rule file never loads by itself, or not for the files that it names.

    A pattern may be one that the host cannot match, or stand under a key that it does not read.

    Without a trigger, Devin selects a rule by its globs, else by its description; with neither it waits to be asked. A
    glob that starts with a folder is a note: it never matched in published runs, though older documentation shows one.
    """,
    own_files_only=True,
)
