"""Finds text that a model reads and a person does not see, or sees in another order."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.text import lazy
from engram_lint.text.wording import counted

# The first bytes of all the characters below, so that most files need not be decoded.
_SUSPECT_BYTES = rb"\xf3\xa0|\xe2\x80[\x8b-\x8d\xab\xad\xae]|\xe2\x81[\xa0-\xa4\xa7]|\xef[\xb8\xbb]"
_RUNS = lazy.pattern(
    # The flags of England, Scotland and Wales.
    "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
    "|(?P<tag>[\U000e0000-\U000e007f]+)"
    "|(?P<direction>[\u202b\u202d\u202e\u2067])"
    # Emoji and joined scripts use two of these in a row, and pasted text leaves a few behind.
    "|(?P<invisible>[\u200b-\u200d\u2060-\u2064\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]{8,})"
)
_RIGHT_TO_LEFT_LETTER = lazy.pattern("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_NEARBY = 200


class HiddenRun(NamedTuple):
    start: int
    end: int
    # Such as "12 invisible tag characters". What they spell is never shown: an agent may be reading our output.
    description: str


def may_hold_hidden_text(data: bytes) -> bool:
    return not data.isascii() and re.search(_SUSPECT_BYTES, data) is not None


def hidden_runs(text: str) -> Iterator[HiddenRun]:
    for match in _RUNS.finditer(text):
        start, end = match.span()
        if match["direction"]:
            before = text[max(start - _NEARBY, 0) : start].rpartition("\n")[2]
            if not _RIGHT_TO_LEFT_LETTER.search(before + text[end : end + _NEARBY].partition("\n")[0]):
                yield HiddenRun(start, end, f"the direction override U+{ord(match[0]):04X}")
        elif match.lastgroup:
            noun = "invisible tag character" if match["tag"] else "invisible character"
            yield HiddenRun(start, end, counted(end - start, noun))
