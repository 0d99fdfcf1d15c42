from typing import NamedTuple


class Fault(NamedTuple):
    """A small repository with one thing wrong, and what must be said of it."""

    files: dict
    rule: str
    words: str = ""
    host: str | None = None

    def __str__(self):
        return f"{self.rule} {self.words}".strip()

    def assert_is_all_of(self, findings):
        (finding,) = findings
        assert (finding.rule, finding.host) == (self.rule, self.host or finding.host)
        assert self.words in finding.message
        assert '""' in self.words or '""' not in finding.message, "it quotes an empty value"
