"""Puts questions to a host's model."""

from pathlib import Path

from engram_lint.analysis.decisions import Asker
from engram_lint.analysis.demands import demand_for
from engram_lint.engine.policy.findings import advice_from
from engram_lint.engine.project import Options, projects_for
from engram_lint.loading import parts
from engram_lint.loading.deciding import resolve
from engram_lint.model.decisions import Action, Answer, Demand, Question
from engram_lint.repository import Source
from engram_lint.syntax.additions import added_to


class Model:
    def __init__(self, tree, host, directory=".", actor=None, user=False):
        (project,) = projects_for([tree], Options({"hosts": [host]}, user=user))
        self.setup = next(setup for setup in project.load().setups if setup.host.id == host)
        self._folder = (tree / directory).resolve().as_posix()
        actors = {each.name: each for each in (*self.setup.skills, *self.setup.subagents)}
        self._actor = actors[actor] if actor else None

    def _question(self, action, target):
        target = resolve(target, self._folder) if action in ("read", "write") else target
        return Question(Action(action), target, self._folder, self._actor, wants_slips=True)

    def decide(self, action, target):
        return Asker(self.setup).ask(self._question(action, target)).decision

    def reply_with_guards(self, action, target):
        return Asker(self.setup, run_guards=True).ask(self._question(action, target))

    def relies_on(self, action, target, script):
        return Asker(self.setup).relies_on(self._question(action, target), resolve(script, self._folder))

    def verdict(self, action, target):
        return self.decide(action, target).verdict.value

    def advise(self, action, target, wanted):
        """Before it is tried."""
        demand = demand_for(self._question(action, target), Answer(wanted))
        return advice_from(Asker(self.setup).propose(demand), self.setup, demand.question)[0]

    def sandbox(self, command):
        return parts.decisions_part(self.setup.host).sandbox(self.setup, self._question("run", command))

    def propose(self, action, target, wanted, patterns=()):
        return Asker(self.setup).propose(Demand(self._question(action, target), Answer(wanted), patterns))

    def propose_sandbox(self):
        return parts.advice_part(self.setup.host).propose_sandbox(self.setup, self._folder)

    def apply(self, proposal):
        """Writes a proposal into the tree, unchecked."""
        for path in {addition.path for addition in proposal.additions}:
            file = Path(path)
            data = file.read_bytes() if file.exists() else b""
            own = [addition for addition in proposal.additions if addition.path == path]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(added_to(Source(path, path, data, len(data)), own))
