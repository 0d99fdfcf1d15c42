"""Seeded generators of the odd files that people write."""

import json
import os
import random

from tests.builders import Link

SEED = int(os.environ.get("HOST_TEST_SEED", "1"))

OPENERS = ["---\n"] * 30 + [
    "--- \n",
    "---\t\n",
    "\n---\n",
    " ---\n",
    "\ufeff---\n",
    "----\n",
    "<!-- x -->\n---\n",
    "--- # x\n",
    "",
]
CLOSERS = ["---\n"] * 30 + ["--- \n", " ---\n", "...\n", "----\n", "", "\n---\n"]
DESCRIPTIONS = [
    *["Audit the licences."] * 12,
    *(
        "Use when: asked",
        "Use when:asked",
        "Ends in a colon:",
        "Fix issue #12 now",
        "In C# and F#",
        "a: b #c",
        "#1 tool",
    ),
    *(
        "a --- b",
        '"a --- b"',
        "a -- b",
        ", a",
        "[a: b]",
        "`code` first",
        "@team asks",
        "*.py files",
        "%d of them",
        "[beta] text",
        "{a} b",
    ),
    *("[a, b]", "{a: b}", "!x text", "&x text", "! text", "- dash first", "? what", "> quote first", "| pipe first"),
    *(
        '"quoted"',
        "'single'",
        '"a" b',
        '"say "hi""',
        "'it's'",
        "'it''s'",
        '"unclosed',
        '"\\d+"',
        '"a\\tb"',
        "it's fine",
    ),
    *(
        'say "hi": now',
        '"a: b" and: c',
        "12",
        "true",
        "yes",
        "null",
        "~",
        "",
        '""',
        '" "',
        "2024-01-31",
        "a\tb",
        "a   b",
    ),
    *("Vérifie les licences 🎉", "see http://x/y: now", "a, b & c | d > e", "back\\slash: here", "text  "),
    *(
        "wraps onto\n  a second line",
        "wraps: onto\n  a second line",
        "wraps onto\n  a second: line",
        "\n  starts below",
    ),
    *('"wraps onto\n  a second line"', '"wraps onto\nthe margin"', "first\n<example>", "first\n\n  after a gap"),
    *(">\n  folded\n  text", ">-\n  folded: text", "|\n  kept\n  lines", "|-\n  a\n  ---\n  b", "\n  - a\n  - b"),
]
OTHER_LINES = [
    *("license: MIT", "# a comment", "", "version: 1.2", "argument-hint: [a] [b]", "argument-hint: [a]", "globs: *.py"),
    *("allowed-tools: [Bash(git:*), Read]", "allowed-tools:\n  - Read", "allowed-tools:\n\t- Read", "license:\tMIT"),
    *("metadata:\n  author: me", "metadata:\n  note: a: b", "metadata: text", "metadata: [a]", "metadata:", "x2: a: b"),
    *("notes: >-\n  folded text", "notes: Use when: asked", "description: The second one.", "license: a\nlicense: b"),
    *("base: &b\n  k: v\ncopy: *b", "<<: {license: MIT}", "  indented: key", "stray text", "key:value", "tags: [a, b"),
    *("url: http://x/y", "tags: [http://x/y]", "when: 'it's'", "Description: Capital."),
]


def frontmatters(count):
    """Yield files as bytes. `NAME` stands where a subagent needs its name."""
    chance = random.Random(SEED)
    for number in range(count):
        # Walk the descriptions in turn, so that each is tried in several surroundings.
        lines = [f"description: {DESCRIPTIONS[number % len(DESCRIPTIONS)]}", "name: NAME"]
        lines += chance.sample(OTHER_LINES, chance.choice([0, 0, 1, 1, 2]))
        chance.shuffle(lines)
        text = chance.choice(OPENERS) + "\n".join(lines) + "\n" + chance.choice(CLOSERS) + "First line of the body.\n"
        yield text.replace("\n", "\r\n" if chance.random() < 0.2 else "\n").encode()


HANDLER_CHANGES = [
    *[{}] * 40,
    *({"timeout": value} for value in (30, 7.5, 5.0, "5", -1, 0, None, 60000, True)),
    *({"type": value} for value in ("Command", "shell", None, 1)),
    *({"statusMessage": value} for value in ("Checking", 1, None)),
    *({"description": "why"}, {"name": "n"}, {"async": False}, {"async": "no"}, {"once": "yes"}, {"command": ["a"]}),
    *({"additionalContextLimit": 10}, {"additionalContextLimit": "10"}, {"shell": "zsh"}, {"onFailure": "continue"}),
    *({"type": "http", "url": "not a url"}, {"type": "mcp_tool", "server": "s"}, {"commandWindows": 1}, {"if": 1}),
]
# On a tool event, each of these either selects the shell in both hosts, or is one that we call dead or invalid.
MATCHERS = [
    *["Bash"] * 8,
    *("", "*", ".*", "^Bash$", "Bash|Write", "Bash.*", "(?<n>Bash)", "Ba?sh", "[B]ash", "bash", "exec", "Bash(echo *)"),
    *("Bash(", "*Bash", "(?i)bash", "(?P<n>Bash)", "^(?!View)", "(B)a\\1?sh", "Bash{,3}", "Bash**", "[Bash", "Bash)"),
    *("Bash, Edit", "Bash Edit", "mcp__notes", "\\p{Lu}ash|Bash", "Bash\\Z|Bash", None, ["Bash"], 1),
]
EVENTS = [*["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"] * 5, "preToolUse", "BeforeTool", "_comment"]


def hook_files(count, command):
    """Yield the text of hook files. `command` turns a handler's unique id into its command line."""
    chance = random.Random(SEED)

    def handler(name):
        fields = {"type": "command", "command": command(name)} | chance.choice(HANDLER_CHANGES)
        missing = chance.choice(["type", "command", *[None] * 40])
        return {key: value for key, value in fields.items() if key != missing}

    def group(name):
        handlers = [handler(f"{name}-{index}") for index in range(chance.randint(1, 2))]
        shape = chance.choice(
            [handlers[0], {"hooks": handlers[0]}, {"hooks": [*handlers, "x"]}, *[{"hooks": handlers}] * 30]
        )
        return shape | ({"matcher": chance.choice(MATCHERS)} if chance.random() < 0.6 else {})

    for number in range(count):
        events = {}
        for event in dict.fromkeys(chance.sample(EVENTS, chance.randint(1, 3))):
            groups = [group(f"{number}-{event}-{index}") for index in range(chance.randint(1, 2))]
            events[event] = groups[0] if chance.random() < 0.03 else groups
        extra = chance.choice([{"description": "d"}, {"version": 1}, {"$schema": "s"}, *[{}] * 12])
        text = json.dumps(
            chance.choice([events, {"hooks": {"hooks": events}}, *[{"hooks": events}] * 25]) | extra, indent=1
        )
        spoilt = [
            "\ufeff" + text,
            "// note\n" + text,
            text[:-2] + ",\n}",
            text.replace('"type"', '"type": "command", "type"', 1),
        ]
        yield chance.choice([*spoilt, text.replace("\n", "\r\n"), *[text] * 40])


def chains(count):
    """Yield (files, the session's folder). Sizes gather around the budget, where the arithmetic matters."""
    chance = random.Random(SEED)
    for number in range(count):
        limit = chance.choice([32768, 32768, 200, 1000, 4096, 40000])
        folders = ["", "a/", "a/b/", "a/b/c/"][: chance.randint(1, 4)]
        files = {folders[-1] + "code.txt": ""}
        config = f"project_doc_max_bytes = {limit}\n" * (limit != 32768)
        config += 'project_doc_fallback_filenames = [" TEAM.md "]\n' * (chance.random() < 0.4)
        files[chance.choice(["", "", folders[-1]]) + ".codex/config.toml"] = config
        for folder in folders:
            for name in chance.sample(
                ["AGENTS.md"] * 5 + ["AGENTS.override.md", "TEAM.md", "agents.md"], chance.randint(1, 2)
            ):
                size = max(limit // len(folders) + chance.choice([-1, 0, 1, 2, 3, limit // 3, -limit // 5]), 1)
                line = (
                    f"{number} {folder}{name} {chance.choice(['plain', 'été', '🎉🎉', '日本語'])}"
                    f"{chance.choice(['', chr(13)])}\n"
                )
                data = (chance.choice([b"", b"", b"\xef\xbb\xbf", b"caf\xe9 "]) + line.encode() * size)[:size]
                files[folder + name] = chance.choice(
                    [b"", b" \n" * 40, Link("missing.md"), Link("real.md"), *[data] * 14]
                )
                files[folder + "real.md"] = data
        if len(folders) > 2 and chance.random() < 0.2:
            files["a/.git/HEAD"] = "ref: refs/heads/main\n"
        yield files, folders[-1] or "."
