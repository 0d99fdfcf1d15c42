"""Hooks that run, and do not do their job."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engram_lint.analysis.guards.reading import read_program
from tests.builders import Link, Script, text_of
from tests.builders.claude import claude_hook
from tests.builders.cursor import cursor_hook
from tests.builders.devin import devin_hook
from tests.guards.forms import BLOCK, BOTH, EXITS_2, FORMS, INPUTS, NEITHER, denial, echo, inline, python, script, shell
from tests.trees import brief, lint, rules, run, snapshot

CANNOT_BLOCK, INPUT_MISSING, UNSEEN = "hook-cannot-block", "hook-input-missing", "hook-output-unseen"


def why_it_fails(root):
    return [rule for rule in rules(lint(root)) if rule != UNSEEN]


@pytest.mark.parametrize("host", BOTH)
@pytest.mark.parametrize("name", FORMS)
def test_a_guard_is_reported_only_where_it_lets_the_call_through(repo, name, host):
    form = FORMS[name]
    rule = INPUT_MISSING if name in INPUTS else CANNOT_BLOCK
    assert why_it_fails(repo(form.tree(host))) == ([rule] if host in form.fails_in else [])


@pytest.mark.parametrize(
    ("form", "event", "expected"),
    [
        (FORMS["exit 1"], "UserPromptSubmit", [CANNOT_BLOCK]),
        (FORMS["exit 1"], "Stop", [CANNOT_BLOCK]),
        (FORMS["deny"], "PermissionRequest", [CANNOT_BLOCK]),
        (FORMS["block"], "Stop", []),
        (shell(BOTH, echo(denial(hookEventName="Stop"))), "Stop", [CANNOT_BLOCK]),
        (shell(BOTH, echo({"continue": False})), "UserPromptSubmit", []),
        (shell(BOTH, echo({"continue": False})), "Stop", []),
        (FORMS["deny"], "PostToolUse", [CANNOT_BLOCK]),
        (FORMS["exit 2"], "PostToolUse", [CANNOT_BLOCK]),
        (shell(BOTH, "echo 'Lint failed' >&2; exit 2"), "PostToolUse", []),
        (FORMS["exit 1"], "Notification", []),
    ],
)
def test_each_event_has_its_own_ways_to_block(repo, form, event, expected):
    assert rules(lint(repo(form.tree("claude", event)))) == expected


@pytest.mark.parametrize(
    ("form", "event", "handler", "expected"),
    [
        (FORMS["deny"], "PreToolUse", {"async": True}, [CANNOT_BLOCK]),
        (FORMS["exit 2"], "PreToolUse", {"asyncRewake": True}, [CANNOT_BLOCK]),
        (FORMS["exit 2"], "Stop", {"asyncRewake": True}, []),
        (shell(BOTH, "echo 'usage: notify TEXT' >&2; exit 2"), "PreToolUse", {"async": True}, []),
        (FORMS["exit 1"], "PreToolUse", {"onFailure": "block"}, []),
    ],
)
def test_the_settings_of_a_hook_count(repo, form, event, handler, expected):
    assert rules(lint(repo(form.tree("claude", event, **handler)))) == expected


def test_bash_syntax_in_the_command_fails_only_where_sh_runs_it(repo):
    form = inline(BOTH, f"if [[ $(cat) == *touch* ]]; then {EXITS_2}; fi")
    assert rules(lint(repo(form.tree("claude")))) == [CANNOT_BLOCK]
    assert lint(repo(form.tree("codex"))) == []


def test_a_script_for_cursor_may_try_both_places_of_the_command(repo):
    form = script(NEITHER, f"jq -r '.command // .tool_input.command' | grep -q touch && {{ {EXITS_2}; }}")
    assert lint(repo(form.files | cursor_hook("beforeShellExecution", command="./guard.sh"))) == []


def test_devin_is_held_to_its_exit_codes_and_to_no_shape_of_json(repo):
    hook = devin_hook(command='"$DEVIN_PROJECT_DIR"/guard.sh')
    assert rules(lint(repo(FORMS["exit 1"].files | hook))) == [CANNOT_BLOCK]
    assert lint(repo(FORMS["deny at the top"].files | hook)) == []


@pytest.mark.parametrize(
    "form",
    [
        shell(NEITHER, "echo 'Warning: this will be blocked in CI' >&2; exit 1"),
        shell(NEITHER, "echo 'Could not parse the input: permission denied' >&2; exit 1"),
        shell(NEITHER, "echo 'Tests failed' >&2; exit 1"),
        shell(NEITHER, "echo 'Blocked: no' >> audit.log; exit 1"),
        shell(NEITHER, "# Blocked: no\nexit 1"),
        shell(NEITHER, "echo 'Blocked: no' >&2; exit 1", before='source "$(dirname "$0")/common.sh"'),
        shell(NEITHER, "echo 'Blocked: no' >&2; exit 1", after='"$POLICY" --check'),
        shell(NEITHER, "echo 'Blocked: no' >&2; exit 1", after="if then fi ("),
        shell(NEITHER, "echo 'Blocked: no' >&2; exit 1", after="# padding\n" * 10_000),
        shell(NEITHER, "echo 'Blocked: no' >&2; exit 1", after="\0"),
        shell(NEITHER, "echo 'Blocked: no' >&2; exit 1", after="(" * 3_000 + ":" + " )" * 3_000),
        python(NEITHER, 'import policy\nsys.exit("Blocked: no")'),
        python(NEITHER, 'sys.exit("Blocked: no")\ndef ('),
        script(NEITHER, 'MODE="$1"\nFILE="${1:-README.md}"\nwc -l "$FILE"'),
    ],
)
def test_a_script_that_advises_delegates_or_cannot_be_read_gets_no_finding(repo, form):
    assert lint(repo(form.tree("claude"))) == []


def test_a_script_outside_the_repository_is_not_read(repo, tmp_path):
    outside = tmp_path / "outside.sh"
    outside.write_text(text_of(FORMS["exit 1"].files["guard.sh"]))
    files = claude_hook(command='bash "$CLAUDE_PROJECT_DIR"/guard.sh') | {"guard.sh": Link(str(outside))}
    assert CANNOT_BLOCK not in rules(lint(repo(files)))


def test_functions_that_call_each_other_many_times_are_given_up():
    functions = "".join(f"f{number}() {{ f{number + 1}; f{number + 1}; }}\n" for number in range(40))
    assert read_program(functions + "f0\n", "shell") is None


@pytest.mark.parametrize("line", ["(exit 2)", "jq .command", "echo a"])
def test_a_script_with_hundreds_of_exits_fields_or_outputs_is_given_up(line):
    assert read_program(f"{line}\n" * 50, "shell")
    assert read_program(f"{line}\n" * 500, "shell") is None


def test_codex_sends_an_edit_without_a_path(repo):
    form = script(BOTH, f"[[ $(jq -r .tool_input.file_path) == *.env ]] && {{ {EXITS_2}; }}; exit 0")
    assert lint(repo(form.tree("claude", matcher="Edit|Write"))) == []
    assert lint(repo(form.tree("codex", matcher="mcp__files__.*"))) == []
    [finding] = lint(repo(form.tree("codex", matcher="Edit|Write")))
    assert "patch in tool_input.command" in finding.message


def test_path_is_a_wrong_argument_only_for_the_file_tools(repo):
    form = script(BOTH, f"[[ $(jq -r .tool_input.path) == *.env ]] && {{ {EXITS_2}; }}; exit 0")
    assert rules(lint(repo(form.tree("claude", matcher="Edit|Write")))) == [INPUT_MISSING]
    assert lint(repo(form.tree("claude", matcher="Grep"))) == []


@pytest.mark.parametrize(
    ("text", "event", "expected"),
    [
        ("echo 'Reminder: run the tests'", "PostToolUse", [UNSEEN]),
        ("echo 'You must run the tests' >&2", "Stop", [UNSEEN]),
        (echo({"message": "Remember to run the tests"}), "PostToolUse", [UNSEEN]),
        ("echo 'Reminder: run the tests'", "UserPromptSubmit", []),
        ("echo 'Formatted 3 files'", "PostToolUse", []),
        ("echo 'Reminder: run the tests' >> notes.txt", "PostToolUse", []),
        ("echo 'Lint failed'; exit 2", "PostToolUse", [UNSEEN]),
        ("echo 'Lint failed'; echo 'See above' >&2; exit 2", "PostToolUse", []),
        (echo({"hookSpecificOutput": {"additionalContext": "x"}}), "SessionStart", [UNSEEN]),
        (echo({"systemMessage": "Reminder: run the tests"}), "PostToolUse", []),
    ],
)
def test_text_for_the_model(repo, text, event, expected):
    assert rules(lint(repo(script(BOTH, text).tree("claude", event)))) == expected


def test_an_output_that_codex_rejects_gives_one_finding(repo):
    tree = inline(BOTH, echo({"additionalContext": "x"})).tree("codex", "SessionStart")
    assert rules(lint(repo(tree))) == ["hook-output-rejected"]


@pytest.mark.parametrize(
    ("name", "host", "old", "new"),
    [
        ("exit 1, reason on stdout", "codex", "vu'; exit 1", "vu' >&2; exit 2"),
        ("python, exit 1", "claude", "exit(1)", "exit(2)"),
        ("python, reason on stdout", "codex", 'no")', 'no", file=sys.stderr)'),
        ("python, bare except", "claude", "except:", "except Exception:"),
        ("python, a wrong key", "claude", '"input"', '"tool_input"'),
        ("node, reason on stdout", "claude", "console.log", "console.error"),
        ("node, chunks", "claude", "toolInput", "tool_input"),
        ("a top-level field", "claude", ".command", ".tool_input.command"),
        ("escaped quotes", "claude", "deny", "block"),
        ("jq -n, no event name", "claude", "{permissionDecision:", '{hookEventName: "PreToolUse", permissionDecision:'),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_fix_is_unsafe_and_changes_nothing_else(repo, cli, name, host, old, new, newline):
    form = FORMS[name]
    [(path, content)] = form.files.items()
    text = "\ufeff" + text_of(content).replace("\n", newline)
    root = repo(
        form._replace(command=form.command.replace("ROOT/guard.sh", "bash ROOT/guard.sh")).tree(host) | {path: text}
    )
    before = snapshot(root)
    cli(root, "--fix")
    assert snapshot(root) == before
    cli(root, "--fix", "--unsafe-fixes")
    assert (root / path).read_bytes().decode() == text.replace(old, new)
    assert lint(root) == []


def test_a_function_that_also_exits_for_other_reasons_is_not_rewritten(repo, cli):
    before = 'die() { echo "$1" >&2; exit 1; }\ncommand -v jq > /dev/null || die "jq is missing"'
    root = repo(shell(BOTH, "die 'Blocked: no'", before).tree("claude"))
    assert rules(lint(root)) == [CANNOT_BLOCK]
    assert cli(root, "--diff", "--unsafe-fixes").out == ""


def test_a_finding_marks_the_line_in_the_script_and_names_the_hook(repo):
    [finding] = lint(repo(shell(BOTH, "echo 'Blocked: é' >&2; exit 1").tree("claude")))
    assert brief([finding]) == ["guard.sh:4:24 hook-cannot-block"]
    assert finding.message == (
        "the script refuses with exit code 1, which does not block: Claude Code lets the call go ahead. "
        "Exit with 2, with the reason on standard error"
    )
    assert [(place.path, place.line) for place in finding.related] == [(".claude/settings.json", 8)]


def test_naming_the_script_or_the_settings_reports_it(repo):
    root = repo(FORMS["exit 1"].tree("claude"))
    assert rules(lint(root, "guard.sh")) == rules(lint(root, ".claude/settings.json")) == [CANNOT_BLOCK]


@pytest.mark.parametrize(("name", "comment"), [("exit 1", "#"), ("python, exit 1", "#"), ("node, exit 1", "//")])
def test_a_comment_in_the_script_suppresses_it(repo, name, comment):
    [(path, content)] = FORMS[name].files.items()
    text = text_of(content).replace("exit 1", "exit 1 COMMENT").replace("exit(1);", "exit(1)")
    text = text.replace("exit(1)", "exit(1) COMMENT").replace(
        "COMMENT", f"{comment} engram-lint: ignore[{CANNOT_BLOCK}]"
    )
    assert lint(repo(FORMS[name].tree("claude") | {path: Script(text)})) == []


def test_typescript_is_read_too(repo):
    text = 'const event: Input = await Bun.stdin.json();\nif (event as any) { throw new Error("Blocked: no"); }'
    files = claude_hook(command='bun "$CLAUDE_PROJECT_DIR"/guard.ts') | {"guard.ts": text}
    assert rules(lint(repo(files))) == [CANNOT_BLOCK]


def test_no_parser_is_loaded_for_a_repository_without_hooks(repo):
    profiled = {"PYTHONPROFILEIMPORTTIME": "1"}
    assert "tree_sitter" not in run(repo({".claude/settings.json": "{}"}), environment=profiled).stderr
    with_hook = run(repo(shell(BOTH, echo(BLOCK)).tree("claude")), environment=profiled).stderr
    assert "tree_sitter_bash" in with_hook
    assert "tree_sitter_typescript" not in with_hook


_LANGUAGES = {"guard.sh": "shell", "guard.py": "python", "guard.js": "javascript"}
_SCRIPTS = [(text_of(text), _LANGUAGES[path]) for form in FORMS.values() for path, text in form.files.items()]


@settings(max_examples=400)
@given(st.sampled_from(_SCRIPTS), st.sampled_from(_SCRIPTS), st.data())
def test_a_mangled_script_is_read_or_refused_and_every_span_lies_in_it(first, second, data):
    (text, language), (other, _) = first, second
    start, length, at = (data.draw(st.integers(0, limit)) for limit in (len(other), 30, len(text)))
    mangled = text[:at] + other[start : start + length] + text[at + data.draw(st.integers(0, 10)) :]
    program = read_program(mangled, language)
    if program:
        assert len(program.code) == len(mangled)
        for found in (*program.outputs, *program.endings, *program.fields, *program.variables):
            assert 0 <= found.span.start <= found.span.end <= len(mangled)


_WRONG_JSON = 'console.log(JSON.stringify({decision: "deny", reason: "no"}));'


@pytest.mark.parametrize(
    ("guard", "text", "module", "content", "expected"),
    [
        ("guard.js", f'require("./words.json");\n{_WRONG_JSON}', "words.json", '["touch"]', [CANNOT_BLOCK]),
        ("guard.js", f'import w from "./words.js";\n{_WRONG_JSON}', "words.js", "export default [];", [CANNOT_BLOCK]),
        ("guard.js", f'require("./words");\n{_WRONG_JSON}', "words.js", "exports.no = () => process.exit(2);", []),
        ("guard.js", f'require("./words");\n{_WRONG_JSON}', "words.js", 'export * from "./more.js";', []),
        ("guard.js", f'require("./words");\n{_WRONG_JSON}', "words.js", 'exports.no = {decision: "block"};', []),
        ("guard.py", 'import sys, words\nsys.exit("Blocked: no")', "words.py", 'ALL = ["touch"]', [CANNOT_BLOCK]),
        ("guard.py", 'import sys, words\nsys.exit("Blocked: no")', "words.py", "def no():\n    exit(2)", []),
        ("guard.py", 'import sys, words\nsys.exit("Blocked: no")', "words.py", "import more", []),
    ],
)
def test_an_import_hides_the_answer_unless_it_is_only_data(repo, guard, text, module, content, expected):
    command = f'{"node" if guard.endswith(".js") else "python3"} "$CLAUDE_PROJECT_DIR"/{guard}'
    assert rules(lint(repo(claude_hook(command=command) | {guard: text, module: content}))) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Error: you cannot do that here", [CANNOT_BLOCK]),
        ("Do not edit generated files", [CANNOT_BLOCK]),
        ("This file is protected", [CANNOT_BLOCK]),
        ("DENY: touch", [CANNOT_BLOCK]),
        ("Dangerous command detected", [CANNOT_BLOCK]),
        ("Blocked: no\nHint: use make", [CANNOT_BLOCK]),
        ("Tip: never push on a Friday", []),
        ("Do not forget the changelog", []),
        ("This should never run", []),
    ],
)
def test_a_refusal_has_many_wordings(repo, words, expected):
    assert rules(lint(repo(shell(BOTH, f"echo '{words}' >&2; exit 1").tree("claude")))) == expected


def test_a_negative_exit_code_does_not_block(repo):
    form = python(BOTH, 'print("Blocked: no", file=sys.stderr)\nsys.exit(-1)')
    assert rules(lint(repo(form.tree("claude")))) == [CANNOT_BLOCK]


@pytest.mark.parametrize(
    ("fields", "event", "matcher", "expected"),
    [
        (".tool_input.file_path", "PreToolUse", "Bash", [INPUT_MISSING]),
        (".tool_input.cmd", "PreToolUse", "Bash", [INPUT_MISSING]),
        (".tool_input.command", "PreToolUse", "Edit|Write", [INPUT_MISSING]),
        (".tool_input.file_path", "PreToolUse", "NotebookEdit", [INPUT_MISSING]),
        (".tool_input.content", "PreToolUse", "Edit", [INPUT_MISSING]),
        (".tool_response.stdout", "PreToolUse", "Bash", [INPUT_MISSING]),
        (".tool_response", "PostToolUseFailure", "Bash", [INPUT_MISSING]),
        (".error // .tool_response", "PostToolUseFailure", "Bash", []),
        (".tool_input.file_path // .tool_input.command", "PreToolUse", "Bash", []),
        (".tool_input.file_path", "PreToolUse", "Edit|NotebookEdit", []),
        (".tool_input.content", "PreToolUse", "Edit|Write", []),
        (".tool_input.cmd", "PreToolUse", "mcp__box__.*", []),
    ],
)
def test_a_field_may_belong_to_another_tool_or_event(repo, fields, event, matcher, expected):
    form = script(BOTH, f"jq -r '{fields}' >> seen.log")
    assert rules(lint(repo(form.tree("claude", event, matcher)))) == expected


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (script(BOTH, f'case "$1" in\n*touch*) {EXITS_2};;\nesac'), [INPUT_MISSING]),
        (script(BOTH, f'cmd="$*"\n[[ $cmd == *touch* ]] && {{ {EXITS_2}; }}'), [INPUT_MISSING]),
        (inline(BOTH, f'if echo "$1" | grep -q touch; then {EXITS_2}; fi'), [INPUT_MISSING]),
        (python(BOTH, 'if "touch" in sys.argv[1]:\n    sys.exit(2)'), [INPUT_MISSING]),
        (script(BOTH, 'case "$1" in\n--quick) make lint;;\n*) make;;\nesac'), []),
        (script(BOTH, f'case "$1" in\n*touch*) {EXITS_2};;\nesac', 'ROOT/guard.sh "$(cat)"'), []),
    ],
)
def test_an_argument_that_is_searched_was_meant_as_the_input(repo, form, expected):
    assert rules(lint(repo(form.tree("claude")))) == expected


@pytest.mark.parametrize(
    ("text", "event", "expected"),
    [
        ("echo 'You must read NOTES.md' >&2", "SessionStart", [UNSEEN]),
        ("echo 'You must read NOTES.md'", "SessionStart", []),
        ("echo 'jq not found: you need to install it' >&2", "SessionStart", []),
        ("echo 'Blocked: no licence' >&2; exit 2", "SessionStart", [CANNOT_BLOCK]),
        ("echo 'The database is down' >&2; exit 2", "SessionStart", []),
        ("echo 'Fix these before continuing' >&2; exit 1", "PostToolUse", [UNSEEN]),
        ("echo 'The formatter failed' >&2; exit 1", "PostToolUse", []),
    ],
)
def test_what_standard_error_does_away_from_a_guard(repo, text, event, expected):
    assert rules(lint(repo(script(BOTH, text).tree("claude", event)))) == expected


@pytest.mark.parametrize(("name", "expected"), [("Bash", [INPUT_MISSING]), ("exec", [])])
def test_devin_sends_its_own_name_for_the_shell(repo, name, expected):
    form = script(BOTH, f'[ "$(jq -r .tool_name)" = "{name}" ] && {{ {EXITS_2}; }}')
    hook = devin_hook("PreToolUse", "exec", command='"$DEVIN_PROJECT_DIR"/guard.sh')
    assert rules(lint(repo(form.files | hook))) == expected


def test_setup_runs_before_the_model_can_leave_the_root(repo):
    assert lint(repo(script(BOTH, "make", "./guard.sh").tree("claude", "Setup"))) == []
