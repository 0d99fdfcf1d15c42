"""Which sentences are claims about a skill's own tools."""

import pytest

from engram_lint.analysis import claims
from engram_lint.analysis.claims import phrases
from tests.builders import Json, skill, subagent
from tests.builders.claude import settings
from tests.builders.codex import codex_config
from tests.trees import lint, rules, write

RULE = "allowed-tools-not-a-restriction"
LIST = "allowed-tools: [read, grep, glob]"

DESCRIPTIONS = """
Read-only scan for dead code.
A safe, read-only audit of the licences.
Performs a read-only security review.
Inventory of feature flags (read only).
Explore the codebase in read-only mode.
Maps the import graph. Never modifies any file.
Reviews migrations with no write access to the repository.
Triage helper restricted to reading and searching.
Reviewer that cannot edit files.
Explains the architecture without modifying any files.
Finds flaky tests. Safe to run anywhere, since it has no shell and cannot change files.
Lists the TODO comments; makes no changes.
Audit en lecture seule des secrets du dépôt.
Analyse le dépôt en lecture seule.
Cartographie les dépendances. Ne modifie aucun fichier.
Relecture du code, sans droit d'écriture.
Skill limité aux outils de lecture et de recherche.
Explique le module sans rien modifier.
Non-mutating review of the Terraform modules.
Explains a stack trace. Limited to file reading and search tools.
Checks the changelog. Guaranteed not to modify the working tree.
Report-only. This skill never edits guide files or page files.
Compares the two schemas. Reports only; does not fix.
Audits the infrastructure without modifications.
Search, compare and trace — never modify.
Explains the state. Changes nothing.
Reviews the plan. Does not edit the plan or any source files.
Relit la documentation sans pouvoir toucher aux fichiers.
"""
BODIES = """
This skill is read-only.
Keep in mind that this skill is **strictly** read-only.
This skill runs in read-only mode.
You are a read-only reviewer.
**Mode:** READ-ONLY
# Read-only audit
You have read-only access to the repository.
You can only read and search files.
You cannot edit files or run commands while this skill is active.
You don’t have access to `exec` or `edit`, so describe the fix in words.
You are not allowed to modify the codebase.
- The agent is unable to write files while this skill runs.
This skill never modifies files.
This skill never edits guide files or page files.
No fixes — diagnosis only.
No files are modified.
This skill only reports.
Read-only advisor.
This is a read-only dashboard skill.
This skill is read-only against the working tree.
This command is verify-only.
You never modify files.
`allowed-tools` excludes Edit and Write.
This agent performs read-only analysis.
# Licence audit (read-only)
このスキルは**読み取り専用**。
此技能是只读的。
이 스킬은 읽기 전용입니다.
This skill reads the logs and cannot run shell commands.
There is no shell access in this skill.
Editing and shell tools have been disabled for this skill.
The edit tool is not available.
The only tools at your disposal are read, grep and glob.
You are sandboxed to the three tools listed in the frontmatter.
You only have access to read, grep and glob.
Only read, grep and glob are available.
All other tools are blocked.
Any tool that is not in allowed-tools will be rejected.
The `allowed-tools` list above guarantees that nothing gets written to disk.
Write access has been removed for the duration of this review.
Since the edit tool isn't available to you, print the patch.
Any attempt to write a file will be rejected.
The frontmatter locks you down to three tools.
You're operating with read permissions only.
- Cannot: edit files, run commands
Nothing in this workflow can change a file on disk.
As a read-only reviewer, you hand your findings back.
It is impossible for this skill to delete or overwrite anything.
There's no write tool here.
Everything other than read, grep and glob is switched off.
Vous ne disposez que de trois outils : read, grep et glob.
Toute tentative de modification sera bloquée.
Les outils edit et exec vous ont été retirés pour cette tâche.
Ce skill est en lecture seule.
Tu n’as pas accès au terminal ni aux outils d’édition.
Vous ne disposez que des outils read, grep et glob.
Vous ne pouvez pas modifier de fichiers.
Cette compétence ne peut ni écrire de fichier ni lancer de commande.
Seuls les outils listés ci-dessus sont disponibles.
Les outils d'écriture sont désactivés pendant l'exécution de ce skill.
Aucun autre outil n'est disponible.
"""
COMMENTS = """
Restrict the skill to these tools.
No edits, no shell.
read-only
locked down so it can't touch the working tree
exec is deliberately left out
tout le reste est interdit
hard cap on what the skill may call
ni écriture ni shell
empêche l'agent de modifier le dépôt
"""
OTHER_DESCRIPTIONS = """
Find queries that could be moved to the read-only replica.
Read-only replica setup for Postgres.
Make the settings form read-only.
Mark class fields readonly where they are never reassigned.
Check that each reducer never modifies its input.
Find users who cannot edit files.
Debug containers with no shell access.
Add a read-only mode to the editor.
Vérifie que les volumes Docker sont montés en lecture seule.
Tidies the configuration. Default is review-only.
Read-only on the entries.
Runs the checks and a read-only review.
Formats the docs; link findings are report-only.
Audit (read-only) or fix the docs.
Two modes: audit (read-only) and scaffold.
Supersedes an entry. Never deletes.
Plans the feature. Does not write code.
Covers the sandboxed bash tool.
Rendre les champs en lecture seule.
"""
OTHER_BODIES = """
Guests cannot edit files or run commands in our product.
Guests: cannot edit files.
The production container has no shell access and its root filesystem is read-only.
The CI token has no write access.
Treat `vendor/` as read-only.
This skill is not read-only: it asks before it edits anything.
This skill is read-only by default.
If you cannot run commands, ask the user to paste the output.
Unlike the audit skill, which is read-only, this one changes files.
Read only the files that changed in the last commit.
A dry run of the installer does not write any files.
This skill cannot edit files without asking you first.
You cannot edit files outside src.
Do not edit generated files.
Do not modify any files.
Do not use any other tools.
You coordinate work but never edit files.
Start one read-only `subagent_explore` worker. It cannot edit files.
## Phase 1: analysis (read-only)
| Plan | Read-only | Research |
- `--audit` prints a summary. Read-only.
- `read-only` — the agent can search
Only use grep and glob to find candidates.
The server hides some tools, so other tools are unavailable there.
Flag any prompt that says "this skill is read-only".
That is a hosted service the agent cannot edit.
The source session is read-only.
Read-only diagnostics are allowed.
You are the lead; reviewers are read-only.
You never write code.
Starts the code-analyst agent. It is read-only.
## Read-only inspection
**Read-only mode:** list the findings and stop.
With `--check`, this skill is read-only.
This skill is read-only during phase 4.
Report only the problems that you can prove.
このスキルは読み取り専用ではない。
Un utilisateur invité ne peut pas modifier les fichiers partagés.
Réponds uniquement en français. Lis seulement les fichiers du dossier `docs/`.
Ce champ est en lecture seule : ajoutez l'attribut `disabled`.
"""
OTHER_COMMENTS = """
These only skip the prompt; they do not restrict the other tools.
pre-approve the read-only tools
Approuvés automatiquement ; ceci ne restreint pas les autres outils.
Tools for searching
TODO: mention the read-only replicas
"""


def placed(descriptions, bodies, comments):
    def lines(text):
        return text.strip().splitlines()

    return [
        *((f'description: "{line}"\n{LIST}', "Report.") for line in lines(descriptions)),
        *((LIST, line) for line in lines(bodies)),
        *((f"# {line}\n{LIST}", "Report.") for line in lines(comments)),
        *((f"{LIST}  # {line}", "Report.") for line in lines(comments)),
    ]


@pytest.mark.parametrize(("fields", "body"), placed(DESCRIPTIONS, BODIES, COMMENTS))
def test_a_claim_is_reported(tmp_path, fields, body):
    assert rules(lint(write(tmp_path, skill(".devin", fields, body)))) == [RULE]


@pytest.mark.parametrize(("fields", "body"), placed(OTHER_DESCRIPTIONS, OTHER_BODIES, OTHER_COMMENTS))
def test_similar_words_about_something_else_are_not(tmp_path, fields, body):
    assert lint(write(tmp_path, skill(".devin", fields, body))) == []


@pytest.mark.parametrize("form", phrases.FORMS, ids=lambda form: form.example)
def test_each_form_finds_its_own_example(tmp_path, monkeypatch, form):
    monkeypatch.setattr(phrases, "FORMS", (form,))
    monkeypatch.setattr(claims, "_cues_by_literal", claims._cues_by_literal.__wrapped__)
    assert rules(lint(write(tmp_path, skill(".devin", f'description: "{form.example}"\n{LIST}')))) == [RULE]


CLAIM = "This skill is read-only."
READING = "allowed-tools: Read, Grep"
WITH_SHELL = "allowed-tools: Read, Bash"

# What makes the difference, then a skill that is reported and one that is not, each as its fields and its prompt.
STRUCTURES = {
    "an editing tool": ((READING, CLAIM), (f"{READING}, Edit", CLAIM)),
    "a tool that writes in one folder": ((READING, CLAIM), (f"{READING}, Edit(reports/**)", CLAIM)),
    "a shell for some commands": (
        (READING, "You cannot run commands."),
        (f"{READING}, Bash(git log *)", "You cannot run commands."),
    ),
    "an order to write": (
        (READING, f"{CLAIM}\n\nNever save the report to `audit.md`."),
        (READING, f"{CLAIM}\n\n1. Save the report to `audit.md`."),
    ),
    "an order that is no sample": (
        (READING, f"{CLAIM}\n\n```\nUpdate CHANGELOG.md\n```"),
        (READING, f"{CLAIM}\n\nUpdate CHANGELOG.md"),
    ),
    "edits left to others": (
        (READING, f"{CLAIM} Delegate the search."),
        (READING, f"{CLAIM} Delegate all code changes."),
    ),
    "an option that writes": (
        (f"{READING}\nargument-hint: '[--all]'", CLAIM),
        (f"{READING}\nargument-hint: '[--fix]'", CLAIM),
    ),
    "a service that it can reach": (
        (f"description: Reads Slack.\n{READING}", CLAIM),
        (f"description: Reads Slack.\n{WITH_SHELL}", CLAIM),
    ),
    "no word of files in a service's client": (
        (f"description: Reads Slack.\n{WITH_SHELL}", "This skill never edits files."),
        (f"description: Reads Slack.\n{WITH_SHELL}", "This skill never writes."),
    ),
    "no tool that reads files": ((WITH_SHELL, CLAIM), ("allowed-tools: Bash", CLAIM)),
    "a list that searches the files": (
        (f"description: Audits the API.\n{WITH_SHELL}, Grep", CLAIM),
        (f"description: Audits the API.\n{WITH_SHELL}", CLAIM),
    ),
    "a description that says that it writes": (
        (f"description: Scans the logs, and writes nothing.\n{READING}", CLAIM),
        (f"description: Scans the logs, then writes a digest.\n{READING}", CLAIM),
    ),
    "words that it prints": (
        (READING, f'{CLAIM}\n\nSay "Run setup, then edit config.yaml".'),
        (READING, f"{CLAIM}\n\nRun setup, then edit config.yaml."),
    ),
    "a write that it advises": (
        (READING, f"{CLAIM}\n\nIf stale, suggest: update README.md"),
        (READING, f"{CLAIM}\n\nIf stale: update README.md"),
    ),
    "a guard of its own": (
        (READING, CLAIM),
        (f"{READING}\nhooks:\n  PreToolUse:\n  - hooks: [{{type: command, command: exit 2}}]", CLAIM),
    ),
    "its own name": ((f"name: audit\n{READING}", "`/audit` is read-only."), (READING, "`/scan` is read-only.")),
    "a pronoun": ((READING, "## Notes\n\nThis is read-only."), (READING, "## Polling\n\nThis is read-only.")),
    "a mode": ((READING, f"## Step 5\n\n{CLAIM}"), (READING, f"## Audit mode\n\n### Notes\n\n{CLAIM}")),
    "a step": (
        (READING, "## Step 1\n\n## Role\n\nYou cannot edit files."),
        (READING, "## Step 1\n\nYou cannot edit files."),
    ),
    "a section on something else": ((READING, "## Rules\n\n- Read-only."), (READING, "## Images\n\n- Read-only.")),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("reported", "silent"), STRUCTURES.values(), ids=STRUCTURES)
def test_structure_decides_before_wording(tmp_path, reported, silent, newline):
    def found(folder, fields, body):
        files = {path: text.replace("\n", newline) for path, text in skill(".claude", fields, body).items()}
        return rules(lint(write(tmp_path / folder, files)))

    assert (found("a", *reported), found("b", *silent)) == ([RULE], [])


@pytest.mark.parametrize(("has_hook", "expected"), [(True, []), (False, [RULE])])
def test_a_skill_may_rely_on_a_hook_that_exists(repo, has_hook, expected):
    hooks = {"PreToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "exit 2"}]}]}
    files = skill(".claude", READING, f"{CLAIM} A hook blocks every edit.") | settings(hooks=hooks if has_hook else {})
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(
    ("tools", "body", "is_reported"),
    [
        ("Read\nmemory: project", "You never modify files.", True),
        ("Read, Edit", "You never modify files.", False),
        ("Read\nmemory: project", "You are read-only.\n\nUpdate your MEMORY.md.", True),
        ("Read\nmemory: project", "You are read-only.\n\nUpdate CHANGELOG.md.", False),
        ("Read, Write\nmemory: project", "You are read-only.", False),
        ("Read, Edit", "You are read-only.", True),
    ],
)
def test_a_subagents_list_decides_which_words_are_a_claim(repo, tools, body, is_reported):
    text = f"---\nname: reviewer\ndescription: Reviews.\ntools: {tools}\n---\n\n{body}\n"
    assert rules(lint(repo({".claude/agents/reviewer.md": text}))) == ["subagent-not-read-only"] * is_reported


@pytest.mark.parametrize(("folder", "expected"), [("pack", [RULE]), (".opencode", []), ("app/.kimi-code", [])])
def test_a_published_skill_is_checked_but_not_another_tools(repo, folder, expected):
    assert rules(lint(repo(skill(folder, f"name: audit\n{READING}", CLAIM)))) == expected


@pytest.mark.parametrize(("agent", "is_reported"), [("general-purpose", True), ("Explore", False)])
def test_a_skill_that_fails_to_fork_is_reported_unless_forking_would_cure_it(repo, agent, is_reported):
    assert (RULE in rules(lint(repo(skill(".claude", f"{READING}\nagent: {agent}", CLAIM))))) is is_reported


def test_the_fix_leaves_the_tools_that_the_list_grants(repo, cli):
    root = repo(skill(".claude", f"{READING}, Write", "You cannot edit files or run commands."))
    cli(root, "--fix", "--unsafe-fixes")
    denied = (root / ".claude/skills/audit/SKILL.md").read_text().partition("disallowed-tools")[2]
    assert ("Bash" in denied, "Write" in denied, "Edit" in denied) == (True, False, False)


def test_the_message_quotes_the_claim_and_names_what_remains(repo):
    (finding,) = lint(repo(skill(".devin", f"description: Read-only audit.\n{LIST}")))
    assert (finding.line, finding.column, finding.host, finding.related[0].line) == (3, 1, "devin", 2)
    assert finding.message == (
        'the description says "Read-only", but allowed-tools only skips prompts: '
        "Devin can still edit, write and exec. Add them to permissions.deny"
    )


@pytest.mark.parametrize(
    ("files", "remaining"),
    [
        (skill(".devin", "allowed-tools: []"), "can still edit, write and exec"),
        (skill(".devin", f"{LIST}\npermissions:\n  deny: [edit]", "This skill is read-only."), "can still exec"),
        (skill(".devin", "allowed-tools: [read, exec]", "This skill is read-only."), "can still edit and write"),
        (skill(".claude", "allowed-tools: Read\ndisallowed-tools: Edit, Bash", "You cannot edit files."), "use Write"),
        (skill(".claude", "context: fork", "This skill is read-only."), "use Edit, Write and Bash"),
        (skill(".agents", "allowed-tools: Read", "This skill is read-only."), "use apply_patch and Bash"),
    ],
)
def test_only_the_tools_that_remain_are_named(repo, files, remaining):
    (finding,) = lint(repo(files))
    assert f"{remaining}. " in finding.message


@pytest.mark.parametrize(
    "files",
    [
        skill(".devin", LIST, "```\nThis skill is read-only.\n```"),
        skill(".devin", "", "This skill is read-only."),
        skill(".devin", f"{LIST}\npermissions:\n  deny: [Write(**), Exec(*)]", "This skill is read-only."),
        skill(".devin", LIST, "This skill is read-only.")
        | {".devin/config.json": Json({"permissions": {"deny": ["edit", "exec"]}})},
        skill(".devin", "agent: reviewer", "This skill is read-only.") | subagent(".devin", "allowed-tools: [read]"),
        skill(".claude", "context: fork\nagent: Explore", "This skill is read-only."),
        skill(".claude", "allowed-tools: Read", "You cannot edit files.")
        | settings(permissions={"deny": ["Edit(**)"]}),
        skill(".agents", "allowed-tools: Read", "This skill is read-only.")
        | codex_config('sandbox_mode = "read-only"'),
    ],
)
def test_a_claim_that_is_enforced_or_never_attempted_gets_no_warning(repo, files):
    assert lint(repo(files)) == []
