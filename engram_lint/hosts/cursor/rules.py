"""Cursor's rules: which files are rules, and when each is attached."""

import posixpath
import re

from engram_lint.hosts.cursor.formats import LINE_BY_LINE, folded_description, is_readable, list_items, read_fields
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, InstructionFile, RuleId, Scope, Standing
from engram_lint.repository import Kind, Span
from engram_lint.syntax import edits
from engram_lint.syntax.document import Edit, Fix, Node, Place, first_line
from engram_lint.syntax.frontmatter import read_frontmatter
from engram_lint.text.wording import near_miss, quote

_BY_HAND = "attaches the rule only when someone mentions it with @"
# What Claude Code, Copilot and Kiro call globs.
_OTHER_GLOB_KEYS = ("paths", "applyTo", "fileMatchPattern")
# How Devin, Windsurf and Kiro say alwaysApply: true.
_OTHER_ALWAYS = {"trigger": "always_on", "inclusion": "always"}
_BELOW_A_HEADING = (
    r"(?:(?:#|//).*\n|\r?\n){1,10}---\r?\n(?:\w+:.*\n){0,5}(?:alwaysApply: *true|(?:globs|description): *\S)"
)
_EVERY_FILE = ("*", "**", "**/*", "*.*", "**/*.*")


def load(loader: Loader, home: str, scope: Scope) -> None:
    folder = f"{home}/rules"
    paths = list(loader.repository.walk(folder))
    for path in paths:
        if path.endswith(".mdc"):
            load_rule(loader, path, scope)
    has_rules = any(path.endswith(".mdc") for path in paths)
    for path in paths:
        if path.endswith(".md"):
            _report_markdown_file(loader, path, has_rules)
        elif path.endswith((".mdx", ".markdown", ".txt")) and _is_lost_rule(loader, path):
            meant = posixpath.basename(path).rpartition(".")[0] + ".mdc"
            loader.stray(path, "a rule's name must end in .mdc", f"Rename it to {meant}")
    _report_outside_the_folder(loader, home)


def load_rule(loader: Loader, path: str, scope: Scope, standing: Standing = Standing.OWN) -> None:
    source = loader.open(path, standing)
    document = read_fields(loader, source, f"sees no fields, and {_BY_HAND}")
    if not is_readable(source):
        return
    fields = document.root
    is_always_on = fields.text_at("alwaysApply").lower() == "true"
    globs = fields.get("globs")
    patterns = list_items(globs) if globs else []
    if is_always_on:
        loader.setup.instructions.append(InstructionFile(source, scope))
    else:
        loader.setup.instructions.append(InstructionFile(source, None, paths=tuple(patterns)))
    if document.problem:
        return
    if document.block is None and re.match(_BELOW_A_HEADING, source.text):
        fault, advice = "a line comes before the frontmatter", "Move it below the closing ---"
        defect = Defect(first_line(source), fault, f"sees no fields, and {_BY_HAND}", advice, "warning")
        loader.record(RuleId.FRONTMATTER_NOT_READ, defect)
        return
    _report_doubtful_switch(loader, fields)
    _report_trailing_comments(loader, fields)
    if globs and patterns and is_always_on:
        _report_idle_globs(loader, globs, patterns)
    elif globs and patterns:
        _report_disputed_globs(loader, globs, scope)
    elif not is_always_on:
        _report_unattached(loader, fields)


def _report_doubtful_switch(loader: Loader, fields: Node) -> None:
    switch = fields.get("alwaysApply")
    if switch and switch.text.lower() == "true" and switch.value is not True:
        fault = f"alwaysApply is {switch.value_place.text}, and only true is documented"
        fix = edits.set_value(switch, True, safe=True)
        defect = Defect(switch.place, fault, "may not apply the rule always", "Write true", Excuse.UNVERIFIED, fix)
        loader.record(RuleId.INVALID_VALUE, defect)


def _report_trailing_comments(loader: Loader, fields: Node) -> None:
    source = fields.source
    for node in (fields.get("alwaysApply"), fields.get("globs")):
        if node is None or not node.value:
            continue
        end = node.location.value.end
        rest = Place(source, Span(end, source.line_at(end).end), node.path)
        if rest.text.lstrip().startswith("#"):
            effect = "takes it for part of the value in a CLI older than 2026.11.19"
            defect = Defect(
                rest, f"a comment follows {node.key}", effect, "Move it to a line of its own", Excuse.UNVERIFIED
            )
            loader.record(RuleId.INVALID_VALUE, defect)


def _report_idle_globs(loader: Loader, globs: Node, patterns: list[str]) -> None:
    if any(pattern in _EVERY_FILE for pattern in patterns):
        return
    effect = "ignores globs, and attaches the rule to every conversation"
    advice = "Remove globs, or write alwaysApply: false"
    loader.record(
        RuleId.IGNORED_KEY, Defect(globs.key_place, "alwaysApply is true", effect, advice, Excuse.MAY_BE_MEANT)
    )


def _report_disputed_globs(loader: Loader, globs: Node, scope: Scope) -> None:
    """Each of these forms works according to one source, and fails according to another."""
    written = globs.value_place.text
    is_list = isinstance(globs.value, list) or written.startswith("[")
    advice = "The safe form is bare patterns, joined by commas without spaces"
    if re.search(r"\{[^{}]*,", written):
        fault, advice = "globs has braces", f"Write each pattern out. {advice}"
    elif scope.level == "plugin":
        # The plugin reference and Cursor's own template use quotes and lists.
        return
    elif is_list:
        fault = "globs is a list"
    elif written.startswith(('"', "'")):
        fault = "globs is in quotes"
    elif ", " in written:
        fault = "globs has a space after a comma"
    else:
        return
    effect = "may match no file with it, according to some reports"
    loader.record(RuleId.RULE_NEVER_LOADS, Defect(globs.key_place, fault, effect, advice, Excuse.UNVERIFIED))


def _report_unattached(loader: Loader, fields: Node) -> None:
    """For a rule with neither alwaysApply: true nor globs."""
    is_described = bool(fields.text_at("description"))
    effect = "attaches the rule only when the agent asks for it" if is_described else _BY_HAND
    for node in fields.members():
        if meant := _field_meant(node):
            line = Span(node.key_place.span.start, node.location.value.end)
            fault = f"{node.key} is not a field of a rule"
            fix = None
            advice = f"Write {quote(meant, 120)[1:-1]}"
            if fields.get(meant.partition(":")[0]):
                advice += ", in place of the line that sets it now"
            else:
                fix = Fix(advice, (Edit(line, meant),), safe=False)
            loader.record(RuleId.RULE_NEVER_LOADS, Defect(node.key_place, fault, effect, advice, fix=fix))
            return
    if folded := folded_description(fields, "may not read it, and then has nothing to choose the rule by"):
        loader.record(RuleId.FRONTMATTER_CUT_SHORT, folded._replace(severity=Excuse.UNVERIFIED))
    # The editor writes alwaysApply: false into a rule that is meant to be attached by hand.
    elif not is_described and fields.get("alwaysApply") is None and fields.source.text.strip():
        fault = "the rule has no alwaysApply, globs or description"
        advice = "Add alwaysApply: true to its frontmatter, or alwaysApply: false if that is meant"
        loader.record(
            RuleId.RULE_NEVER_LOADS, Defect(first_line(fields.source), fault, _BY_HAND, advice, Excuse.MAY_BE_MEANT)
        )


def _field_meant(node: Node) -> str | None:
    """The line that says in Cursor's words what a misspelt field, or another tool's, was to say."""
    if node.key in ("alwaysApply", "globs"):
        return None
    meant = near_miss(node.key, ("alwaysApply", "globs"))
    if node.text == _OTHER_ALWAYS.get(node.key) or (meant == "alwaysApply" and node.value is True):
        return "alwaysApply: true"
    if (node.key in _OTHER_GLOB_KEYS or meant == "globs") and (patterns := list_items(node)):
        return "globs: " + ",".join(patterns)
    return None


def _report_markdown_file(loader: Loader, path: str, has_rules: bool) -> None:
    repository, name = loader.repository, posixpath.basename(path)
    if (
        name in ("AGENTS.md", "CLAUDE.md")
        or not repository.is_file(path)
        or repository.has_file_entry(f"{path}c")
        or loader.has_read(path)
    ):
        return
    fields = read_frontmatter(repository.read(path), LINE_BY_LINE).root
    fault, advice = "a rule's name must end in .mdc", f"Rename it to {name}c"
    if not repository.is_link(path) and repository.real(path) != path:
        # Through a linked folder the file is some other tool's too, and that one needs the name.
        advice = f"Add a link to it called {name}c"
    if fields.value_at("alwaysApply") is True or fields.value_at("globs"):
        loader.stray(path, fault, advice, "warning")
    elif fields.value_at("description"):
        loader.stray(path, fault, advice)
    elif name == "RULE.md" or not has_rules:
        severity = Excuse.FOR_ANOTHER_HOST if repository.real(path) != path and name != "RULE.md" else None
        if fields.value_at("trigger") != "manual":
            advice += ", and give it alwaysApply, globs or a description"
        loader.stray(path, fault, advice, severity)


def _is_lost_rule(loader: Loader, path: str) -> bool:
    """Whether the file has a rule's own fields, and is neither a rule's source nor material for one."""
    repository = loader.repository
    if not repository.is_file(path) or loader.has_read(path):
        return False
    fields = read_frontmatter(repository.read(path), LINE_BY_LINE).root
    is_attached = fields.value_at("alwaysApply") is True or bool(fields.value_at("globs"))
    return is_attached and not repository.has_file_entry(path.rpartition(".")[0] + ".mdc")


def _report_outside_the_folder(loader: Loader, home: str) -> None:
    repository = loader.repository
    for name, kind in repository.entries(home).items():
        path = f"{home}/{name}"
        if name == "rules" and kind in (Kind.DANGLING, Kind.LOOP):
            loader.broken_link(loader.open(path), "finds no rules here")
        elif name == "rules" and kind is Kind.FILE:
            advice = "Make it a folder, and put the text in an .mdc file there with alwaysApply: true"
            loader.stray(path, ".cursor/rules is a file", advice)
        elif name.endswith(".mdc") and kind is Kind.FILE and not loader.has_read(path):
            loader.stray(path, "the rule is outside .cursor/rules", "Move it into .cursor/rules/")
        elif name.endswith(".md") and _is_lost_rule(loader, path):
            loader.stray(path, "the rule is outside .cursor/rules", f"Move it to .cursor/rules/{name}c")
        elif name == ".cursorrules" and not repository.has_file_entry(f"{posixpath.dirname(home)}/{name}"):
            loader.stray(path, ".cursorrules is inside .cursor", "Move it to the project's root")
        elif kind is Kind.FOLDER and name != "rules" and near_miss(name, ["rules"]):
            for file in repository.walk(path):
                if file.endswith(".mdc") and not loader.has_read(file):
                    loader.stray(file, f"the folder is called {name}", "Rename it to .cursor/rules")
