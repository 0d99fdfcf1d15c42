"""The ways to say that a skill lacks a tool, in English and French. claims.py applies them to one sentence at a time.

In every pattern a space stands for any run of white space, and the group `claim` holds the words to quote.
"""

from typing import Literal, NamedTuple

# "ability": it cannot. "behaviour": it does not. "instruction": it is told not to, which needs no enforcing.
Strength = Literal["ability", "behaviour", "instruction"]

# A sentence is looked at only if it holds a cue and speaks of a topic.
CUES = (
    *("only", "not ", "n't", "n’t", "never", "no ", "nothing", "none ", "unable", "unavailable", "without", "lacks"),
    *("disabled", "blocked", "denied", "forbid", "prohibit", "prevent", "restrict", "limited", "confined", "solely"),
    *("exclusive", "sandbox", "locked", "off-limits", "turned off", "incapable", "impossib", "withheld"),
    *("seul", "uniquement", " ne ", "ne peu", "ne modif", " n'", " n’", "aucun", "sans ", "pas d", "interdi", "bloqu"),
    *("désactiv", "indisponible", "restrein", "limité", "empêch"),
)
TOPIC = (
    r"read.?only|only\s+(?:read|search|look|inspect)|lecture|lire|tool|outil|edit|modif|chang|writ|alter|touch|mutat"
    r"|écri|édit|command|shell|bash|exec|exéc|terminal|grep|glob|network|internet|web|réseau|run\s+anything"
)


def _any(words: str) -> str:
    return "(?:" + "|".join(word.replace("~", " ") for word in words.split()) + ")"


_ACTIVITY = _any(
    "skill command agent subagent assistant reviewer auditor analyst workflow task review audit scan scanner analysis "
    "check inspection exploration investigation survey search lookup look report overview summary map tour assessment "
    "diagnosis diagnostics? triage pass session prompt walkthrough inventory research helper explorer "
    "compétence commande tâche revue analyse recherche vérification examen rapport diagnostic relecture inventaire"
)
_DATA = _any(
    r"replicas? databases? db connections? fields? propert\w+ file~?systems? volumes? mounts? tokens? keys? users? roles? "
    r"accounts? views? apis? endpoints? arrays? types? quer\w+ sql tables? director\w+ folders? forms? inputs? flags? "
    r"attributes? mirrors? buckets? credentials transactions? dashboards? pages? variables? collections? copies copy "
    r"réplicas? répliques? bases? connexions? champs? comptes? jetons? vues? requêtes? dossiers? montages? utilisateurs?"
)
_SELF = (
    rf"\b(?:(?:this|ce|cet|cette) (?:\w+ )?{_ACTIVITY}|(?:the|le|la) (?:skill|compétence)|you|vous|tu|this(?= is))\b"
)
# The start of a sentence or a clause, past list marks and labels such as "Note:".
_START = (
    r"(?:^\W*(?:\d+[.)]\W*)?(?:(?:important|note|warning|safety|mode|scope|attention|remarque)\W+)?|[;:(—–] ?|\s- )"
)
_SUBJECT = rf"(?:{_SELF}|{_START}(?:it|il|elle)\b)(?:[^.;:]{{0,80}}?(?: and| so| but| et|,)(?: it| il| elle| you)?)? "
_SUBJECT_OR_NONE = rf"(?:{_SUBJECT}|{_START})"
_STRICTLY = r"(?:(?:strictly|entirely|purely|fully|completely|always|safe,?|strictement|entièrement|toujours|100%) )*"
_IS = _any(
    "is are 're runs? operates? works? stays? remains? must~(?:be|stay|remain) are~(?:running|operating|working) "
    "est es êtes fonctionne reste[sz]? opère[sz]? opérez travaille[sz]? s'exécute agi[ts] agissez"
)
_READ_ONLY = r"(?P<claim>read-?only|lecture seule)\b"
_NOT_OF_DATA = rf"(?!(?: [\w-]+)? {_DATA}\b)"

_WHOLE = _any("repo repository codebase code project workspace working~tree file~?system disk source~code sources?")
_FILES = (
    rf"(?:(?:any |your |a single |the )?(?:source |project )?files?|anything|(?:any |the |your |this )?{_WHOLE}"
    r"|(?:les |des |de |aucun |le moindre |vos )?fichiers?|rien|quoi que ce soit|(?:le |au |du |de )(?:code|dépôt|projet|disque))"
)
# Nothing narrows what was said: "files outside src" or "files that ..." would.
_UNQUALIFIED = (
    r"(?= ?(?:$|[,;:.!()—–\"']|- |(?:or|and|nor|while|here|at all|itself|yourself|ever|because|so|since|ni|ou|et|pendant"
    rf"|ici|car)\b|(?:in|on|to|during|within|from|for|with|dans|sur|pour|du|depuis) (?:the |your |le )?(?:{_WHOLE}|{_SELF}"
    r"|dépôt|projet|any way|this mode)\b))"
)
_CHANGE = _any(
    r"edit(?:s|ing)? modif(?:y|ies|ying|ie|ier|iez|iera) chang(?:es?|ing|er|ez) writ(?:es?|ing) alter(?:s|ing)? "
    r"touch(?:es|ing|e|er|ez)? creat(?:es?|ing) delet(?:es?|ing) mutat(?:es?|ing) écri(?:re|t|vez) édite[rz]? crée[rz]? "
    r"supprime[rz]?"
)
_OR = r"(?:,(?: (?:or|and|nor|ni|ou))?| (?:or|and|nor|ni|ou|et)| ?/)"
_EDITING = (
    rf"(?:{_CHANGE}(?:{_OR} ?{_CHANGE})*(?: (?:pas|jamais))?(?: (?:to|à|dans|sur))?(?: {_FILES})?"
    rf"|rien {_CHANGE}|mak(?:es?|ing) (?:any )?(?:changes|edits|modifications)){_UNQUALIFIED}"
)
_RUNNING = (
    r"(?:(?:run(?:s|ning)?|execut(?:es?|ing)|us(?:es?|ing)|access|exécute[rz]?|lance[rz]?|utilise[rz]?)(?: (?:pas|jamais))? "
    r"(?:(?:any|the|a|arbitrary|de|des|aucune?|le) )?(?:(?:shell|terminal|bash|system) )?"
    rf"(?:commands?|commandes?(?: shell)?|shell|bash|terminal|exec|anything|code|scripts)|rien exécuter){_UNQUALIFIED}"
)
_ACTION = rf"(?:{_EDITING}|{_RUNNING})"
_EDIT_NOUN = r"(?:(?:file |code )?(?:writes?|writing|edits?|editing|modifications?|changes)|écritures?|édition)"
_SHELL_NOUN = r"(?:(?:shell|terminal|bash|exec)(?: commands?)?|command execution|commands|(?:exécution de )?commandes?(?: shell)?|exécution)"
_WEB_NOUN = r"(?:network|internet|web|réseau)"
_NOUN = rf"(?:{_EDIT_NOUN}|{_SHELL_NOUN}|{_WEB_NOUN})"
_NOUNS = rf"{_NOUN}(?:{_OR} ?(?:the |no |l'|le |la |les |au |d')?{_NOUN})*"
_MEANS = r"(?:access|tools?|permissions?|capabilit(?:y|ies)|rights)"
_BARRED = _any(
    r"disabled blocked unavailable denied forbidden prohibited withheld impossible off-limits turned~off "
    r"not~(?:available|allowed|permitted|possible|accessible|granted) désactivée?s? bloquée?s? indisponibles? "
    r"interdite?s? inaccessibles? refusée?s? impossibles? pas~(?:disponibles?|autorisée?s?|accessibles?)"
)
_BE = r"(?:(?:is|are|will be|remains?|stays?|has been|have been|n'est|ne sont|est|sont) )?"
_TOOL = r"(?:read|grep|glob|edit|write|exec|bash|web_?search|web_?fetch|ls)\b"
_TOOLS = (
    rf"(?:(?:the |les outils |aux outils |à )?{_TOOL}(?:{_OR} ?{_TOOL})+|(?:the )?{_TOOL} tools?\b|l'outil {_TOOL}"
    r"|(?:these|those|the (?:following|listed|above|allowed|declared)|read-only|reading)(?: \w+)? tools"
    r"|the tools (?:listed|above|below|in)\b|(?:à )?ces(?: \w+)? outils|(?:les|aux) outils (?:listés|suivants|ci-dessus|de lecture))"
)
_ONLY = r"(?:only|solely|exclusively|nothing but|uniquement|seulement|exclusivement)"
_USES = r"(?:uses?|ha(?:s|ve)|calls?|gets?|allows?|utilise[rz]?|disposez?|a|avez)(?: (?:access(?: to)?|accès))?"
_CANNOT = _any(
    "cannot can't can~not can~never can~neither may~not (?:is|are)~(?:not~|un)able~to (?:is|are)~incapable~of "
    "(?:is|are)(?:~not|n't)~(?:allowed|permitted)~to (?:is|are)~(?:forbidden|prevented|blocked|prohibited)~(?:to|from) "
    "(?:will~not|won't)~be~able~to ha(?:s|ve)~no~(?:way|ability|means|permission|tools?)~to "
    "(?:lacks?|(?:does|do)(?:~not|n't)~have)~(?:the~)?(?:ability|permission|tools?)~to "
    r"ne~(?:peu[tx]|pouvez|pourr\w+)(?:~(?:pas|ni|jamais))? n'a(?:s|vez)?~pas~(?:le~droit|la~possibilité)~d(?:e|') "
    "est~incapable~de"
)
_LOOKING = r"(?:reads?|search(?:es)?|inspects?|looks? at|lire|chercher|consulter)"


class Form(NamedTuple):
    # A cheap test of the lower-case sentence, so that most patterns are never compiled.
    hint: str
    pattern: str
    # None: whatever capabilities the words name.
    rules_out: str | None
    strength: Strength = "ability"
    # False where only a description or a comment can mean the skill by it.
    in_body: bool = True


_RO = r"read.?only|lecture\s+seule"
_NEGATION = r"not\b|n't|never|unable|incapable|\bno\b|lack|\bne\b|\bn'|forbid|prevent|block|prohib|neither"
FORMS = (
    Form(
        _RO,
        rf"{_SUBJECT}{_IS} {_STRICTLY}(?:(?:a|an|in|as|en|mode|une?) )*{_STRICTLY}(?P<claim>read\W?only|lecture seule)\b{_NOT_OF_DATA}",
        "read-only",
    ),
    Form(_RO, rf"{_SELF} {_IS} une? {_ACTIVITY} en {_READ_ONLY}", "read-only"),
    Form(_RO, rf"{_SUBJECT}(?:ha(?:s|ve)|gets?|uses?) (?:only )?{_READ_ONLY} {_MEANS}{_UNQUALIFIED}", "read-only"),
    Form(
        _RO,
        rf"^\W*(?:(?:important|note|mode|scope|safety)\W+)?{_STRICTLY}(?:en )?{_READ_ONLY}(?: (?:mode|skill))? ?(?:$|[:;,.!—–]|- )",
        "read-only",
    ),
    Form(_RO, rf"(?:^\W*#[\s#]*|\bthis ){_READ_ONLY} (?:\w+ )?{_ACTIVITY}\b{_NOT_OF_DATA}", "read-only"),
    Form(
        _RO,
        rf"^\W*(?:work|operate|stay|remain|travaillez|restez) {_STRICTLY}(?:(?:in|en|mode) )*{_READ_ONLY}{_NOT_OF_DATA}",
        "read-only",
    ),
    Form(_RO, rf"^\W*(?:an? )?{_STRICTLY}{_READ_ONLY}{_NOT_OF_DATA}(?! mode \w)", "read-only", in_body=False),
    Form(_RO, rf"{_READ_ONLY},? (?:[\w-]+ ){{0,2}}{_ACTIVITY}\b", "read-only", in_body=False),
    Form(
        _RO,
        rf"^(?!.*\b{_DATA}\b).*?(?:[(,;:—–\[-] ?{_STRICTLY}|\b(?:in|en) (?:mode )?){_READ_ONLY}(?: mode)? ?(?:$|[\W])(?!\w)",
        "read-only",
        in_body=False,
    ),
    Form(
        "lecture",
        rf"^(?!.*\b{_DATA}\b.*lecture)(?!\W*(?:mett?|rend|pass|mont|configur))\D*?\ben (?:mode )?{_READ_ONLY}",
        "read-only",
        in_body=False,
    ),
    Form(
        r"only|que|qu'",
        rf"{_SUBJECT_OR_NONE}(?P<claim>(?:(?:can|may) only|(?:is|are) only (?:able|allowed) to|ne (?:peu[tx]|pouvez|fait) que) "
        rf"{_LOOKING}(?:{_OR} ?{_LOOKING})*(?: {_FILES})?){_UNQUALIFIED}",
        "read-only",
    ),
    Form(
        r"only\s+reads",
        rf"{_SUBJECT_OR_NONE}(?P<claim>only reads(?:{_OR} ?{_LOOKING})*(?: {_FILES})?){_UNQUALIFIED}",
        "read-only",
        "behaviour",
    ),
    Form(r"only", rf"{_SUBJECT}(?P<claim>(?:only ha(?:s|ve)|ha(?:s|ve) only) read access){_UNQUALIFIED}", "read-only"),
    Form(
        r"only|solely|exclusive|nothing|uniquement|seulement",
        rf"{_SUBJECT_OR_NONE}(?:(?:can|may|must|should|will|pouvez|peut|devez|doit) )?"
        rf"(?P<claim>{_ONLY} {_USES} {_TOOLS}|{_USES} {_ONLY} (?:de |to )?{_TOOLS}|{_USES} {_TOOLS} {_ONLY}{_UNQUALIFIED})"
        r"(?! (?:for|to|when|pour)\b)",
        "only-listed",
    ),
    Form(
        r"only|seul|uniquement",
        rf"{_START}(?P<claim>(?:{_ONLY}|seuls) {_TOOLS}|{_TOOLS} {_ONLY})(?= ?(?:$|\W\s|\W$|are|is|can|may|sont))",
        "only-listed",
    ),
    Form(
        r"only|seul",
        r"(?P<claim>(?:your|its|this skill's|vos|ses|tes) (?:only|seuls) (?:available )?(?:tools?|outils)|(?:the only|les seuls) (?:tools|outils) (?:available|allowed|you|this skill|disponibles|autorisés))",
        "only-listed",
    ),
    Form(
        r"qu",
        rf"(?P<claim>(?:n'a(?:s|vez)? accès|n'utilise[z]?|ne (?:peu[tx]|pouvez) utiliser|ne dispose[z]?) qu(?:e |')(?:de )?{_TOOLS})",
        "only-listed",
    ),
    Form(
        r"restri|restrein|limit|confined|sandbox|locked",
        rf"(?:{_SUBJECT}|{_START}|\b(?:tools?|access|outils|accès) )(?:{_IS} |sont )?(?P<claim>(?:restricted|limited|confined|sandboxed|locked down|restreinte?s?|limitée?s?)"
        rf" (?:to )?(?:{_TOOLS}|(?:reading|read(?:-only)? (?:access|operations)|à la lecture)(?: and \w+)?(?: {_FILES})?{_UNQUALIFIED}))",
        "only-listed",
    ),
    Form(
        r"tool|outil",
        rf"(?P<claim>\b(?:other|remaining|unlisted) tools? {_BE}{_BARRED}|no other tools?\b(?! (?:is |are )?(?:needed|required|necessary))"
        rf"|(?:{_CANNOT}|do not(?= have)|don't(?= have)) (?:use|call|have|have access to) (?:any )?other tools?|\bautres? outils? {_BE}{_BARRED}"
        rf"|aucun autre outil(?! n'est (?:nécessaire|requis))|tools (?:not|that are not) listed(?: \w+)? {_BE}{_BARRED})",
        "only-listed",
    ),
    Form(
        r"allowed.tools",
        r"(?P<claim>allowed-tools(?: list| field)? (?:restricts|limits|prevents|blocks|ensures|guarantees|restreint|limite|empêche))",
        "only-listed",
    ),
    Form(_NEGATION, rf"{_SUBJECT_OR_NONE}(?P<claim>{_CANNOT} ?{_ACTION})", None),
    Form(
        _NEGATION,
        rf"{_SUBJECT_OR_NONE}(?P<claim>(?:ha(?:s|ve) no|(?:does|do)(?: not|n't) have(?: any)?|lacks?|no|without) "
        rf"(?:{_NOUNS} {_MEANS}|access to (?:the |a )?{_NOUNS}(?: {_MEANS})?|{_SHELL_NOUN})){_UNQUALIFIED}",
        None,
    ),
    Form(
        r"accès|droit|outil",
        rf"{_SUBJECT_OR_NONE}(?:n'a(?:s|vez)? |ne dispose[z]? )?(?:d')?(?P<claim>(?:pas|aucun|sans) (?:d'|de )?(?:accès|droits?|outils?) "
        rf"(?:en |au |à l'|aux |d'|de )?{_NOUNS}){_UNQUALIFIED}",
        None,
    ),
    Form(
        r"able|block|denied|forbid|prohib|withheld|impossib|off|not\b|désactiv|bloqu|dispon|interdit|access|refus|autoris",
        rf"{_START}(?:(?:the|all|any|les|la|le|toute|tous les) |l')?(?:outils? (?:d'|de )?)?(?P<claim>{_NOUNS}(?: {_MEANS}| files| de fichiers)? {_BE}{_BARRED}){_UNQUALIFIED}",
        None,
    ),
    Form(
        r"\bno\b|aucun|pas\s+d|sans",
        rf"(?:{_START}|, )(?P<claim>(?:no|aucune?|pas de|pas d'|sans) ?{_NOUN}(?: de fichiers?)?)(?: (?:are |is )?(?:allowed|possible))?{_UNQUALIFIED}",
        None,
        "behaviour",
        False,
    ),
    Form(
        r"\bno\b|nothing|aucun",
        rf"{_START}(?P<claim>(?:no files?|nothing|aucun fichier) (?:can be|ne peut être) (?:modified|changed|edited|written|modifié|écrit)){_UNQUALIFIED}",
        "edit",
    ),
    Form(
        _NEGATION,
        rf"(?:{_SUBJECT_OR_NONE}|, | and | but )(?P<claim>(?:(?:does not|doesn't|will not|won't|will never) |never (?=\w+s\b)|(?:ne |n')(?=\w+[et]\b)){_ACTION}"
        rf"|makes no (?:changes|edits|modifications){_UNQUALIFIED})",
        None,
        "behaviour",
        False,
    ),
    Form(
        _NEGATION,
        rf"^(?!.*\b(?:you|vous|tu)\b).*?{_SUBJECT}(?P<claim>(?:does not |doesn't |will not |won't |will never |never |ne |n'){_ACTION}|makes no (?:changes|edits|modifications){_UNQUALIFIED})",
        None,
        "behaviour",
    ),
    Form(
        r"without|sans",
        rf"(?P<claim>(?:without (?:ever )?|sans (?:jamais )?)(?=\w+ \w){_ACTION})",
        None,
        "behaviour",
        False,
    ),
    Form(
        _NEGATION,
        rf"{_START}(?:you )?(?P<claim>(?:do not |don't |never |must not |must never |ne |n'){_ACTION})",
        None,
        "instruction",
    ),
)

CAPABILITIES = {
    "edit": rf"\b(?:{_CHANGE}|{_EDIT_NOUN})\b",
    "shell": rf"\b(?:{_RUNNING}|{_SHELL_NOUN}\b)",
    "web": rf"\b{_WEB_NOUN}\b",
}
CLAUSE_END = (
    r"[;:—–]|\b(?:but|so|because|while|only|instead|mais|donc|car|seulement)\b|\band (?:can|may|will|then|\w+s)\b"
)
# Before the claim: it is supposed, denied, or said of one step or of another agent.
CONDITION = (
    r"\b(?:if|unless|whether|until|when(?! (?:this|the) skill)|whenever|si|lorsque|quand|tant que|e\.g|example|exemple)\b"
    r"|\b(?:not|isn't|pas|no longer) (?:an? |en )?$|\b(?:phase|step|stage|étape|during (?!this skill))"
    r"|\b(?:spawn|launch|delegate|dispatch|lancez)\w*\b"
)
# After the claim: it holds only for now, or only for some things.
EXCEPTION = r"\b(?:by default|until|unless|except|apart from|other than|yet|without (?:\w+ )?(?:asking|approval|confirm\w+)|par défaut|sauf|jusqu|hormis|during this (?:phase|step))"
LIST_COMMENT = (
    r"restrict|restrein|\blimit|\bonly\b|whitelist|sandbox|least.privilege|lock(?:ed|s)? ?down|\bconfine|\bprevent|\bblock"
    r"|nothing else|everything else|\bseule?s?\b|uniquement|empêche|\bbloqu|moindre privilège|liste blanche"
)
CORRECT_COMMENT = (
    r"(?:not|n't|never|no|\bne|\bpas)\W+(?:\w+\W+){0,2}(?:restri|restrein|limit|sandbox|block|bloqu|whitelist|prevent)|restreint (?:pas|rien)"
    r"|approv|approuv|prompt|confirmation|still available|(?:stay|remain)s? available|restent disponibles"
)
