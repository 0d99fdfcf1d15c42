"""What `audit` shows: each use of a power, for each host, and last what we cannot explain."""

from collections.abc import Callable

from engram_lint.analysis.directions import POWERS
from engram_lint.analysis.powers import powers_in
from engram_lint.engine.result import Loaded
from engram_lint.repository import Source
from engram_lint.repository.paths import shown_path
from engram_lint.text import secrets
from engram_lint.views.changes import every_program
from engram_lint.views.places import View, at


def audit(loaded: Loaded, covers: Callable[[Source], bool]) -> list[View]:
    views = []
    for setup in every_program(loaded):
        for use in dict.fromkeys(powers_in(setup, loaded.setups)):
            if covers(use.place.source):
                files = [secrets.mask_tokens(shown_path(path)) for path in use.files]
                views.append({"host": setup.host.id, **use._asdict(), "place": at(use.place), "files": files})
    order = (*POWERS, None)
    return sorted(views, key=lambda view: (order.index(view["power"]), view["place"]["path"], view["place"]["line"]))
