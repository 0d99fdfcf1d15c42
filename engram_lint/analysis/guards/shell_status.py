"""Follows a shell command's exit status outward, to see whether it becomes the status of the whole script."""

import re
from typing import NamedTuple

from tree_sitter import Node

from engram_lint.analysis.guards.program import Loss
from engram_lint.analysis.guards.trees import parts_of, span_of
from engram_lint.repository import Span
from engram_lint.syntax.document import Edit

# What can follow `||` without giving a failure back as it was.
_REPLACES_STATUS = re.compile(r"true|:|exit [01]|(?:echo|printf) .*", re.DOTALL)
_INSPECTS_STATUS = re.compile(r"\$\{?\?|PIPESTATUS|\btrap\b")
_STOPS_ON_FAILURE = re.compile(r"\bset [^\n;]*(?:-\w*e|errexit)|\A#![^\n]* -\w*e")
_SEQUENCES = ("program", "compound_statement", "subshell", "if_statement", "elif_clause", "else_clause", "case_item")
_OTHER_ARMS = ("elif_clause", "else_clause")


class Fate(NamedTuple):
    """Kept, lost, or neither where it cannot be told."""

    is_kept: bool = False
    loss: Loss | None = None


def fate_of(command: Node, text: str) -> Fate:
    if _INSPECTS_STATUS.search(text):
        return Fate()
    node = command
    while node.parent:
        fate = _fate_in(node.parent, node, text)
        if not fate.is_kept:
            return fate
        node = node.parent
    return Fate(is_kept=True)


def _fate_in(parent: Node, node: Node, text: str) -> Fate:
    following = node.next_sibling
    if following and following.type == "&":
        return Fate(loss=Loss(span_of(following), "the & after it", "Remove the &"))
    if parent.type == "list" and following and following.type == "||":
        return _after_or(node, parts_of(parent)[-1], text)
    if parent.type == "pipeline" and following and "pipefail" not in text:
        rest = Span(following.start_byte, parent.end_byte)
        return Fate(loss=Loss(rest, "the pipe after it", "Remove the pipe: its status is that of its last command"))
    if parent.type in ("list", "pipeline", "redirected_statement", "case_statement"):
        return Fate(is_kept=True)
    is_condition = parent.type in ("if_statement", "elif_clause") and _stands_before_then(node)
    if parent.type not in _SEQUENCES or is_condition:
        return Fate()
    later = node.next_named_sibling
    while later and later.type == "comment":
        later = later.next_named_sibling
    if later is None or later.type in _OTHER_ARMS:
        return Fate(is_kept=True)
    if _STOPS_ON_FAILURE.search(text):
        return Fate()
    return Fate(loss=Loss(span_of(later), "the command after it", "Add || exit $? before that command"))


def _after_or(left: Node, right: Node, text: str) -> Fate:
    written = text[right.start_byte : right.end_byte]
    if not _REPLACES_STATUS.fullmatch(written):
        return Fate()
    shown = "|| " + (written if written.startswith("exit") else written.split()[0])
    loss = Loss(span_of(right), shown, f"Remove the {shown}", status=int(written == "exit 1"))
    # After `test && script`, the || also answers for the test.
    if left.type == "list":
        return Fate(loss=loss._replace(advice=f"Write if ...; then ...; fi, without the {shown}"))
    return Fate(loss=loss._replace(edit=Edit(Span(left.end_byte, right.end_byte), "")))


def _stands_before_then(node: Node) -> bool:
    sibling = node.next_sibling
    while sibling and sibling.type != "then":
        sibling = sibling.next_sibling
    return sibling is not None


def enclosing_subshell(node: Node) -> Node | None:
    """The nearest construct around a command that runs in a shell of its own, which is all that `exit` ends."""
    while node.parent:
        if node.parent.type == "pipeline":
            return node
        node = node.parent
        if node.type in ("subshell", "command_substitution"):
            return node
    return None
