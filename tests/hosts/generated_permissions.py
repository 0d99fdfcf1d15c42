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
    return calls + [Call("write", path) for path in chance.sample(NEW_PATHS, 4) + chance.sample(special_paths, 1)]


def for_claude(seed):
    chance = random.Random(seed)
    permissions = {"defaultMode": ["default", "acceptEdits", "dontAsk"][seed % 3]}
    for name, count in (("allow", 9), ("ask", 2), ("deny", 4)):
        rules = [f"Bash({pattern})" for pattern in chance.sample(BASH_PATTERNS, count)]
        rules += [f"{chance.choice(['Read', 'Edit'])}({pattern})" for pattern in chance.sample(PATH_PATTERNS, 3)]
        permissions[name] = rules
    if seed % 4 == 3:
        permissions["allow"].append("Bash")
    calls = _calls(chance, 40, [".git/n", ".claude/n.md", "app/.npmrc", "../outside.txt"])
    return Trial(FILES | {".claude/settings.json": Json({"permissions": permissions})}, calls)


CODEX_PATTERNS = [
    *(["git", "push"], ["git", "push", "--force"], ["git", ["push", "reset"]], ["git"], ["git push"], ["git", "*"]),
    *(["npm", "publish"], ["npm", "run", "test"], [["npm", "npx"]], ["make"], ["gh", "pr"], ["curl"], ["rm"]),
    *(["rm", "-rf"], ["sudo"], ["docker", "run"], ["terraform", ["apply", "destroy"]], ["echo"], ["ls", "-la"]),
]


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
    return Trial(files, _calls(chance, 40, [".git/n", ".codex/n.md", ".agents/n.md", "app/.codex/n.md"]))
