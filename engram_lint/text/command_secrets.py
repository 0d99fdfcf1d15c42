"""Finds the credentials in a command line that are certain enough to report."""

import re
from collections.abc import Iterator

from engram_lint.text import secret_places, secrets

_LONG_VALUE = r"[\w.+~-][\w.+/~-]{19,}"
# The words right before a value that call it a secret: a name, an option, a scheme, or the user in a URL.
_CALLED_SECRET = r"""(?i)(?:(?:token|secret|passw(?:or)?d|key|bearer|basic)[\\"']*[ :=]+[\\"']*|://[^\s/:@]*:)$"""
_MADE_UP = r"(?i)example|your|placeholder|redacted|changeme|test|dummy|fake|1234|abcd"


def credentials_in_command(text: str) -> Iterator[tuple[str, str]]:
    """Yield (what it is, its text) for each token of a known shape, and each random value where a secret belongs."""
    known = dict.fromkeys(secrets.credentials_in(text))
    yield from known
    for match in re.finditer(_LONG_VALUE, text):
        before = text[max(match.start() - 100, 0) : match.start()]
        if not _looks_random(match[0]) or not re.search(_CALLED_SECRET, before):
            continue
        # Looking random is reason enough to hide a word, but not to report it.
        places = secret_places.in_any_text(before + text[match.start() : match.end() + 100])
        is_in_place = any(place.start < len(before) + len(match[0]) and place.stop > len(before) for place in places)
        if is_in_place and not any(token in match[0] for _, token in known):
            yield "what looks like a secret", match[0]


def _looks_random(value: str) -> bool:
    """Words, paths and numbers seldom change between letters and digits."""
    changes = len(re.findall(r"[A-Za-z]\d", value))
    return (
        changes >= 3 and len(set(value)) >= 10 and not value.startswith((".", "~")) and not re.search(_MADE_UP, value)
    )
