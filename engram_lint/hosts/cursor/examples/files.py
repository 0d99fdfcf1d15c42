"""Cursor: examples of faults in rules, skills, subagents and plugins."""

from engram_lint.hosts.cursor.examples.builders import CURSOR, CURSOR_REPORTED, cursor_plugin, cursor_rule
from engram_lint.model import RuleId
from engram_lint.model.examples import DESCRIPTION, Examples, markdown, skill, subagent

_COMMENT = "<!-- Generated. -->\n"

EXAMPLES: Examples = {
    RuleId.SUBAGENT_NOT_READ_ONLY: [
        CURSOR.edit(
            {".cursor/agents/reviewer.md": markdown("name: reviewer\ndescription: Read-only review of a change.")},
            "change.",
            "change.\nreadonly: true",
        )
    ],
    RuleId.FILE_NOT_READ: [
        CURSOR.move(cursor_rule(name="money.md"), ".cursor/rules/money.mdc").saying(
            "Cursor reads only .mdc files in .cursor/rules. It loads no hooks if hooks.json or .cursor is a link."
        )
    ],
    RuleId.FRONTMATTER_NOT_READ: [
        CURSOR_REPORTED.edit(
            {".cursor/rules/money.mdc": _COMMENT + markdown("alwaysApply: true")}, _COMMENT, ""
        ).saying(
            "Cursor does not apply a rule that has a comment above its frontmatter. A command takes no frontmatter."
        )
    ],
    RuleId.RULE_NEVER_LOADS: [
        CURSOR.edit(cursor_rule("paths: src/**/*.ts"), "paths", "globs").saying(
            "Cursor attaches a rule by alwaysApply, else by globs, else by its description, and ignores other tools' "
            "fields. Bare globs joined by commas are right, though they are not valid YAML. Sources disagree on "
            "quotes, lists, braces and spaces, so those are notes."
        )
    ],
    RuleId.FRONTMATTER_CUT_SHORT: [
        CURSOR_REPORTED.edit(
            {".cursor/agents/reviewer.md": markdown("description: >-\n  Reviews a change.")}, ">-\n  ", ""
        ).saying("Cursor reads a subagent's frontmatter line by line, so a folded description becomes >-.")
    ],
    RuleId.RESTRICTION_IGNORED: [
        CURSOR.edit(subagent(".cursor", "tools: Read, Grep"), "tools: Read, Grep", "readonly: true").saying(
            "A subagent in Cursor inherits every tool. It has no tools field, and only readonly: true restricts it."
        )
    ],
    RuleId.ALLOWED_TOOLS_NOT_A_RESTRICTION: [
        CURSOR.change(
            skill(".cursor", "name: audit\nallowed-tools: Read, Grep", "This skill cannot edit files."),
            skill(".cursor", "name: audit"),
        ).saying("Cursor documents no allowed-tools field, and no other way to restrict a skill.")
    ],
    RuleId.MISSING_FILE: [
        CURSOR.edit(
            cursor_plugin(skills="./agent-skills/") | {"skills/audit/SKILL.md": markdown(DESCRIPTION)}, "agent-", ""
        ).saying("In a Cursor plugin, a path in the manifest replaces the default folder.")
    ],
}
