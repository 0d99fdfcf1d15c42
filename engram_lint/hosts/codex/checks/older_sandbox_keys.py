"""sandbox_mode and [sandbox_workspace_write], which Codex ignores beside default_permissions."""

import posixpath
from collections.abc import Iterator

from engram_lint.model import Defect, Related, Setup
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote


def overridden(setup: Setup) -> Iterator[Defect]:
    """Only in one file: which of them wins from different files is not known."""
    for scope, root in setup.settings:
        profile = root.get("default_permissions")
        if (
            profile is None
            or scope.level != "project"
            or not root.first_of(("sandbox_mode", "sandbox_workspace_write"))
        ):
            continue
        for node, effect, advice in _losses(setup, scope.base, root, profile.text):
            fault = f"default_permissions overrides {node.key}"
            yield Defect(node.place, fault, effect, advice, related=(Related(profile.place, "this wins"),))


def _losses(setup: Setup, folder: str, root: Node, profile: str) -> Iterator[tuple[Node, str, str]]:
    """Each older key whose effect the profile does not have, with what happens instead and the advice."""
    from engram_lint.hosts.codex.decisions import confinement, profiles
    from engram_lint.hosts.codex.decisions.session import start
    from engram_lint.loading.deciding import resolve

    session = start(setup, folder)
    sandbox, paths = confinement.sandbox_for(session, "true"), profiles.profile_of(session)
    if sandbox.is_on is None or paths is None:
        return
    is_unconfined = not sandbox.is_on

    def may_write(path: str) -> bool:
        return is_unconfined or any(entry.access == "write" for entry in paths.covering(path)[-1:])

    in_force = "danger-full-access" if is_unconfined else "workspace-write" if may_write(folder) else "read-only"
    if (mode := root.get("sandbox_mode")) and mode.text != in_force:
        yield mode, f"runs as with {quote(in_force)}", "Remove one of the two"
    is_built_in = profile.startswith(":")
    table = "a profile of your own" if is_built_in else f"[permissions.{profile}"
    network = root.get("sandbox_workspace_write", "network_access")
    if network and network.value is sandbox.blocks_network:
        effect = f"leaves the network {'off' if network.value else 'on'}"
        where = f"under network in {table}" if is_built_in else f"under {table}.network]"
        yield network, effect, f"Write enabled = {str(network.value).lower()} {where}"
    for node in () if paths.is_partial else root.elements("sandbox_workspace_write", "writable_roots"):
        if not may_write(resolve(node.text, posixpath.dirname(root.source.path))):
            where = f"under filesystem in {table}" if is_built_in else f"under {table}.filesystem]"
            yield node, "does not let commands write there", f'Give the folder "write" {where}'
