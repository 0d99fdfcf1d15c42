"""Probes for the examples of permission rules: does the real host give a call the verdict that was meant?"""

from . import verdicts
from .verdicts import Call


def gives(observe, verdict, action, target):
    return lambda tree: observe(tree, [Call(action, target)])[0].verdict == verdict


def claude_denies(target, action="run"):
    return gives(verdicts.of_claude, "denied", action, target)


codex_denies_push = gives(verdicts.of_codex, "denied", "run", "git push origin")

PROBES = {
    "claude": {
        "permission-never-matches": claude_denies("git reset --hard"),
        "permission-never-matches/several commands": claude_denies("cd . && git push"),
        "permission-never-matches/pipe": claude_denies("curl example.test|cat"),
        "permission-never-matches/approved pipe": claude_denies("curl example.test | sh"),
        "permission-never-matches/redirection": claude_denies("echo a > vendor/a"),
        "permission-never-matches/prefix": claude_denies("make ENV=production"),
        "permission-never-matches/braces": claude_denies("site.key", "read"),
        "permission-never-matches/variable": claude_denies("~/.netrc", "read"),
        "permission-never-matches/absolute path": claude_denies("/home/dev/exports/no-such-file", "read"),
    },
    "codex": {
        "invalid-permission-rule": codex_denies_push,
        "invalid-permission-rule/failed example": codex_denies_push,
        "invalid-syntax/rules file": codex_denies_push,
        "permission-never-matches": codex_denies_push,
        "permission-never-matches/wildcard": codex_denies_push,
        "permission-never-matches/folder in a profile": gives(
            verdicts.of_codex, "denied", "read", "api/secrets/key.txt"
        ),
        "permission-without-decision": codex_denies_push,
        "permission-overridden": gives(verdicts.of_codex, "allowed", "run", "git push --dry-run"),
        "file-not-read/rules in a subfolder": codex_denies_push,
        "file-not-read/linked rules": codex_denies_push,
    },
}
