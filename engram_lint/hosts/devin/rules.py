"""Devin's rule files, and what makes each one load."""

import re

from engram_lint.hosts.devin.facts import RULE_BYTES
from engram_lint.hosts.devin.formats import FRONTMATTER
from engram_lint.hosts.devin.skills import read_fields
from engram_lint.loading.companions import is_for_one_task, is_set_aside
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, InstructionFile, RuleId, Scope, Standing
from engram_lint.repository import Span
from engram_lint.syntax.document import Edit, Fix, Node, Obstacle, Place, first_line
from engram_lint.syntax.frontmatter import Frontmatter, read_frontmatter
from engram_lint.syntax.yaml_errors import double_quoted
from engram_lint.text.wording import quote

_LOSS = "never loads this rule"
_UNQUOTED_GLOBS = r"""globs:[ \t]+([^\s\["'].*?)(?:\s+#.*|\s*)"""
# The field by which each trigger selects the rule.
_SELECTED_BY = {"glob": "globs", "model_decision": "description", "agent": "description"}


def load_folder(loader: Loader, folder: str, scope: Scope) -> None:
    for path in loader.repository.walk(folder):
        if not path.endswith(".md") or is_set_aside(loader.repository, path):
            continue
        source = loader.open(path)
        document = read_frontmatter(source, FRONTMATTER)
        if _is_manual_anyway(document):
            loader.parses(
                document, "ignores every field, and takes the rule as manual", Excuse.THERE_ANYWAY, voids=False
            )
            continue
        if _report_globs_as_text(loader, document):
            continue
        document, loaded = read_fields(loader, source, "devin/rule", _LOSS)
        fields = document.root
        if not loaded or document.problem or source.withheld or not _loads_by_itself(loader, fields):
            continue
        if fields.value_at("trigger") == "always_on":
            loader.setup.instructions.append(InstructionFile(source, scope, RULE_BYTES))
        else:
            globs = tuple(node.text for node in fields.elements("globs"))
            loader.setup.instructions.append(InstructionFile(source, None, RULE_BYTES, globs))


def load_cursor_folder(loader: Loader, folder: str, scope: Scope) -> None:
    """Cursor's frontmatter is seldom valid YAML, and no source says how Devin reads it. So only its lines are read."""
    for name in loader.repository.entries(folder):
        path = f"{folder}/{name}"
        if not name.endswith((".md", ".mdc")) or not loader.repository.is_file(path):
            continue
        source = loader.open(path, Standing.CONTEXT)
        block = FRONTMATTER.block.match(source.text)
        if block and re.search(r"(?m)^alwaysApply:[ \t]*true\b", block[1]):
            loader.setup.instructions.append(InstructionFile(source, scope, RULE_BYTES))
        elif block and re.search(r"(?m)^(?:globs|description):[ \t]*\S", block[1]):
            loader.setup.instructions.append(InstructionFile(source, None, RULE_BYTES))


def _is_manual_anyway(document: Frontmatter) -> bool:
    """A rule without fields is a manual one, so that trigger loses nothing by going unseen."""
    is_unseen = document.problem is not None and document.problem.obstacle is Obstacle.FRONTMATTER
    return is_unseen and re.search(r"(?m)^trigger:[ \t]*[\"']?manual\b", document.source.text) is not None


def _report_globs_as_text(loader: Loader, document: Frontmatter) -> bool:
    """Other hosts take `globs: *.ts, *.js`. The usual advice, to quote it or to put it in brackets, is not enough."""
    source, problem = document.source, document.problem
    if problem and problem.obstacle is Obstacle.SYNTAX:
        line = re.compile(_UNQUOTED_GLOBS).fullmatch(source.text, *source.line_at(problem.span.start))
        if line is None:
            return False
        rule, place, fault = RuleId.INVALID_SYNTAX, Place(source, problem.span), problem.fault
        text, span = line[1], Span(*line.span(1))
    else:
        node = document.root.get("globs")
        if node is None:
            return False
        # YAML takes the pattern {a,b} for a mapping without values.
        is_braces = isinstance(node.value, dict) and bool(node.value) and not any(node.value.values())
        text = node.value_place.text if is_braces else node.text
        if not (is_braces or isinstance(node.value, str)) or not text.strip():
            return False
        rule, place, fault = RuleId.INVALID_VALUE, node.place, "globs is text, but must be a list"
        span = node.location.value
    # A comma inside braces belongs to its pattern.
    patterns = [piece.strip(" \t\n\"'[]") for piece in re.findall(r"(?:[^,{]|\{[^}]*+\}?+)++", text)]
    as_list = "[" + ", ".join(double_quoted(pattern) for pattern in patterns if pattern) + "]"
    fix = Fix("Write globs as a list", (Edit(span, as_list),), safe=False)
    advice = f"Write globs: {as_list}" if len(as_list) <= 80 else "Write a list, with each pattern in quotes"
    loader.record(rule, Defect(place, fault, _LOSS, advice, fix=fix), voids=True)
    return True


def _loads_by_itself(loader: Loader, fields: Node) -> bool:
    trigger = fields.text_at("trigger")
    if not (trigger or fields.elements("globs") or fields.text_at("description")):
        fault = "the rule has no trigger, globs or description"
        effect = "loads the rule only when someone asks for it"
        advice = "Add frontmatter with trigger: always_on, or trigger: manual if that is meant"
        severity = Excuse.MAY_BE_MEANT if is_for_one_task(fields.source) else None
        defect = Defect(first_line(fields.source), fault, effect, advice, severity)
        loader.record(RuleId.RULE_NEVER_LOADS, defect)
        return False
    needed, node = _SELECTED_BY.get(trigger), fields.get("trigger")
    if node and needed and not fields.value_at(needed):
        fault = f"trigger is {trigger}, but there is no {needed}"
        defect = Defect(node.place, fault, "has nothing to select the rule by", f"Add {needed}")
        loader.record(RuleId.RULE_NEVER_LOADS, defect)
    if trigger in ("", "glob"):
        _note_folder_globs(loader, fields)
    return trigger != "manual"


def _note_folder_globs(loader: Loader, fields: Node) -> None:
    """Published runs and older documentation disagree on these."""
    for glob in fields.elements("globs"):
        if re.match(r"[\w.@-]+/", glob.text):
            fault = f"{quote(glob.text)} starts with a folder"
            advice = "If the rule does not load, put **/ in front"
            loader.record(
                RuleId.RULE_NEVER_LOADS, Defect(glob.place, fault, "may never match it", advice, Excuse.UNVERIFIED)
            )
            return
