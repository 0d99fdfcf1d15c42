"""The rules that would change Copilot's answer."""

from engram_lint.model import Setup
from engram_lint.model.decisions import Answer, Demand, Proposal


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    if demand.wanted is Answer.ALLOWED:
        return "Copilot has no allow rules for a repository: start it with --allow-tool, or leave it out of hosts"
    decision = "deny" if demand.wanted is Answer.DENIED else "ask"
    return (
        "Copilot has no deny rules for a repository: add a preToolUse hook in .github/hooks that prints "
        f'{{"permissionDecision": "{decision}"}} for this call'
    )


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    return "A repository cannot turn on Copilot's sandbox: leave it out of hosts"
