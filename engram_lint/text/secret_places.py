"""Finds the places where a secret may sit, whatever it looks like. The text need not parse."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from engram_lint.text import lazy
from engram_lint.text.randomness import pins_a_version

# Below these keys of a configuration file, any literal may be a credential.
SENSITIVE_KEYS = frozenset(
    {"env", "headers", "http_headers", "query_params", "args", "auth", "oauth", "bearer_token", "set"}
)

# API_TOKEN or --password; not --token-file or bearer_token_env_var, which only say where the secret is.
_SECRET_NAME = (
    r"(?i:(?:token|secret|passw(?:or)?d|passphrase|pass\b|pwd|credential|authorization|auth\b|cookie|dsn|[_-]key|apikey)"
    r"[\w-]{0,20}+(?<![_-]file)(?<![_-]path)(?<!-stdin)(?<!env_var))"
)
# One shell word. Inside a JSON string its double quotes are escaped.
_WORD = r"""(?:\\"(?:[^"\\\n]|\\[^"\n])++|"(?=\S)[^"\n]++|'[^'\n]++|(?:[^\s"'&;|\\]|\\[^"\sn])++)"""
# After a colon or a scheme's name a value must have a digit or be long, or prose would be hidden too.
_UNLIKE_A_WORD = r"""(?=[^\s"']{0,15}\d|[^\s"']{16})"""
_SAME_COMMAND = r"\b[^\n;|&]{0,200}?\s"
_SCHEME = r"(?i:(?:bearer|basic|token|digest|bot|apikey|api-key)[ ])"

# `_SECRET_NAME` matches only where one of these is.
_NAME_CUES = "token secret pass pwd credential auth cookie dsn key"


class _Form(NamedTuple):
    # The pattern is compiled only for a text that holds one of these, in any letter case.
    cues: list[str]
    # Group 1 is the secret.
    pattern: re.Pattern[str]


def _form(cues: str, source: str) -> _Form:
    return _Form(cues.split(), lazy.pattern(source))


_IN_ANY_TEXT = [
    # "apiKey": "x", TOKEN='x'
    _form(
        _NAME_CUES,
        rf"""{_SECRET_NAME}\\?["']?[ \t]{{0,9}}[:=]\s{{0,9}}\\?["'](?![,\]}}\s]){_SCHEME}?+((?:[^"'\\\n]|\\[^"\n])+)""",
    ),
    # TOKEN=x, password: x1
    _form(_NAME_CUES, rf"""{_SECRET_NAME}(?:[ ]?=[ ]?|:[ ]{_UNLIKE_A_WORD})(?![\[{{]|\\?["'])({_WORD})"""),
    # password: x, alone on its line
    _form(_NAME_CUES, rf"""(?m){_SECRET_NAME}:[ ]+([^\s"'\[{{|>]++)(?<![.,])[ ]*\r?$"""),
    # --token x, "--token", "x"
    _form(_NAME_CUES, rf"""--[\w-]{{0,30}}{_SECRET_NAME}(?:["'],\s{{0,9}}["']|[ ])(?!-)({_WORD})"""),
    # aws configure set aws_secret_access_key x, gh secret set NAME --body x
    _form("set", rf"""\bset[ ](?:-\S++[ ])?[^\s"']{{0,99}}?{_SECRET_NAME}\\?["']?[ ](?![-<>*])({_WORD})"""),
    _form("secret", rf"""\bsecrets?[ ](?:set|create){_SAME_COMMAND}(?:-b|--body|--value)[ =]({_WORD})"""),
    # curl -b "session=x"
    _form(
        "curl",
        r"""\bcurl\b[^\n;|&]{0,200}?[\s:]-b[ ]?\\?["']?[\w.-]++="""
        r"""([^\s"'\\]++(?:(?<=;)[ ][^\s"'\\]++)*)""",
    ),
    # DB=s3cr3tvalue before a command
    _form("=", r"""\b[A-Z][A-Z0-9_]{0,60}=\\?["']?(?=[\w+=!@#%^-]{0,99}\d)([\w+=!@#%^-]{7,}+)(?![/.:])"""),
    # Authorization: token x
    _form("authorization", rf"""(?i:authorization):[ ]?{_SCHEME}({_WORD})"""),
    _form("bearer basic", rf"""\b(?:Bearer|Basic)[ ]{_UNLIKE_A_WORD}({_WORD})"""),
    # curl -H "X-Anything: x", except for the headers that describe the content
    _form(
        "-h", rf"""(?:-H|--header)[ =]?\\?["'](?!(?i:content-|accept|user-agent))[\w-]++:[ ]?+{_SCHEME}?+([^"'\\\n]+)"""
    ),
    # The same in a rule that has no quotes. Docker's -H takes an address.
    _form("-h", rf"""(?:-H|--header)[ =](?!(?i:content-|accept|user-agent))[\w-]++:(?!//)[ ]?+{_SCHEME}?+({_WORD})"""),
    # curl -u me:x, curl -u x:
    _form(
        ":", rf"""(?:[\s:]-[a-zA-Z]{{0,5}}u|--(?:proxy-)?user)[ =]?\\?["']?[^\s/:"']{{0,99}}:(?!\d+\b|//)({_WORD})"""
    ),
    _form("curl", r"""\bcurl\b[^\n;|&]{0,200}?\s(?:-u|--user)[ ]\\?["']?([^\s/:"']++):(?![^\s"'\\)])"""),
    # The short options that take a password. For most programs, -p is a port or a path.
    _form(
        "mysql mariadb 7z rar", rf"""\b(?:mysql\w*|mariadb[\w-]*|7z[az]?|unrar|rar){_SAME_COMMAND}-p(?!\s)({_WORD})"""
    ),
    _form(
        "sshpass mongo login cypher-shell",
        rf"""\b(?:sshpass|mongo\w*|login|cypher-shell){_SAME_COMMAND}-p[ ]?(?!-)({_WORD})""",
    ),
    _form(
        "sqlcmd bcp zip mosquitto_ ipmitool",
        rf"""\b(?:sqlcmd|bcp|zip|unzip|mosquitto_\w+|ipmitool){_SAME_COMMAND}-P[ ]?({_WORD})""",
    ),
    _form("-cli", rf"""\b(?:redis|valkey)-cli{_SAME_COMMAND}-a[ ]({_WORD})"""),
    _form("ldap", rf"""\bldap\w+{_SAME_COMMAND}-w[ ]({_WORD})"""),
    _form("openssl", rf"""\bopenssl{_SAME_COMMAND}(?:-k[ ]|pass:)({_WORD})"""),
    # echo x | sudo -S, echo x | docker login --password-stdin
    _form("echo", rf"""\becho[ ]({_WORD})\\?["']?[ ]?\|[^\n;|&]{{0,200}}?(?:sudo[ ]-S|-stdin|--with-token)"""),
    # https://me:x@host and https://x@host
    # A password may hold / and @, so it ends at the first @ before a dotted name, or else at the last.
    _form(
        "://",
        r"""://[^\s/:"']{0,99}:(?!(?:\d{2,5}|\*)/)"""
        r"""([^\s"']{1,200}?(?=@[\w-]++(?:\.[\w-]++)++(?![^\s/"']*@))|[^\s"']{1,200})@""",
    ),
    _form("://", r"""(?:https?|wss?)://([^\s/:@"']{1,200})(?::|:x-oauth-basic)?@"""),
]
_URL = lazy.pattern(r"""(?:https?|wss?)://[^\s/?"'\\]++([^\s"'\\]++)""")
# Each value of a query but a switch or a list of words, and a part of the path that looks random, as a webhook's does.
_IN_A_URL = (
    lazy.pattern(r"[?&#][\w.%\[\]-]{1,60}=(?!(?:true|false|[a-z_-]++(?:(?:,|%2C)[a-z_-]++)++)(?:[&#)]|$))([^&#]+)"),
    lazy.pattern(r"/(?=[\w=:-]{0,99}\d)(?=[\w=:-]{0,99}(?:[A-Za-z0-9]{16}|-[0-9a-f]{12}))([\w=:-]{20,}+)(?!\.)"),
)
# A value that a command computes, and what closes a permission rule, as in Bash(mysql -px:*).
_COMPUTED = lazy.pattern(r"""\\?["']?(?:\$\(|`)""")
_RULE_END = lazy.pattern(r"(?::?\*)?\)[,\]]?$")
# How a shell writes ' within '...'.
_REQUOTED = lazy.pattern(r"""'\\?"'\\?"'|'\\{1,2}'{2}""")
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_STRINGS = lazy.pattern(_STRING)
# ["curl", "-u", "me:x"], also with alternatives in a list of their own
_WORD_LIST = lazy.pattern(rf"""\[\s*+["'][\w./-]++["'](?:[\s\]]*+,[\s\[]*+(?:{_STRING}))++""")

_CONFIG_TOKEN = lazy.pattern(
    r"""(?P<word>"{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|[^\s"'\[\]{},:=]++)"""
    r"(?P<is_key>[ \t]*+[:=])?|[\[\]{}\n]"
)
_TABLE_HEADER = lazy.pattern(r"""(?m)(?<![^\n])[ \t]*\[\[?([\w."' -]+)\]""")
_YAML_KEY = lazy.pattern(
    rf"""(?m)(?:^(?P<indent>[ \t]*+(?:-[ ]++)?)|[{{,][ ]*+)["']?(?:{"|".join(sorted(SENSITIVE_KEYS))})["']?:[ \t]*+"""
)
_YAML_LINE = lazy.pattern(r"""(?m)^[ \t]*+(?P<item>-[ ]++)?(?P<key>["']?[\w.-]++["']?:(?:[ ]++|\r?$))?(.*)""")
_FLOW_TOKEN = lazy.pattern(
    r"""(?P<word>"(?:[^"\\]|\\.)*+"?|'[^']*+'?|(?:[^\s\[\]{},:]|:(?!\s))++)(?P<is_key>:)?|[\[\]{},]|\n---"""
)


def in_any_text(text: str) -> Iterator[slice]:
    """In commands, permission rules, URLs and prose."""
    yield from _in_quoted_line(text)
    for listed in _WORD_LIST.finditer(text):
        strings = list(_STRINGS.finditer(text, *listed.span()))
        for index, place in in_words([string[0][1:-1] for string in strings]):
            start = strings[index].start() + 1
            yield slice(start + place.start, start + place.stop)


def in_words(words: Sequence[str]) -> Iterator[tuple[int, slice]]:
    """In a program and its arguments: the index of a word, and the place in it."""
    written = list(map(_as_one_word, words))
    starts = [0, *accumulate(len(word) + 1 for word in written)]
    for place in _in_line(" ".join(written)):
        index = bisect_right(starts, place.start) - 1
        start = starts[index] + (len(written[index]) > len(words[index]))
        yield index, slice(max(place.start - start, 0), place.stop - start)


def _as_one_word(word: str) -> str:
    """With each character where it was, but for a quote at each end, and with none that would end the word."""
    if re.search(r"\s", word):
        return "'" + word.replace("'", '"') + "'"
    return word if "://" in word else re.sub(r"[&;|]", "_", word)


def _in_quoted_line(text: str) -> Iterator[slice]:
    """A command that is quoted within another has its own quotes spelled out. It is read as it was before that."""
    parts = _REQUOTED.split(text)
    quotes = [end - 1 for end in accumulate(len(part) + 1 for part in parts[:-1])]
    shifts = [0, *accumulate(len(spelling) - 1 for spelling in _REQUOTED.findall(text))]
    for place in _in_line("'".join(parts)):
        yield slice(*(offset + shifts[bisect_right(quotes, offset - 1)] for offset in (place.start, place.stop)))


def _in_line(text: str) -> Iterator[slice]:
    lowered = text.lower()
    for form in _IN_ANY_TEXT:
        if any(cue in lowered for cue in form.cues):
            for match in form.pattern.finditer(text):
                yield from _literal_part(match)
    for url in _URL.finditer(text):
        for pattern in _IN_A_URL:
            for match in pattern.finditer(text, *url.span(1)):
                yield from (place for place in _literal_part(match) if not pins_a_version(text, place))


def _literal_part(match: re.Match[str]) -> Iterator[slice]:
    if not _COMPUTED.match(match[1]):
        start = match.start(1)
        yield slice(start, start + len(_RULE_END.sub("", match[1])))


def in_json_or_toml(text: str) -> Iterator[slice]:
    """Every value below a sensitive key."""
    depth = 0
    # The depth of the sensitive key whose value is being read.
    key_depth: int | None = None
    # As in TOML's [mcp_servers.a.env].
    in_sensitive_table = False
    header_end = 0
    for token in _CONFIG_TOKEN.finditer(text):
        if token["is_key"]:
            if key_depth is None or depth <= key_depth:
                key_depth = depth if _is_sensitive(token["word"]) else None
        elif token["word"]:
            if (key_depth is not None or in_sensitive_table) and token.start() >= header_end:
                yield slice(*token.span())
        elif token[0] in "[{":
            line_start = text.rfind("\n", max(token.start() - 80, 0), token.start()) + 1
            header = _TABLE_HEADER.match(text, line_start) if depth == 0 else None
            if header:
                in_sensitive_table = _is_sensitive(header[1].partition(".")[2]) or header[1] == "env"
                header_end = header.end()
            depth += 1
        else:
            if token[0] != "\n":
                depth -= 1
            awaits_value = text[max(token.start() - 80, 0) : token.start()].rstrip().endswith(":")
            if key_depth is not None and depth <= key_depth and not awaits_value:
                key_depth = None


def _is_sensitive(dotted_key: str) -> bool:
    return not SENSITIVE_KEYS.isdisjoint(re.findall(r"\w+", dotted_key))


def in_yaml(text: str) -> Iterator[slice]:
    """Every value below a sensitive key, in a YAML file or in frontmatter."""
    offset = 0
    while key := _YAML_KEY.search(text, offset):
        if key["indent"] is None or text.startswith(("[", "{"), key.end()):
            places = list(_flow_values(text, key.end()))
        else:
            places = list(_block_values(text, key.end(), len(key["indent"])))
        yield from places
        offset = places[-1].stop if places else key.end()


def _flow_values(text: str, start: int) -> Iterator[slice]:
    depth = 0
    for token in _FLOW_TOKEN.finditer(text, start):
        if token["word"]:
            if not token["is_key"]:
                yield slice(*token.span())
        elif token[0] in "[{":
            depth += 1
        else:
            if token[0] != ",":
                depth -= 1
            if depth <= 0 or token[0] == "\n---":
                return


def _block_values(text: str, start: int, key_indent: int) -> Iterator[slice]:
    line_end = text.find("\n", start)
    if line_end < 0:
        line_end = len(text)
    yield slice(start, line_end)
    for line in _YAML_LINE.finditer(text, line_end):
        content = line[0].lstrip()
        indent = len(line[0]) - len(content)
        # A list's dashes may stand right under its key.
        is_below = indent > key_indent or (indent == key_indent and line["item"] is not None)
        if is_below:
            yield slice(*line.span(3))
        elif content and not content.startswith("#"):
            return
