"""Puts questions to a host's model."""

from engram_lint.analysis.decisions import Asker
from engram_lint.analysis.demands import demand_for
from engram_lint.engine.expectations import advice_for
from engram_lint.engine.project import Options, projects_for
from engram_lint.loading.deciding import resolve
from engram_lint.model.decisions import Action, Answer, Question


class Model:
    def __init__(self, tree, host, directory=".", actor=None, user=False):
        (project,) = projects_for([tree], Options({"hosts": [host]}, user=user))
        self.setup = next(setup for setup in project.load().setups if setup.host.id == host)
        self._folder = (tree / directory).resolve().as_posix()
        actors = {each.name: each for each in (*self.setup.skills, *self.setup.subagents)}
        self._actor = actors[actor] if actor else None

    def _question(self, action, target):
        target = target if action == "run" else resolve(target, self._folder)
        return Question(Action(action), target, self._folder, self._actor)

    def decide(self, action, target):
        return Asker(self.setup).ask(self._question(action, target)).decision

    def verdict(self, action, target):
        return self.decide(action, target).verdict.value

    def advise(self, action, target, wanted):
        """Before it is tried."""
        demand = demand_for(self._question(action, target), Answer(wanted))
        return advice_for(Asker(self.setup), demand)[0]
