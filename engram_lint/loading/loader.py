"""What every host does while it loads: open a file, validate it, and record what it drops."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, cast

from engram_lint.loading.companions import is_set_aside
from engram_lint.loading.ownership import Ownership
from engram_lint.model import Defect, Excuse, Fatal, Grade, Loss, Related, RuleId, Scope, Setup, Standing
from engram_lint.model.host import Host
from engram_lint.repository import Kind, Source, is_within
from engram_lint.syntax import edits
from engram_lint.syntax.document import Document, Duplicate, KeyPath, Node, Obstacle, Place, first_line
from engram_lint.syntax.schema import Violation, validate
from engram_lint.syntax.schema_messages import describe, name_of
from engram_lint.text.wording import quote


class Checked(NamedTuple):
    """The parts of a document that the host drops."""

    dropped: frozenset[KeyPath] = frozenset()

    @property
    def void(self) -> bool:
        return () in self.dropped

    def keeps(self, node: Node) -> bool:
        return not any(node.path[:length] in self.dropped for length in range(len(node.path) + 1))

    def __or__(self, other: "Checked") -> "Checked":
        return Checked(self.dropped | other.dropped)


VOID = Checked(frozenset({()}))


class Loader:
    def __init__(self, host: Host, ownership: Ownership, programs: Sequence[Setup] = ()) -> None:
        """A host that is no program is given `programs`: what the programs have loaded."""
        self.host = host
        self.ownership = ownership
        self.programs = programs
        self._actor: str | None = None
        self.survey = ownership.survey
        self.repository = ownership.survey.repository
        self.setup = Setup(
            host,
            self.repository,
            in_use=ownership.uses(host),
            is_configured=ownership.is_configured(host),
            is_named=host.id in self.survey.named,
            unused_surfaces=ownership.unused_surfaces(host),
            known_agents=frozenset(self.survey.known_agents),
        )

    def open(self, path: str, standing: Standing = Standing.OWN) -> Source:
        source = self.repository.read(path)
        if self.setup.standing.get(source) is not Standing.OWN:
            self.setup.standing[source] = standing
        return source

    def has_read(self, path: str) -> bool:
        """Whether the host has opened the file, under this name or through a link."""
        real = self.repository.real(path)
        return any(source.real == real for source in self.setup.standing)

    @contextmanager
    def said_of(self, actor: str) -> Iterator[None]:
        """For a host that is several programs: what is recorded meanwhile names this one, unless it names another."""
        earlier, self._actor = self._actor, actor
        try:
            yield
        finally:
            self._actor = earlier

    def record(self, rule: RuleId, defect: Defect, *, voids: bool = False) -> None:
        if self._actor and defect.actor is None:
            defect = defect._replace(actor=self._actor)
        if isinstance(defect.effect, Fatal):
            defect = defect._replace(loss=Loss.HOST)
        elif voids:
            defect = defect._replace(loss=Loss.WHOLE)
        self.setup.defects[rule].append(defect)
        if defect.loss is not Loss.PART:
            self.setup.unloaded.append(defect)

    def parses(self, document: Document, loss: str, severity: Grade | None = None, *, voids: bool = True) -> bool:
        """Whether there is data to look at. If not, record why, and that the host then does `loss`."""
        source, problem = document.source, document.problem
        if problem is None:
            return not source.withheld
        if self.repository.kind(source.path) in (Kind.DANGLING, Kind.LOOP):
            self.broken_link(source, loss)
            return False
        defect = Defect(Place(source, problem.span), problem.fault, loss, problem.advice, severity, problem.fix)
        if problem.obstacle is Obstacle.LIMIT:
            defect = defect._replace(actor="engram-lint", effect="cannot check it", severity=None)
        self.record(RuleId(problem.obstacle.value), defect, voids=voids and problem.obstacle is not Obstacle.LIMIT)
        return False

    def broken_link(self, source: Source, loss: str) -> None:
        """Record a dangling or looping link, unless its target is one that a checkout is expected to lack."""
        kind = self.repository.kind(source.path)
        if kind is Kind.LOOP or self.repository.lacks(source.path):
            target = quote(self.repository.link_target(source.path))
            fault = f"this links to {target}, which {'leads back here' if kind is Kind.LOOP else 'does not exist'}"
            advice = self._link_repair(source.path) or "Repair the link, or remove it"
            self.record(RuleId.BROKEN_LINK, Defect(Place(source), fault, loss, advice), voids=True)

    def _link_repair(self, path: str) -> str | None:
        """The advice for a target that was written from the root, as `ln -s docs/a.md docs/b.md` does."""
        repository = self.repository
        meant = posixpath.normpath(f"{repository.root}/{repository.link_target(path)}")
        if not is_within(meant, repository.root) or repository.kind(meant) not in (Kind.FILE, Kind.FOLDER):
            return None
        target = posixpath.relpath(meant, posixpath.dirname(path))
        return f"Link to {quote(target, 90)}: a link's target counts from the link's own folder"

    def check(
        self,
        node: Node,
        schema: str,
        loss: str,
        skip: Callable[[Violation], bool] | None = None,
        severity: Grade | None = None,
    ) -> Checked:
        """Validate against a schema. `loss` is what the host does where the schema names no smaller effect."""
        dropped = set()
        self.setup.validated[node.source].append((node, schema))
        for violation in validate(node, schema):
            if skip and skip(violation):
                continue
            rule, place, fault, advice, fix = describe(violation)
            effect = violation.host.get("effect")
            graded = cast("Grade | None", violation.host.get("severity", severity))
            if "excuse" in violation.host:
                graded = Excuse[violation.host["excuse"]]
            if effect and violation.host.get("fatal"):
                effect = Fatal(effect)
            drops = violation.drops if effect else ()
            dropped.add(drops)
            defect = Defect(place, fault, effect or loss, advice, graded, fix, subject=violation.key or "")
            entry = node.document.root.get(*drops)
            whole_entry = entry is not None and isinstance(entry.value, dict) and violation.keyword != "not"
            self.record(RuleId(rule), defect, voids=not effect or whole_entry)
        if () in dropped and not node.path:
            self.setup.voided.add(node.source)
        return Checked(frozenset(dropped))

    def refuse_duplicates(self, document: Document, is_read: Callable[[KeyPath], bool], loss: str) -> Checked:
        """For a host that gives up on a file in which a key that it reads is repeated."""
        repeated = [duplicate for duplicate in document.duplicates if is_read(duplicate.path)]
        for duplicate in repeated:
            self._duplicate(document, duplicate, loss, None)
        return VOID if repeated else Checked()

    def last_duplicate_wins(self, document: Document, matters: Callable[[Node], bool]) -> None:
        for duplicate in document.duplicates:
            node = document.root.get(*duplicate.path)
            if node and node.key[:1].isalnum():
                self._duplicate(
                    document, duplicate, "keeps only the last", "warning" if matters(node) else Excuse.LITTLE_LOST
                )

    def _duplicate(self, document: Document, duplicate: Duplicate, effect: str, severity: Grade | None) -> None:
        first, again = (Place(document.source, span, duplicate.path) for span in duplicate[1:])
        fault = f"{name_of(Node(document, duplicate.path, None))} is already set on line {first.line}"
        defect = Defect(again, fault, effect, "Merge the two", severity, related=(Related(first, "first set here"),))
        self.record(RuleId.DUPLICATE_KEY, defect, voids=severity is None)

    def stray(self, path: str, fault: str, advice: str, severity: Grade | None = None, effect: str = "") -> None:
        """Record a file that is evidently meant for the host, where the host does not look."""
        if is_set_aside(self.repository, path):
            return
        source = self.open(path)
        defect = Defect(first_line(source), fault, effect or "never reads this file", advice, severity)
        self.record(RuleId.FILE_NOT_READ, defect, voids=True)

    def stray_files(self, base: str, names: tuple[str, ...], marker: bytes, what: str, advice: str) -> None:
        """Record those of the files that exist and hold `marker`, unless the host gets them in another way."""
        for name in names:
            path = f"{base}/{name}"
            if not self.repository.is_file(path) or self.repository.is_link(path):
                continue
            source = self.repository.read(path)
            if marker not in source.data or self.has_read(path):
                continue
            from engram_lint.loading.look_alikes import adds_nothing, is_passed_as_option, with_further_repairs

            project = base.removesuffix(f"/{self.host.folder}")
            if b"ervers" in source.data and is_passed_as_option(self.repository, project, path):
                continue
            severity = Excuse.COPY if adds_nothing(self.setup, source) else None
            whole_advice = with_further_repairs(advice, self.repository, project, source)
            self.stray(path, f"{name} is not a place for {what}", whole_advice, severity)

    def _is_beside_the_manifest(self, setting: Node) -> bool:
        folder = posixpath.dirname(setting.source.path)
        path = posixpath.normpath(posixpath.join(folder, setting.text))
        return folder.endswith("-plugin") and self.repository.kind(path) in (Kind.FILE, Kind.FOLDER)

    def require_file(self, node: Node, base: str, effect: str, severity: Grade | None = None) -> str | None:
        """The path that a setting names, if it exists. If it certainly does not, record that."""
        if node.text.startswith(("~", "$")) or "://" in node.text:
            return None
        path = posixpath.normpath(posixpath.join(base, node.text))
        if self.repository.lacks(path):
            start = self.repository.relative(base)
            where = "the root" if start == "." else f"{start}/"
            fault = f"{name_of(node)} is {quote(node.text, 90)}, which does not exist in {where}"
            defect = Defect(node.place, fault, effect, f"Create it, or write the path from {where}", severity)
            from_above = posixpath.normpath(posixpath.join(posixpath.dirname(base), node.text))
            if folder_name(f"{base}/") == self.host.folder and self.repository.is_file(from_above):
                meant = posixpath.relpath(from_above, base)
                defect = defect._replace(
                    advice=f"Write {quote(meant, 90)}", fix=edits.set_value(node, meant, safe=False)
                )
            elif self._is_beside_the_manifest(node):
                defect = defect._replace(advice=f"Move it from beside the manifest to {where}")
            self.record(RuleId.MISSING_FILE, defect)
        return path if self.repository.kind(path) in (Kind.FILE, Kind.FOLDER) else None


def is_users_to_set(scope: Scope, violation: Violation) -> bool:
    """Whether the key is barred only from a project's file, and this is the user's own."""
    return scope.level == "user" and violation.host.get("rule") == RuleId.USER_ONLY_KEY


def one_or_many(node: Node | None) -> list[Node]:
    """The strings of a value that is a string or a list of them."""
    return [item for item in (node, *node.elements()) if isinstance(item.value, str)] if node else []


def folder_name(path: str) -> str:
    return posixpath.basename(posixpath.dirname(path))
