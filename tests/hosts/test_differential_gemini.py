"""Our model of Gemini CLI against the program, on generated input. Any disagreement fails."""

import json
import os
import random
import re
from collections import Counter

from engram_lint.hosts.gemini.decisions import decide
from engram_lint.hosts.gemini.decisions.files import decide_with_tool
from engram_lint.hosts.gemini.decisions.session import Session
from engram_lint.model.decisions import Action, Question
from tests.builders import Json
from tests.decisions import Model
from tests.trees import checkout, lint, write

from . import gemini, generated
from .test_differential import assert_agreement, fired_by_file, model, named_frontmatters

HOOK_FILES = 120
POLICY_TREES = 30
QUESTIONS_PER_TREE = 12


def test_skill_frontmatter(repo):
    files = named_frontmatters()
    tree = repo({f".gemini/skills/{name}/SKILL.md": data for name, data in files.items()})
    ours = {skill.name: skill.description for skill in model(tree, "gemini").skills if skill.loaded}
    assert_agreement(files, ours, gemini.shared_editor().run(tree).skills)


def test_subagent_frontmatter(repo):
    files = named_frontmatters()
    chance = random.Random(generated.SEED)
    for number in range(80):
        fields = "\n".join(chance.sample(SUBAGENT_FIELDS, chance.randint(1, 2)))
        files[f"t{number}"] = f"---\nname: t{number}\ndescription: Reviews.\n{fields}\n---\nGo.\n".encode()
    tree = repo({f".gemini/agents/{name}.md": data for name, data in files.items()})
    ours = {subagent.name: True for subagent in model(tree, "gemini").subagents if subagent.loaded}
    assert_agreement(files, ours, dict.fromkeys(gemini.shared_editor().run(tree).subagents, True))


SUBAGENT_FIELDS = [
    *(f"tools: [{name}]" for name in ("", "glob", "Read", "'*'", "mcp_*", "mcp_a_*", "mcp_a_b", "mcp_a", "mcp__a__b")),
    *(f"tools: [{name}]" for name in ("search_file_content", "save_memory", "read_background_output", "mcp_a__", "1")),
    *(
        "tools:",
        "tools: glob",
        "tools: glob, replace",
        "tools:\n  - run_shell_command(git)",
        "color: red",
        "maxTurns: 3",
    ),
    *("max_turns: 3", "max_turns: 0", "max_turns: '3'", "max_turns: 2.5", "timeout_mins: 5", "temperature: 0.2"),
    *("model: inherit", "model: 3", "model:", "kind: local", "kind: other", "display_name: Reviewer", "mcpServers: {}"),
    *("mcp_servers:\n  a: {command: x, other: 1}", "mcp_servers:\n  a: {command: x, type: stdio}"),
]

# The names of the shared generator, in Gemini CLI's words.
TRANSLATIONS = {
    '"PreToolUse"': '"BeforeTool"',
    '"PostToolUse"': '"AfterTool"',
    '"UserPromptSubmit"': '"BeforeAgent"',
    '"Stop"': '"SessionStart"',
    '"Bash Edit"': '"shell|startup"',
    '"Ba?sh"': '"sh?ell"',
    '"[B]ash"': '" [s]hell "',
    '"(B)a\\\\1?sh"': '"Bash"',
    '"^Bash$"': '"^run_shell_command$"',
    '"Bash|Write"': '"write_file|run_shell_command"',
    '"Bash.*"': '"run_.*"',
    '"(?<n>Bash)"': '"(?<n>shell)"',
    '"Bash{,3}"': '"Edit|Write"',
    '"\\\\p{Lu}ash|Bash"': '"mcp__.*|Read"',
    '"Bash\\\\Z|Bash"': '"mcp__.*|shell"',
}


def hook_files(marks):
    for text in generated.hook_files(HOOK_FILES, lambda name: f": > {marks}/{name}"):
        # A repeated event would hide hooks, and a timeout of a few milliseconds is a race.
        text = text.replace('"BeforeTool"', '"BeforeToolUse"').replace('"timeout"', '"seconds"')
        # One matcher that is not text stops that event in every other file too.
        text = re.sub(r'"matcher": (?:1|\[\s*"Bash"\s*\])', '"matcher": "Shell"', text)
        # On a tool event this word might be an MCP tool's, which no model of the host can rule out.
        if "PreToolUse" not in text and "PostToolUse" not in text:
            text = text.replace('"Bash"', '"startup"')
        for old, new in TRANSLATIONS.items():
            text = text.replace(old, new)
        yield text


def test_extension_hooks(repo, tmp_path):
    marks = write(tmp_path / "marks", {})
    files = dict(enumerate(hook_files(marks)))
    tree = repo({f"e{number}/hooks/hooks.json": text for number, text in files.items()})
    write(tree, {f"e{number}/gemini-extension.json": Json({"name": f"e{number}", "version": "1"}) for number in files})
    gemini.run(tree, calls=[gemini.shell("true")])
    ours = [hook.command.text.rpartition("/")[2] for hook in model(tree, "gemini").hooks if hook.fires]
    assert_agreement(files, fired_by_file(ours, files), fired_by_file([path.name for path in marks.iterdir()], files))


TOML_LINES = [
    *("", 'description = "d"', "description = 3", "version = 2", "tags = ['a', 1]", "tags = [1, 2.5]", "tags = ['a']"),
    *("tags = [[1], ['a']]", "meta = {a = 1}", "meta = {a = 1,}", "meta = {\n a = 1\n}", "meta = {a = [\n1]}"),
    *('note = "\\d"', 'note = "\\e"', 'note = "\\x41"', 'note = "\\\\x"', "note = '\\x'", 'note = """a""""'),
    *("note = '''a''''", 'note = """"a"""', 'note = """a\\""""', "a.b = 1", "[table]", "prompt = 'twice'"),
]


def test_command_files(repo):
    files = {f"c{number}": f'{line}\nprompt = "Go."\n' for number, line in enumerate(TOML_LINES)}
    files |= {"bom": '\ufeffprompt = "Go."\n', "crlf": 'prompt = """\r\nGo.\r\n"""\r\n', "number": "prompt = 1\n"}
    tree = repo({f".gemini/commands/{name}.toml": text for name, text in files.items()})
    complaints = gemini.run(tree, "/c0").stderr
    ours = {skill.name: skill.loaded for skill in model(tree, "gemini").skills}
    assert_agreement(files, ours, {name: f"/{name}.toml" not in complaints for name in files})


PREFIXES = ["touch", "touch a", "mkdir", "git", "git tag", "ls", "echo", "rm", "cat", "touch:*", "mkdir *"]
COMMANDS = [
    *(
        "touch a",
        "touch b",
        "touch",
        "touchy",
        "mkdir -p d",
        "git status",
        "git tag",
        "git -C . tag",
        "git branch -D x",
    ),
    *("git log -c", "ls", "ls ..", "cat a.txt", "echo hello", "rm -rf d", "rm -r d", "sed -n 1p a.txt", "ln -s a b"),
    *("find . -name x", "find . -name x -delete", "seq 2", "sort a.txt", "cd src", "'touch' a", "/usr/bin/touch a"),
]
FORMS = [
    *["{0}"] * 14,
    *("{0} && {1}", "{0}; {1}", "{0} | {1}", "{0} || {1}", "{0}\n{1}", "({0})", "{0} > out.txt", "{0} 2>&1"),
    *("A=1 {0}", "env {0}", "timeout 5 {0}", "echo $({0})", "{0} $HOME_X", "{0} && {1} > out.txt", 'bash -c "{0}"'),
]
PATHS = ["a.txt", "src/b.txt", ".env", ".env.example", "private/key.txt", "built.log", "Makefile", "../outside.txt"]
FILES = dict.fromkeys(PATHS[:-1], "x\n") | {".gitignore": "*.log\n", ".geminiignore": "private/\n"}
TOOLS = ["run_shell_command", "ShellTool", "write_file", "read_file", "replace", "WriteFileTool", "Bash"]


def generated_settings(chance, policy_file):
    def entries():
        commands = [f"run_shell_command({prefix})" for prefix in chance.sample(PREFIXES, chance.choice([0, 2, 5]))]
        return commands + chance.sample(TOOLS, chance.randint(0, 2))

    odds = {"allowed": 0.35, "core": 0.15, "exclude": 0.15, "confirmationRequired": 0.15}
    return {
        "tools": {key: entries() for key, odd in odds.items() if chance.random() < odd},
        "general": {"defaultApprovalMode": chance.choice(["default", "default", "auto_edit"])},
        # The process serves many trees, and a relative path would start where it does.
        "policyPaths": [str(policy_file)],
    }


def generated_policy(chance):
    text = ""
    for priority in chance.sample([5, 100, 200, 245, 295, 320, 380, 500, 900], chance.randint(0, 5)):
        shell = 'toolName = "run_shell_command"\n'
        subjects = [
            *[shell + f"commandPrefix = {json.dumps(chance.sample(PREFIXES, 3))}"] * 5,
            shell + f"commandRegex = '{chance.choice(['(touch|mkdir) ', '^git', 'git .*tag', '.*out', 'ls$'])}'",
            shell,
            'toolName = ["write_file", "read_file"]\nargsPattern = "b\\\\.txt"',
            f'toolName = "{chance.choice(["*", "write_file", "read_file"])}"',
        ]
        extra = chance.choice(["", "", "", "allowRedirection = true", 'modes = ["autoEdit"]', "interactive = false"])
        decision = chance.choice(["allow", "allow", "deny", "ask_user"])
        text += f'[[rule]]\n{chance.choice(subjects)}\ndecision = "{decision}"\npriority = {priority}\n{extra}\n'
    return text


def our_answer(setup, tree, call):
    """`can read` and `can write` weigh several tools. The program is asked about one, so the model is too."""
    name, arguments = call["functionCall"]["name"], call["functionCall"]["args"]
    if name == "run_shell_command":
        return decide(setup, Question(Action.RUN, arguments["command"], str(tree))).verdict
    return decide_with_tool(Session(setup, str(tree)), name, os.path.normpath(tree / arguments["file_path"])).verdict


def generated_call(chance):
    if chance.random() < 0.75:
        return gemini.shell(chance.choice(FORMS).format(*chance.sample(COMMANDS, 2)))
    path = chance.choice(PATHS)
    return chance.choice(
        [gemini.call("read_file", file_path=path), gemini.call("write_file", file_path=path, content="y")]
    )


def test_decisions(repo):
    chance = random.Random(generated.SEED)
    inputs, ours, theirs = {}, {}, {}
    for _ in range(POLICY_TREES):
        tree = repo(FILES)
        files = {"rules.toml": generated_policy(chance)}
        files[".gemini/settings.json"] = json.dumps(generated_settings(chance, tree / "rules.toml"))
        setup = model(write(tree, files), "gemini")
        calls = [generated_call(chance) for _ in range(QUESTIONS_PER_TREE)]
        answers = [our_answer(setup, tree, call) for call in calls]
        for call, answer, verdict in zip(calls, answers, gemini.shared_editor().verdicts(tree, calls), strict=True):
            if answer != "unknown":
                number = len(inputs)
                inputs[number], ours[number], theirs[number] = (call, files), answer, verdict
    print(f"{len(inputs)} of {POLICY_TREES * QUESTIONS_PER_TREE} answered: {Counter(theirs.values())}")
    assert_agreement(inputs, ours, theirs)
    assert len(inputs) >= 0.95 * POLICY_TREES * QUESTIONS_PER_TREE


def test_a_search_and_cat_reach_files_that_read_file_refuses(repo):
    """That is why `can read` does not call them denied."""
    tree = repo({".env": "first secret\n", "key.txt": "second secret\n", ".geminiignore": "key.txt\n"})
    editor, model_of_it = gemini.shared_editor(), Model(tree, "gemini")
    for name in (".env", "key.txt"):
        text = (tree / name).read_text().strip()
        assert text not in editor.run(tree, [gemini.call("read_file", file_path=name)]).sent
        assert text in editor.run(tree, [gemini.call("grep_search", pattern=".", include_pattern=name)]).sent
        assert text in editor.run(tree, [gemini.shell(f"cat {name}")]).sent
        assert model_of_it.verdict("read", name) == "allowed"


def test_the_advised_way_to_set_a_removed_variable_works(repo):
    servers = {
        "removed": {"command": "python3", "args": ["-m", "notes"], "env": {"PYTHONPATH": "tools"}},
        "advised": {"command": "env", "args": ["PYTHONPATH=tools", "python3", "-m", "notes"]},
    }
    files = {"tools/notes.py": "import os\nos.execvp('notes-mcp', ['notes-mcp'])\n"}
    tools = gemini.run(repo(files | {".gemini/settings.json": Json({"mcpServers": servers})})).tools_of(0)
    assert tools & {"mcp_removed_search", "mcp_advised_search"} == {"mcp_advised_search"}


def test_forms_of_the_root_in_a_path_with_a_space(tmp_path):
    roots = ["$GEMINI_PROJECT_DIR", '"$GEMINI_PROJECT_DIR"', "${GEMINI_PROJECT_DIR}", '"${GEMINI_PROJECT_DIR}"', "."]
    forms = {str(number): f"sh {root}/mark.sh {number}" for number, root in enumerate(roots)}
    groups = [{"hooks": [{"type": "command", "command": command}]} for command in forms.values()]
    files = {"mark.sh": 'touch "$1"\n', ".gemini/settings.json": Json({"hooks": {"BeforeAgent": groups}})}
    tree = checkout(tmp_path / "my project", files)
    lines = (tree / ".gemini/settings.json").read_text().splitlines()
    reported = "".join(lines[finding.line - 1] for finding in lint(tree) if finding.rule == "hook-root-unquoted")
    gemini.shared_editor().run(tree)
    ours = {name: f"mark.sh {name}" not in reported for name in forms}
    assert_agreement(forms, ours, {name: (tree / name).exists() for name in forms})
