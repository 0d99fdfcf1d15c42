"""Hides secrets, so that they are never printed. Masking keeps the length of a text, so that columns stay right.

A value is hidden because of where it sits (secret_places.py), because it has the shape of a known token (tokens.py),
or because it looks random (randomness.py).
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from engram_lint.text import lazy, secret_places
from engram_lint.text.randomness import pins_a_version, random_words
from engram_lint.text.secret_places import SENSITIVE_KEYS
from engram_lint.text.tokens import credentials_in, mask_tokens

__all__ = [
    "SENSITIVE_KEYS",
    "credentials_in",
    "is_sensitive",
    "mask",
    "mask_file",
    "mask_repeats",
    "mask_shapes",
    "mask_tokens",
    "mask_value",
    "mask_words",
]

# Group 1 stays: quotes, line ends, and a variable's name, which is no secret and is often what a finding is about.
_KEPT_OR_HIDDEN = lazy.pattern(r"""(\$\{[\w:]+\}?|\$[A-Z_][A-Z0-9_]*\b|(?<![^\s"'])\$[a-z_][\w:]*|\\?["']|[\r\n])|.""")
# An argument that is no option, number, path, version or dashed name: letters with digits or signs, or very many.
_OPAQUE_ARGUMENT = lazy.pattern(r"(?!v\d)(?=.*[A-Za-z])(?=.*[\d!#%^&])[A-Za-z\d!#%^&]{6,}|[A-Za-z][a-z]{19,}")
# After one of these, and any options, comes the name of a program, a package or an image, in lower case.
_LAUNCHERS = frozenset("npx bunx pnpx uvx pipx dnx run exec dlx x install add env sudo -m --from --with /c".split())
# What echo or printf is given, up to any command that computes it; or the key itself, in place of a command.
_PRINTED = lazy.pattern(
    r"""(?:(?<=\becho )|(?<=\bprintf ))(?:'[^']*'|"(?:[^"`$\\]|\\.|\$(?!\())*"|[^;|&<>`$"']|\$(?!\())*(?<! )|^\w{8,}$"""
)
# Anything shorter could well be one of a message's own words.
_SHORTEST_REPEAT = 6


def is_sensitive(key_path: Iterable[str | int]) -> bool:
    """Whether any value at this key path may be a secret, as in `env` and `args`."""
    return not SENSITIVE_KEYS.isdisjoint(key_path)


def mask_value(value: str) -> str:
    """Hide the whole of a value that sits in a sensitive place, but for the variables that it names."""
    return _KEPT_OR_HIDDEN.sub(lambda match: match[1] or "*", value)


# A finding repeats its words in the fault, the advice and the fix.
@lru_cache(maxsize=32)
def mask(text: str) -> str:
    """Hide all that may be a secret in a command, a permission rule, a URL or prose."""
    return _masked_at(mask_shapes(text), secret_places.in_any_text(text))


@lru_cache(maxsize=256)
def mask_shapes(text: str) -> str:
    """Hide known tokens and random words. This needs no context, so it suits our own sentences too."""
    return _masked_at(mask_tokens(text), random_words(text))


def mask_words(words: Sequence[str]) -> list[str]:
    """As `mask`, for a program and its arguments, before they are joined or quoted. An opaque one is hidden too."""
    places: list[list[slice]] = [[] for _ in words]
    for index, place in secret_places.in_words(words):
        places[index].append(place)
    shown = list(map(_masked_at, map(mask, words), places))
    names_code = True
    for index, word in enumerate(words):
        is_pin = index > 0 and pins_a_version(f"{words[index - 1]} {word}", slice(len(words[index - 1]) + 1, None))
        if is_pin:
            shown[index] = word
        elif not (index == 0 or (names_code and word.islower())) and _OPAQUE_ARGUMENT.fullmatch(word):
            shown[index] = "*" * len(word)
        names_code = word in _LAUNCHERS or (names_code and word.startswith("-"))
    return shown


def mask_printed(command: str) -> str:
    """As `mask`, for a command whose output is a credential."""
    return _PRINTED.sub(lambda printed: mask_value(printed[0]), mask(command))


def mask_file(path: str, text: str) -> str:
    """A file's text, fit to be shown. It need not parse."""
    if path.endswith((".json", ".jsonc", ".toml")):
        return _masked_at(mask(text), secret_places.in_json_or_toml(text))
    return _masked_at(mask(text), secret_places.in_yaml(text))


def mask_repeats(message: str, origin: str) -> str:
    """Hide the secrets of `origin` in a message, which may repeat one without the words that give it away."""
    for place in secret_places.in_any_text(origin):
        secret = origin[place].strip("\\\"'")
        if len(secret) >= _SHORTEST_REPEAT and secret in message:
            hidden = mask_value(secret).replace("\\", "\\\\")
            message = re.sub(rf"{re.escape(secret)}(?!\w)", hidden, message)
    return mask_shapes(message)


def _masked_at(text: str, places: Iterable[slice]) -> str:
    pieces = []
    offset = 0
    for place in sorted(places, key=lambda place: place.start):
        start = max(place.start, offset)
        if start < place.stop:
            pieces += [text[offset:start], mask_value(text[start : place.stop])]
            offset = place.stop
    return "".join(pieces) + text[offset:]
