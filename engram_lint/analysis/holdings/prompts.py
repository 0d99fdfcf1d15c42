"""What a prompt holds besides prose: commands that run when it is invoked, and text that a reviewer does not see."""

import posixpath
from collections.abc import Iterator, Mapping

from engram_lint.analysis.hidden_text import hidden_in, prompts_of
from engram_lint.analysis.holdings.record import PRESENT, Holding, Key
from engram_lint.analysis.reached_code import code_reached
from engram_lint.model import Setup
from engram_lint.repository import Source
from engram_lint.syntax.effects import Effect
from engram_lint.text import secrets

_INLINE = Effect("power", "code", does="runs this command", when="when the skill is invoked")
_HIDDEN = Effect("power", "text", does="gives the model text that a reviewer does not see")


def prompt_holdings(setup: Setup, held: Mapping[Key, Holding]) -> Iterator[Holding]:
    owners = {holding.source: key for key, holding in held.items() if key.kind in ("skill", "subagent", "instructions")}
    for skill in setup.skills:
        owner = owners.get(skill.source)
        for place, command in skill.inline_commands if owner else ():
            assert owner
            yield Holding(
                key=owner._replace(kind="command", entry=command),
                state=secrets.mask(command),
                origin=place,
                grants=PRESENT,
                runs=command,
                code=code_reached(setup, command, [posixpath.dirname(skill.source.real), skill.scope.base]),
                effect=_INLINE,
                owner=owner,
            )
    for source in prompts_of(setup):
        if source in owners:
            yield from hidden_text(setup, source, owners[source])
    # A key may hold a prompt too.
    for file in setup.settings:
        yield from hidden_text(setup, file.root.source)


def hidden_text(setup: Setup, source: Source, owner: Key | None = None) -> Iterator[Holding]:
    name = setup.repository.relative(source.real)
    effect = _HIDDEN._replace(when="whenever it reads the file")
    for place, description in hidden_in(source):
        # A direction override is the same character wherever it stands.
        line = source.text[slice(*source.line_at(place.span.start))] if len(place.text) == 1 else ""
        key = Key("text", name, entry=place.text + line)
        yield Holding(key=key, state=description, origin=place, grants=PRESENT, effect=effect, owner=owner)
