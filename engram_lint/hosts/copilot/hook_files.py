"""The files in .github/hooks, and the settings that turn hooks off."""

from engram_lint.hosts.copilot import hooks
from engram_lint.hosts.copilot.facts import CLI
from engram_lint.hosts.copilot.formats import LENIENT_JSON, STRICT_JSON, is_guest
from engram_lint.hosts.copilot.roots import own_roots
from engram_lint.loading.hook_maps import events_among, report_unwrapped
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Hook, Related, RuleId, Scope
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import read_json
from engram_lint.syntax.schema import Violation

_LOSS = "runs no hook of this file"
# Any other JSON file here is data for a script.
_SIGNS_OF_A_HOOK = (b'"hooks"', b'"event"', b'"bash"', b'"command"')


def load(loader: Loader) -> None:
    repository = loader.repository
    for root in own_roots(loader, "hooks", "hookDirectories"):
        for path in repository.walk(root.path):
            if path.endswith(".json") and not loader.has_read(path):
                source = repository.read(path)
                if source.failure or any(sign in source.data for sign in _SIGNS_OF_A_HOOK):
                    _load_file(loader, path, root.scope)
    for hook in loader.setup.hooks:
        apply_settings(loader, hook)


def _load_file(loader: Loader, path: str, scope: Scope) -> None:
    document = read_json(loader.open(path), STRICT_JSON)
    root = document.root
    if document.problem:
        # Where there are no hooks to lose, removing a comment would bring none back.
        lenient = read_json(document.source, LENIENT_JSON)
        if not lenient.problem and lenient.root.get("hooks") is None:
            _report_other_shape(loader, lenient.root)
            return
    if not loader.parses(document, _LOSS, "warning"):
        return
    if root.get("hooks") is None:
        _report_other_shape(loader, root)
        return
    if loader.check(root, "copilot/hooks", _LOSS, _is_about_hooks).void:
        return
    loader.last_duplicate_wins(document, lambda node: "hooks" in node.path)
    found = hooks.read_in_file(loader, root, scope, _LOSS)
    if switch := _switch_in(root):
        for hook in found:
            hook.skipped = _turned_off(switch)
    loader.setup.hooks += found


def _is_about_hooks(violation: Violation) -> bool:
    """Those are checked one by one, since a bad entry costs only itself."""
    return violation.node.path[:1] == ("hooks",)


def _report_other_shape(loader: Loader, root: Node) -> None:
    if events := events_among(loader, root):
        report_unwrapped(loader, events[0], _LOSS)
        return
    for entry in (root, *root.elements()):
        if entry.first_of(("event", "bash", "command")):
            defect = Defect(entry.key_place, 'the file has no "hooks" key', _LOSS, hooks.SHAPE)
            loader.record(RuleId.HOOK_WRONG_NESTING, defect, voids=True)
            return


def _switch_in(root: Node) -> Node | None:
    switch = root.get("disableAllHooks")
    return switch if switch and switch.value is True else None


def _turned_off(switch: Node) -> Defect:
    return Defect(
        switch.key_place,
        "disableAllHooks is true",
        "runs none of these hooks",
        "Remove it to run them",
        Excuse.MAY_BE_MEANT,
    )


def apply_settings(loader: Loader, hook: Hook) -> None:
    """Mark the hook as skipped if a settings file turns all hooks off."""
    for file in loader.setup.settings:
        switch = _switch_in(file.root)
        if switch is None or not file.scope.meets(hook.scope):
            continue
        hook.skipped = _turned_off(switch)
        if is_guest(loader, switch.source) and not is_guest(loader, hook.handler.source):
            hook.skipped = Defect(
                hook.event_node.key_place,
                f"{loader.repository.relative(switch.source.path)} sets disableAllHooks",
                "obeys it too, and never runs these hooks",
                "Remove that setting",
                "warning",
                related=(Related(switch.key_place, "the setting"),),
                actor=CLI,
            )
