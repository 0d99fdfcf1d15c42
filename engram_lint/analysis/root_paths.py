"""Spells a path from the root in the very form that a hook's command needs: for a shell, or for none."""

import posixpath
import re
from typing import NamedTuple

from engram_lint.analysis.scripts import folder_named_by
from engram_lint.model import Hook, Setup
from engram_lint.syntax.command_lines import Expansion
from engram_lint.syntax.document import Fix, Node
from engram_lint.syntax.edits import set_value

# Characters that mean nothing to a shell.
_PLAIN_PATH = r"[\w./@+=,-]*"


class Root(NamedTuple):
    """An expression that works in a hook, and the folder that it stands for."""

    expansion: Expansion
    folder: str
    # The shell text for it, with the quotes that the host needs.
    in_shell: str


def root_for(setup: Setup, hook: Hook) -> Root | None:
    """The plugin's root in a plugin, and otherwise the project's. None for a user's own hooks, which have neither."""
    facts = setup.host.hooks
    in_shell = facts.root_expression
    if hook.scope.level == "plugin" and facts.plugin_variables:
        in_shell = f'"${{{facts.plugin_variables[0]}}}"'
    expansion = Expansion(in_shell.strip('"'))
    folder = folder_named_by(setup, hook, expansion)
    return Root(expansion, folder, in_shell) if folder else None


def spelled(root: Root, path: str, *, has_shell: bool, in_quotes: bool = False) -> str:
    """The text that names a path. With `in_quotes` it is to stand between double quotes that are there already."""
    rest = "" if path == root.folder else "/" + posixpath.relpath(path, root.folder)
    if not has_shell:
        return f"${{{root.expansion.variable}}}{rest}"
    if in_quotes:
        return root.expansion.written + rest
    return root.in_shell + (rest if re.fullmatch(_PLAIN_PATH, rest) else f'"{rest}"')


def node_with(hook: Hook, command: Node, written: str) -> Node:
    """The command, or the one of its arguments that holds this text."""
    return next((node for node in (command, *(hook.arguments or [])) if written in node.text), command)


def replacement(node: Node, old: str, new: str) -> Fix | None:
    """Replace each place where `old` stands whole. A guard may then start to block, so the fix is unsafe."""
    start = r"(?<![\w./$-])" if re.match(r"[\w.]", old) else ""
    end = r"(?![\w.-])" if re.search(r"\w$", old) else ""
    changed = re.sub(start + re.escape(old) + end, lambda _: new, node.text)
    return rewritten(node, changed, f"Write {new}")


def rewritten(node: Node, text: str, title: str) -> Fix | None:
    """Give a command new text. None where the host has changed it while loading, so that it is not what is written."""
    if text == node.text or node.document.root.value_at(*node.path) != node.value:
        return None
    fix = set_value(node, text, safe=False)
    # The usual title quotes the whole command, which may hold a secret.
    return fix and fix._replace(title=title)
