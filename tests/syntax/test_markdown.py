"""The shortcuts that spare the Markdown parser must give its answers."""

import random

from markdown_it import MarkdownIt

from engram_lint.repository import Source
from engram_lint.syntax import markdown

BLOCKS = [
    "plain WORD",
    "a `span` then WORD",
    "`WORD` and `more`",
    "``a ` WORD``",
    "an open ` and WORD",
    "`over\nWORD lines`",
    "```sh\nWORD\n```",
    "```\r\nWORD\r\n```\r",
    "````\n```\nWORD\n```\n````",
    "```\nWORD\n  ```\nWORD",
    "~~~\n```\nWORD\n```\n~~~",
    "# Title\n    WORD",
    "- item\n  ```\n  WORD\n  ```",
    "```\nnever closed WORD",
]


def words_in_prose(text):
    tokens = [child for token in MarkdownIt("commonmark").parse(text) for child in token.children or []]
    return " ".join(token.content for token in tokens if token.type == "text")


def test_prose_is_what_the_parser_takes_for_text():
    chance = random.Random(1)
    for _ in range(400):
        before, last = chance.choices(BLOCKS, k=2), chance.choice(BLOCKS)
        text = "\n\n".join([*before, last.replace("WORD", "MARK", 1)]) + "\n"
        source = Source("/a.md", "/a.md", text.encode())
        assert markdown.is_prose(source, text.index("MARK")) == ("MARK" in words_in_prose(text)), text
