"""A rule's documentation, for `explain`, for the editor and for the rule reference."""

import re
import textwrap

from engram_lint.hosts import HOSTS
from engram_lint.model.examples import Content, Example, Link, Pipe, Removed, Repeated, Script, text_of
from engram_lint.reports.terminal import Terminal
from engram_lint.rules import SUBJECTS
from engram_lint.rules.evidence import examples_of
from engram_lint.rules.rule import Rule
from engram_lint.text.secrets import mask_tokens

_WIDTH = 100


def _host(example: Example) -> str:
    host = HOSTS.get(example.host)
    return f"{host.title[0].upper()}{host.title[1:]} {host.version}" if host else example.host


def evidence(rule: Rule) -> str:
    known = [f"{_host(example)}, {example.evidence.value}" for example in examples_of(rule.id) if example.host in HOSTS]
    return "; ".join(dict.fromkeys(known)) or "engram-lint's own check, which rests on no host"


def _paragraphs(rule: Rule) -> list[str]:
    """The rule's own text, then what the hosts add to it."""
    remarks = [example.remark for example in examples_of(rule.id) if example.remark]
    return [*rule.explanation.split("\n\n"), *remarks]


def _title(example: Example) -> str:
    return f"{_host(example)}, {example.form}" if example.form else _host(example)


def _shown(path: str, content: Content | None) -> tuple[str, str]:
    """A caption, and the text to show under it."""
    match content:
        case None:
            return f"{path} (deleted)", ""
        case Removed():
            return f"{path} (committed, and removed by this change)", ""
        case Pipe():
            return f"{path} (a named pipe)", ""
        case Link(target):
            return f"{path} (a link to {target})", ""
        case Repeated(line, times, before, after):
            ending = "\n" if line.endswith("\n") else " "
            return f"{path} ({len(text_of(content)):,} bytes)", f"{before}{line}({times:,} times){ending}{after}"
        case Script(text, executable):
            return f"{path} ({'executable' if executable else 'not executable'})", text.replace("\r", "<CR>")
    return path, mask_tokens(text_of(content)).replace("\ufeff", "<BOM>")


def _sides(example: Example) -> list[tuple[str, list[tuple[str, str]]]]:
    paths = example.broken | example.mended
    changes = {path: example.mended.get(path) for path in paths if example.mended.get(path) != example.broken.get(path)}
    return [
        (f"{side} ({_title(example)})", [_shown(*file) for file in files.items()])
        for side, files in (("Broken", example.broken), ("Fixed", changes))
    ]


def index(terminal: Terminal) -> str:
    lines = []
    width = max(len(rule.id) for subject in SUBJECTS for rule in subject.rules)
    for subject in SUBJECTS:
        lines.append(terminal.paint(subject.title, "bold"))
        for rule in subject.rules:
            lines += terminal.wrap(rule.summary, f"  {rule.id:<{width}}  {rule.severity:<7}  ")
        lines.append("")
    return "\n".join([*lines, "engram-lint explain RULE gives the evidence and examples.\n"])


def as_text(rule: Rule, terminal: Terminal) -> str:
    lines = [terminal.paint(f"{rule.id} ({rule.severity})", "bold")]
    for paragraph in (rule.summary, *_paragraphs(rule), f"Evidence: {evidence(rule)}."):
        lines += ["", *terminal.wrap(paragraph, width=_WIDTH)]
    for title, files in (side for example in examples_of(rule.id) for side in _sides(example)):
        lines += ["", terminal.paint(title, "bold", "red" if title.startswith("Broken") else "green")]
        for caption, text in files:
            lines += [terminal.paint(f"  {caption}", "dim"), *textwrap.indent(text, "    ").splitlines()]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_<\[$~]", r"\\\g<0>", text)


def as_markdown(rule: Rule) -> str:
    paragraphs = [f"**{rule.severity.title()}.** {_escaped(rule.summary)}", *map(_escaped, _paragraphs(rule))]
    parts = [textwrap.fill(paragraph, 120, break_on_hyphens=False) for paragraph in paragraphs]
    parts.append(textwrap.fill(f"Evidence: {evidence(rule)}.", 120))
    return "\n\n".join(parts) + "\n"


def _section(example: Example) -> str:
    parts = [f"## {_escaped(_title(example))}"]
    for title, files in _sides(example):
        listing = "".join(f"==> {caption}\n{text}".rstrip("\n") + "\n" for caption, text in files)
        parts += [f"{title.partition(' ')[0]}:", f"````text\n{listing}````"]
    return "\n\n".join(parts) + "\n"


def reference() -> dict[str, str]:
    """The pages of docs/rules/, by file name."""
    pages = {}
    contents = [
        "# Rules\n\n"
        "Generated from the rules by `python docs/generate.py`. A rule's severity is that of its usual finding; its\n"
        "page says where one has another. [Evidence](../evidence.md) explains the marks."
    ]
    for subject in SUBJECTS:
        contents.append(f"\n## {subject.title}\n\n| Rule | Severity | Fault |\n|---|---|---|")
        for rule in subject.rules:
            contents.append(f"| [{rule.id}]({rule.id}.md) | {rule.severity} | {_escaped(rule.summary)} |")
            parts = [f"# {rule.id}\n", as_markdown(rule), *map(_section, examples_of(rule.id))]
            pages[f"{rule.id}.md"] = "\n".join([*parts, "[All rules](README.md)\n"])
    return pages | {"README.md": "\n".join(contents) + "\n"}
