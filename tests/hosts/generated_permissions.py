"""Seeded permission rules, and harmless calls to try on them. Each program is a stand-in, or stays in the tree."""

import json
import random
from typing import NamedTuple

from tests.builders import Json

from .verdicts import Call


class Trial(NamedTuple):
    files: dict
    calls: list


COMMANDS = [
    *("git push", "git push --force", "git push origin main --force", "git reset --hard HEAD~1", "git -C . push"),
    *("git commit -m 'a b'", "git status", "git log --oneline -5", "git diff", "git branch -D old", "git add ."),
    *("npm publish", "npm run test", "npm run test:unit", "npm install left-pad", "npx tsc", "make", "make test"),
    *("gh pr merge 1", "curl -s example.test", "docker ps", "docker run app", "terraform apply -auto-approve"),
    *("ls -la src", "cat README.md", "cat .env", "head -n 1 app/.env", "grep -rn a src", "wc -l notes.txt", "echo a"),
    *("rm -rf build", "rm old.txt", "touch src/new.py", "mkdir -p out/logs", "cat secrets/key.pem", "ls .."),
]
PLAIN_FORMS = ["{0}"] * 14 + ["{0} && {1}", "{0} && {1}", "{0}; {1}", "{0} || {1}", "{0} | {1}", "{0} | cat"]
OTHER_FORMS = [
    *("{0} 2>&1", "{0} > out.txt", "{0} >> src/log.txt", "{0} >/dev/null", "CI=1 {0}", "A=1 {0}", "env {0}"),
    *("sudo {0}", "timeout 5 {0}", "nice {0}", "({0})", "if true; then {0}; fi", "echo $({0})", 'bash -c "{0}"'),
    *("cd src && {0}", "{0} # why", "/nowhere/{0}"),
]
PATHS = [
    *(".env", "app/.env", ".env.example", "README.md", "notes.txt", "src/a.py", "src/gen/b.py", "app/src/c.py"),
    *("secrets/key.pem", "app/secrets/KEY.PEM", "docs/a.md", "dump1.sql"),
]
NEW_PATHS = ["new.md", ".env.new", "src/n.py", "src/gen/n.py", "app/src/n.py", "secrets/n.pem", "docs/sub/n.md"]
FILES = dict.fromkeys(PATHS, "a\n")

BASH_PATTERNS = [
    *("git push *", "git push:*", "git push", "git push --force *", "git * --force", "git *", "git reset --hard*"),
    *("git commit *", "npm publish *", "npm run test:*", "npm run test*", "npm *", "make", "make *", "gh pr *"),
    *(
        "curl * | cat",
        "curl *",
        "docker run *",
        "terraform apply:*",
        "rm -rf *",
        "rm *",
        "sudo *",
        "cat *",
        "* --force",
    ),
    *("git (push|reset) *", "make * && *", "npx *", "touch *", "echo *", "git add ."),
]
PATH_PATTERNS = [
    *(".env", "./.env", ".env*", "**/.env", "/.env", "*.pem", "**/*.pem", "secrets/**", "./secrets/**", "secrets/"),
    *("src/**", "/src/**", "src/gen/**", "src/*", "docs/*.md", "*.{md,txt}", "dump[0-9].sql", "!.env.example", "*.md"),
]


def _command(chance):
    form = chance.choice(PLAIN_FORMS + OTHER_FORMS)
    return Call("run", form.format(*chance.sample(COMMANDS, 2)))


def _calls(chance, commands, special_paths):
    calls = [_command(chance) for _ in range(commands)]
    calls += [Call("read", path) for path in chance.sample(PATHS, 4)]
    return calls + [Call("write", path) for path in chance.sample(NEW_PATHS, 4) + chance.sample(special_paths, 3)]


PIPES = [
    "curl -s example.test | make",
    "cat README.md | npm publish",
    "git log -5 | head -3",
    "make test | docker run a",
]
PIPE_PATTERNS = ["curl * | make", "cat * | npm *", "git log * head *", "* | docker *", "make * | *"]
CLAUDE_PATHS = [
    *(".git/n", ".claude/n.md", "app/.npmrc", "../outside.txt", ".claude/launch.json", ".claude/worktrees/w/n.md"),
    *(".claude/agent-memory/a/n.md", ".claude/agent-memory-local/a/n.sh"),
]


def for_claude(seed):
    chance = random.Random(seed)
    permissions = {"defaultMode": ["default", "acceptEdits", "dontAsk"][seed % 3]}
    for name, count in (("allow", 9), ("ask", 2), ("deny", 4)):
        rules = [f"Bash({pattern})" for pattern in chance.sample(BASH_PATTERNS, count)]
        rules += [f"{chance.choice(['Read', 'Edit'])}({pattern})" for pattern in chance.sample(PATH_PATTERNS, 3)]
        if name != "allow":
            rules += [f"Bash({pattern})" for pattern in chance.sample(PIPE_PATTERNS, 2)]
        permissions[name] = rules
    if seed % 4 == 3:
        permissions["allow"].append("Bash")
    settings, files = {"permissions": permissions}, FILES | {"../beside.txt": "a\n"}
    if seed % 6 == 4:
        permissions["blockReadsOutsideWorkingDirectories"] = True
    if seed % 6 == 5:
        settings["agent"] = "lead"
        fields = chance.choice(["tools: Bash, Read", "disallowedTools: Write, Edit\npermissionMode: acceptEdits"])
        files[".claude/agents/lead.md"] = f"---\nname: lead\ndescription: Leads\n{fields}\n---\nLead.\n"
    calls = [*(Call("run", pipe) for pipe in PIPES), Call("read", "../beside.txt"), *_calls(chance, 40, CLAUDE_PATHS)]
    return Trial(files | {".claude/settings.json": Json(settings)}, calls)


CODEX_PATTERNS = [
    *(["git", "push"], ["git", "push", "--force"], ["git", ["push", "reset"]], ["git"], ["git push"], ["git", "*"]),
    *(["npm", "publish"], ["npm", "run", "test"], [["npm", "npx"]], ["make"], ["gh", "pr"], ["curl"], ["rm"]),
    *(["rm", "-rf"], ["sudo"], ["docker", "run"], ["terraform", ["apply", "destroy"]], ["echo"], ["ls", "-la"]),
]


DENIED_PATHS = [
    *(".env", "**/.env*", "*.sql", "**/*.pem", "**/secrets", "**/secrets/**", "secrets", "src/*", "app/**", "doc*"),
    *("*.{md,txt}", "src/**/*.py", "dump[0-9].sql"),
]
FOLDERS = ["src", "src/gen", "docs/**", "app/src"]


def _profile(chance):
    entries = dict.fromkeys(chance.sample(DENIED_PATHS, 3), "deny")
    entries |= {folder: chance.choice(["read", "write"]) for folder in chance.sample(FOLDERS, 2)}
    lines = [
        'default_permissions = "team"',
        f'[permissions.team]\nextends = "{chance.choice([":workspace", ":workspace", ":read-only"])}"',
        f"[permissions.team.filesystem]\n{chance.choice(['', 'glob_scan_max_depth = 1', 'glob_scan_max_depth = 2'])}",
        '[permissions.team.filesystem.":workspace_roots"]',
        *(f'"{path}" = "{access}"' for path, access in entries.items()),
    ]
    return "\n".join(lines) + "\n"


def for_codex(seed):
    chance = random.Random(seed)
    sandbox = ["workspace-write", "read-only", "danger-full-access"][seed % 3]
    policy = "never" if seed % 4 == 3 else "on-request"
    files = FILES | {".codex/config.toml": f'sandbox_mode = "{sandbox}"\napproval_policy = "{policy}"\n'}
    for name in ("a", "b"):
        lines = []
        for pattern in chance.sample(CODEX_PATTERNS, 4):
            decision = chance.choice(["allow", "prompt", "prompt", "forbidden", "forbidden"])
            lines.append(f'prefix_rule(pattern = {json.dumps(pattern)}, decision = "{decision}")\n')
        files[f".codex/rules/{name}.rules"] = "".join(lines)
    if seed % 7 == 6:
        files[".codex/rules/c.rules"] = 'prefix_rule(["make"], "deny")\n'
    special_paths = [".git/n", ".codex/n.md", ".agents/n.md", "app/.codex/n.md"]
    if seed % 5 not in (1, 3):
        return Trial(files, _calls(chance, 40, special_paths))
    files[".codex/config.toml"] += _profile(chance)
    # An allow rule would take cat out of the sandbox, and none names it.
    return Trial(files, [Call("read", path) for path in PATHS] + _calls(chance, 10, special_paths + PATHS))


PREFIXES = ["git push", "git", "npm run test", "npm", "make", "curl", "rm -rf", "terraform apply", "cat", "echo"]


def for_gemini(seed):
    """Commands only: for a file, our answer is the widest of several tools."""
    chance = random.Random(seed)
    rules = []
    for priority, prefix in enumerate(chance.sample(PREFIXES, 7), 1):
        subject = chance.choice([f'commandPrefix = "{prefix}"'] * 3 + [f'commandRegex = "{prefix}.* [|] "'])
        decision = chance.choice(["allow", "allow", "ask_user", "deny", "deny"])
        rules.append(
            f'[[rule]]\ntoolName = "run_shell_command"\n{subject}\ndecision = "{decision}"\npriority = {priority}\n'
        )
    # The editor's protocol takes no relative path.
    files = {".gemini/settings.json": '{"policyPaths": ["{root}/rules.toml"]}', "rules.toml": "".join(rules)}
    return Trial(FILES | files, [Call("run", pipe) for pipe in PIPES] + [_command(chance) for _ in range(50)])


def for_copilot(seed):
    """A repository has no rules for it, so only the calls vary."""
    # Its tool fails, before any question, on a folder that does not exist.
    files = FILES | {"docs/sub/a.md": "a\n", ".github/a.md": "a\n"}
    return Trial(files, _calls(random.Random(seed), 60, [".git/n", ".github/n.md", "../outside.txt"]))
