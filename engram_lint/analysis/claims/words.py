"""Word classes that the phrases and the subjects share. In every pattern, a space stands for any white space."""

import re
from functools import cache


def any_of(words: str) -> str:
    """Alternatives separated by spaces; `~` is a space inside one."""
    return "(?:" + "|".join(word.replace("~", " ") for word in words.split()) + ")"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """For lower-case text: ignoring case makes these long patterns much slower to compile."""
    return re.compile(pattern.replace(" ?", r"\s*+").replace(" ", r"\s++"))


# What a skill calls itself.
ACTIVITY = any_of(
    "skill command agent assistant reviewer auditor analyst workflow task review audit scan scanner analysis check "
    "inspection exploration investigation survey search lookup look report overview summary map tour assessment "
    "diagnosis diagnostics? triage pass session prompt walkthrough inventory research helper explorer inspector guide "
    "compétence commande tâche revue analyse recherche vérification examen rapport relecture inventaire"
)
# What a skill reaches through a shell or a server. To only read from one says nothing about files.
SERVICE = any_of(
    r"replicas? databases? db connections? tokens? accounts? apis? endpoints? \w*sql quer(?:y|ies) buckets? clusters? "
    r"cloud web\W?(?:pages?|sites?) browsers? \w*mail inbox slack réplicas? répliques? bases? connexions?"
)
# What else is commonly read-only, or short of rights.
OTHER_THING = any_of(
    rf"{SERVICE} fields? propert\w+ file~?systems? volumes? mounts? keys? users? roles? views? arrays? types? tables? "
    r"director\w+ folders? forms? inputs? guests? attributes? mirrors? credentials transactions? pages? variables? "
    r"collections? containers? champs? comptes? jetons? vues? dossiers? montages? utilisateurs?"
)
THIS_SKILL = rf"\b(?:(?:this|ce|cet|cette) (?:\w+ )?{ACTIVITY}|(?:the|le|la|du) (?:skill|compétence))\b"
