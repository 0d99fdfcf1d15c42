"""The Agent Skills specification. No host enforces it, but uploads and other tools do."""

from typing import TYPE_CHECKING

from engram_lint.model.host import Host

HOST = Host(
    id="agent-skills", title="the Agent Skills specification", version="69ef37e", package=__name__, is_program=False
)

if TYPE_CHECKING:
    from engram_lint.hosts.agent_skills import load
    from engram_lint.loading.parts import Parts

    _ = Parts(load)
