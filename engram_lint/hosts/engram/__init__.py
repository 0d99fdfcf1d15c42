"""Engram, a memory tool that writes blocks, hooks and a server into the hosts' files."""

from typing import TYPE_CHECKING

from engram_lint.model.host import Host

HOST = Host(id="engram", title="Engram", version="0.0.29", package=__name__, is_program=False)

if TYPE_CHECKING:
    from engram_lint.hosts.engram import load
    from engram_lint.loading.parts import Parts

    _ = Parts(load)
