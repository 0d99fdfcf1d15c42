"""Colour, width and wrapping."""

import os
import re
import shutil
import textwrap
import unicodedata
from typing import NamedTuple, TextIO

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


class Terminal(NamedTuple):
    """The default is a pipe: no colour, and lines of any length."""

    interactive: bool = False
    colour: bool = False
    width: int | None = None

    @classmethod
    def of(cls, stream: TextIO | None) -> "Terminal":
        if stream is None or not stream.isatty():
            return cls()
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return cls(True, colour, max(shutil.get_terminal_size().columns, 40))

    def paint(self, text: str, *styles: str) -> str:
        if not (self.colour and text and styles):
            return text
        codes = ";".join(_CODES[style] for style in styles)
        return f"\x1b[{codes}m{text}\x1b[0m"

    def wrap(self, text: str, first: str = "", rest: str | None = None, width: int | None = None) -> list[str]:
        """Lines that fit, after the given indents. Paths and rule ids are not broken at their hyphens."""
        limit = self.width or width
        if limit is None:
            return [first + text]
        later = " " * len(first) if rest is None else rest
        # A word that fits the terminal, but not beside the indent, is moved left rather than broken.
        lines = textwrap.wrap(
            text, limit, initial_indent=first, subsequent_indent=later, break_on_hyphens=False, break_long_words=False
        )
        lines[1:] = [line[min(max(cells(line) - limit, 0), len(line) - len(line.lstrip())) :] for line in lines[1:]]
        return lines or [first.rstrip()]

    def flow(self, words: list[str]) -> str:
        """One line, padded so that the terminal's own wrapping falls between the words, which may be painted."""
        if self.width is None:
            return " ".join(words)
        pieces: list[str] = []
        column = 0
        for word in words:
            size = cells(unpainted(word))
            gap = 1 if pieces else 0
            # The last column is kept for the space that follows.
            if pieces and column + gap + size >= self.width > size:
                gap = max(self.width - column, 1)
            pieces.append(" " * gap + word)
            column = (column + gap + size - 1) % self.width + 1
        return "".join(pieces)


def unpainted(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def cells(text: str) -> int:
    """How many columns of a terminal the text takes."""
    return sum(map(_width, text))


def _width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
