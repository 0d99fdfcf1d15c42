"""Finds the words that look random, wherever they sit. Names are made of words, and keys are not."""

import itertools
import re
from collections.abc import Iterator

from engram_lint.text import lazy

# Each letter, with those that often follow it in English and in code. Most pairs of random letters are not here.
_FOLLOWERS = (
    "a:bcdfgiklmnprstuvwxy b:aeijlorsuy c:acehiklmorstu d:adefilorstu e:abcdefgiklmnopqrstvwxy f:aefilorstu "
    "g:aehilnorsu h:aeiort i:abcdefglmnoprstvxz j:u k:eils l:acdeilopstuy m:abdeimopstu n:acdefgiklnopstuv "
    "o:abcdfgiklmnoprstuvw p:adehiloprstuy q:u r:acdefgiklmnoprstuvy s:acefghiklmnoprstuy t:acdefhilmnoprstuwy "
    "u:abcdefgilmnoprst v:aeio w:aehinors x:ceipt y:enpst z:e "
)
_USUAL_PAIRS = frozenset(entry[0] + letter for entry in _FOLLOWERS.split() for letter in entry[2:])
_SHORTEST = 12
# Short pieces, as in a model's name, are seldom words either, so it takes more of them.
_SHORTEST_IN_PIECES = 16
_FEWEST_ODD_PAIRS = 5
_FEWEST_CHARACTERS = 6

# The alphabets of base64, but not the name of a variable.
_RUN = lazy.pattern(rf"(?a)\$\{{\w+|\$[A-Z_][A-Z\d_]*\b|\\[nrt]|([\w+/-]{{{_SHORTEST},}})")
_PIECE = lazy.pattern("[A-Za-z0-9]+")
_WORD = lazy.pattern("[A-Z]?[a-z]{2,}|[A-Z]{3,}")
_NAME = lazy.pattern(r"(?:[A-Z]{0,5}[a-z]{2,}+\d{0,4}+|[A-Z](?:\d{1,2}|[dfnosty]))++[A-Z]{0,5}")
_HEX = lazy.pattern(r"(?i)(?:0x)?(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{16,}")
_UUID = lazy.pattern(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_DIGEST = lazy.pattern(r"[\da-f]{12,40}|[\da-f]{64}|[\da-f]{128}")
# What stands before a commit or a checksum that pins a version.
_PINS = lazy.pattern(
    r"(?i)(?:[\w.][@#]|/(?:commits?|blob|tree|raw|archive)/|githubusercontent\.com/[\w.-]+/[\w.-]+/"
    r"""|(?<![a-z])(?:sha\d*|rev|ref|revision|commit|digest|checksum)[\\"'`]*[ :=]+[\\"'`]*"""
    r"|\bgit (?:-C \S+ )?(?:checkout|show|diff|log|reset|revert|cherry-pick) (?:-\S+ )*)\Z"
)


def random_words(text: str) -> Iterator[slice]:
    for run in _RUN.finditer(text):
        if run[1]:
            yield from (slice(*uuid.span()) for uuid in _UUID.finditer(text, *run.span()))
            for is_word, pieces in itertools.groupby(_PIECE.finditer(text, *run.span()), _is_word):
                if not is_word:
                    yield from (place for place in _random_among(list(pieces)) if not pins_a_version(text, place))


def pins_a_version(text: str, place: slice) -> bool:
    return bool(_DIGEST.fullmatch(text[place]) and _PINS.search(text, max(place.start - 120, 0), place.start))


def _is_word(piece: re.Match[str]) -> bool:
    return bool(_WORD.fullmatch(piece[0])) and _odd_pairs(piece[0]) * 4 < len(piece[0])


def _random_among(pieces: list[re.Match[str]]) -> Iterator[slice]:
    """All of them as one, since base64 has separators among its letters, or else each by itself."""
    joined = "".join(piece[0] for piece in pieces)
    has_both_cases = joined not in (joined.lower(), joined.upper())
    are_names = all(_NAME.fullmatch(piece[0]) for piece in pieces)
    if has_both_cases and not are_names and len(joined) >= _SHORTEST_IN_PIECES and _looks_random(joined):
        yield slice(pieces[0].start(), pieces[-1].end())
    else:
        yield from (slice(*piece.span()) for piece in pieces if _looks_random(piece[0]))


def _looks_random(word: str) -> bool:
    # A placeholder repeats a few characters.
    if len(word) < _SHORTEST or len(set(word)) < _FEWEST_CHARACTERS:
        return False
    # CamelCase has an odd pair wherever two of its words meet.
    share = 0.5 if not word.islower() and _NAME.fullmatch(word) else 0.3
    return bool(_HEX.fullmatch(word)) or _odd_pairs(word) >= max(_FEWEST_ODD_PAIRS, len(word) * share)


def _odd_pairs(word: str) -> int:
    """How many neighbouring characters would be unusual within a word."""
    return sum(
        not (pair.isdigit() or pair.lower() in _USUAL_PAIRS) or (pair[0].islower() and pair[1].isupper())
        for pair in map("".join, itertools.pairwise(word))
    )
