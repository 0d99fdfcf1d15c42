"""Gemini CLI: examples of faults in skills, subagents and commands."""

from engram_lint.hosts.gemini.examples.builders import GEMINI, command, named_skill, settings
from engram_lint.model import RuleId
from engram_lint.model.examples import DESCRIPTION, Examples, markdown, skill, subagent

_REVIEWER = ".gemini/agents/reviewer.md"
_REVIEWER_FIELDS = "name: reviewer\ndescription: Reviews a change."
_USER_ONLY = named_skill(f"{DESCRIPTION}\ndisable-model-invocation: true")

EXAMPLES: Examples = {
    RuleId.SUBAGENT_NOT_READ_ONLY: [
        GEMINI.edit(
            {_REVIEWER: markdown("name: reviewer\ndescription: Read-only review of a change.")},
            "change.",
            "change.\ntools: [read_file]",
        )
    ],
    RuleId.MISSING_KEY: [
        GEMINI.change(skill(".gemini"), named_skill()).saying(
            "Gemini CLI needs name and description on a skill and on a subagent, and priority on a policy rule."
        )
    ],
    RuleId.FRONTMATTER_NOT_READ: [
        GEMINI.change({_REVIEWER: "\n" + markdown(_REVIEWER_FIELDS)}, {_REVIEWER: markdown(_REVIEWER_FIELDS)})
    ],
    RuleId.FRONTMATTER_CUT_SHORT: [
        GEMINI.change(
            named_skill("description: Audit issue #12 and the licences."),
            named_skill('description: "Audit issue #12 and the licences."'),
        )
    ],
    RuleId.DUPLICATE_KEY: [GEMINI.change(subagent(".gemini", "model: pro\nmodel: flash"), subagent(".gemini"))],
    RuleId.DUPLICATE_NAME: [
        GEMINI.change(
            named_skill() | skill(".agents", "name: audit\ndescription: Audit the tests.", "List each test."),
            skill(".agents", "name: audit-tests\ndescription: Audit the tests."),
        ).saying("Gemini CLI prefers a skill in .agents/skills to one in .gemini/skills.")
    ],
    RuleId.RESTRICTION_IGNORED: [
        GEMINI.change(_USER_ONLY, dict.fromkeys(_USER_ONLY) | command("List each licence.")).saying(
            "Gemini CLI reads only name and description from a skill."
        )
    ],
    RuleId.UNKNOWN_TOOL: [
        GEMINI.edit(subagent(".gemini", "tools: [Read, Grep]"), "Read, Grep", "read_file, grep_search").saying(
            "Gemini CLI drops a whole subagent for one name that it does not know."
        )
    ],
    RuleId.UNKNOWN_MODEL: [GEMINI.edit(subagent(".gemini", "model: sonnet"), "sonnet", "inherit")],
    RuleId.INVALID_PLACEHOLDER: [
        GEMINI.edit({_REVIEWER: markdown(_REVIEWER_FIELDS, "Review `git diff ${BASE}`.")}, "${BASE}", "$BASE"),
        GEMINI.edit(command("Licences: !`seq 41 42`"), "!`seq 41 42`", "!{seq 41 42}").named("command"),
    ],
    RuleId.SKILL_COMMAND_NOT_APPROVED: [
        GEMINI.change(
            command("Licences: !{seq 41 42}") | settings(tools={"core": ["read_file"]}),
            settings(tools={"core": ["read_file", "run_shell_command(seq)"]}),
        ).saying("Gemini CLI asks before a command's !{...}, and fails the command if a rule denies it.")
    ],
}
