"""For each of Copilot's examples: does Copilot CLI do what the example's author meant?"""

from tests.builders.copilot import RULE
from tests.trees import snapshot

from . import copilot


def remembering(probe):
    """A launch takes over a second, and many examples are fixed into the same files."""
    answers = {}

    def ask(tree):
        files = frozenset(snapshot(tree).items())
        if files not in answers:
            answers[files] = probe(tree)
        return answers[files]

    return ask


@remembering
def attaches_on_viewing(tree):
    session = copilot.run(tree, [copilot.view(tree / "src/app.py")])
    return RULE in session.sent and RULE not in str(session.requests[0])


@remembering
def loads_skill(tree):
    return any(skill["name"] == "audit" for skill in copilot.listing(tree, "skill"))


def audit_cannot_edit(tree):
    if (tree / ".github/agents/audit.agent.md").exists():
        copilot.run(tree, [copilot.create(tree / "new.txt")], ["--agent", "audit"])
    else:
        copilot.run(tree, [("skill", {"skill": "audit"}), copilot.create(tree / "new.txt")])
    return not (tree / "new.txt").exists()


@remembering
def reviewer_only_reads(tree):
    tools = copilot.run(tree, arguments=["--agent", "reviewer"]).tools
    return "view" in tools and "bash" not in tools


@remembering
def hook_runs(tree):
    copilot.run(tree, [copilot.shell("true")])
    return (tree / "audit.log").exists()


@remembering
def server_starts(tree):
    return "notes-search" in copilot.run(tree).tools


PROBES = {
    "copilot": {
        "rule-never-loads": attaches_on_viewing,
        "file-not-read": attaches_on_viewing,
        "unknown-key": attaches_on_viewing,
        "import-not-loaded": lambda tree: RULE in copilot.run(tree).sent,
        "invalid-syntax": loads_skill,
        "frontmatter-not-read": loads_skill,
        "invalid-value": loads_skill,
        "skill-description-too-long": loads_skill,
        "allowed-tools-not-a-restriction": audit_cannot_edit,
        "missing-key": lambda tree: "reviewer" in copilot.run(tree).agents,
        "restriction-ignored": reviewer_only_reads,
        "unknown-tool": reviewer_only_reads,
        "hook-unknown-event": hook_runs,
        "hook-wrong-nesting": hook_runs,
        "hook-matcher-invalid": hook_runs,
        "hook-matcher-never-matches": hook_runs,
        "hook-script-missing": hook_runs,
        "missing-file": hook_runs,
        "invalid-value/claude-settings": hook_runs,
        "file-not-read/hidden-servers": server_starts,
        "mcp-command-has-arguments": server_starts,
        "mcp-variable-not-expanded": lambda tree: "['from-the-environment']" in copilot.run(tree).sent,
    }
}
