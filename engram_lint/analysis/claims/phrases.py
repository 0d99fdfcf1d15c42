"""The ways to say that something lacks a tool. Each form has an example sentence, which a test puts through it.

A form is a regular expression over one lower-case sentence, built from the named pieces above it. In every pattern:

- a space stands for any white space;
- `any_of("cannot may~not")` means "cannot" or "may not": spaces separate the choices, and `~` is a space inside one;
- a group called `claim` marks the words that a message quotes. Without one, it quotes the whole match.
"""

from typing import Literal, NamedTuple

from engram_lint.analysis.claims.words import ACTIVITY, OTHER_THING, THIS_SKILL, any_of, compiled

# "ability": it cannot. "behaviour": it does not. An order, "do not edit files", is no claim and needs no enforcing.
Strength = Literal["ability", "behaviour"]

_LOOKS = "inspection view analysis search reports? review diagnos\\w+ verify audit"
# "read-only", "report-only", "non-mutating", "lecture seule"
_READ_ONLY = rf"(?P<claim>\b(?:read-?only|{any_of(_LOOKS)}-only|non-?mutating|lecture (?:seule|uniquement)))\b"
# Not followed by what else it may describe: "read-only replica", "read-only commands are allowed"
_NOT_OF_A_THING = rf"(?!(?: (?!and\b)[\w-]+)? (?:{OTHER_THING}|is|are)\b)"
_WHOLE = any_of("repo repository codebase code~base code project workspace working~tree file~?system disk sources?")
# "any files", "the repository", "anything"
_FILES = (
    rf"(?:(?:any |your |a single |a |the )?(?:source |project )?files?|anything|(?:any |the |your |this )?{_WHOLE}"
    r"|(?:les |des |de |aux |un |aucun |le moindre |vos )?fichiers?|rien|quoi que ce soit"
    r"|(?:le |au |du |de )(?:code|dépôt|projet|disque))"
)
# Nothing narrows what was said, as "files outside src" or "files that ..." would.
_PLAINLY = (
    r"(?= ?(?:$|[,;:.!()—–\"']|- |(?:or|and|nor|while|here|at all|whatsoever|itself|yourself|ever|because|so|since"
    r"|by design|on purpose|even|is available|available|ni|ou|et|pendant|ici|car)\b|(?:in|on|to"
    r"|during|within|from|for|with(?: respect to)?|against|under|dans"
    rf"|sur|pour|du|au|depuis) (?:the |your |le |la )?(?:{_WHOLE}|duration|durée|this|ce|cette|skill"
    r"|you|dépôt|projet|any way)\b))"
)
# What joins the items of a list: ", or", " and", "/"
_OR = r"(?:,(?: (?:or|and|nor|ni|ou))?| (?:or|and|nor|ni|ou|et)| ?/)"
# "edit", "modifies", "écrire"
_CHANGE = any_of(
    r"edit(?:s|ing)? modif(?:y|ies|ying|ie|ier|iez|iera) chang(?:es?|ing|er|ez) writ(?:es?|ing) alter(?:s|ing)? "
    r"touch(?:es|ing|e|er|ez)? creat(?:es?|ing) delet(?:es?|ing) mutat(?:es?|ing) écri(?:re|t|vez) édite[rz]? "
    r"crée[rz]? supprime[rz]? overwrit(?:es?|ing) alt[éè]re[rz]? écrase[rz]?"
)
_CHANGES = rf"{_CHANGE}(?:{_OR} ?{_CHANGE})*"
# "edit or delete any files", "make changes"
_EDITING = (
    rf"(?:{_CHANGES}(?: (?:pas|jamais))?(?: (?:to|à|dans|sur))?(?: {_FILES})?|rien {_CHANGE}"
    rf"|mak(?:es?|ing) (?:any )?(?:changes|edits|modifications))"
)
# "run shell commands", "execute anything"
_RUNNING = (
    r"(?:(?:run(?:s|ning)?|execut(?:es?|ing)|us(?:es?|ing)|call|invoke|open|access|exécute[rz]?|lance[rz]?|utilise[rz]?)"
    r"(?: (?:pas|jamais))? (?:(?:any|the|a|arbitrary|untrusted|de|des|aucune?|une|le) )?(?:(?:shell"
    r"|terminal|bash|system) )?"
    r"(?:commands?|commandes?(?: shell)?|shell|bash|terminal|exec|anything|code|scripts)(?: tool)?|rien exécuter)"
)
_ACTION = rf"(?:{_EDITING}|{_RUNNING}){_PLAINLY}"
_EDIT_NOUN = r"(?:(?:file |code )?(?:writes?|writing|edits?|editing|modifications?|changes)|écritures?|édition)"
_SHELL_NOUN = (
    r"(?:(?:shell|terminal|bash|exec)(?: commands?)?|command execution|(?:running )?commands"
    r"|(?:exécution de )?commandes?(?: shell)?|exécution)"
)
_WEB_NOUN = r"(?:network|internet|web|réseau)"
# "file edits", "shell commands", "network"
_NOUN = rf"(?:{_EDIT_NOUN}|{_SHELL_NOUN}|{_WEB_NOUN})"
_NOUNS = rf"{_NOUN}(?:{_OR} ?(?:the |no |l'|le |la |les |au |d')?{_NOUN})*"
# The noun in "write access" or "shell tools"
_MEANS = r"(?:access|tools?|permissions?|capabilit(?:y|ies)|rights|privileges|operations)"
# "disabled", "not allowed", "interdit"
_BARRED = any_of(
    r"disabled blocked unavailable denied forbidden prohibited withheld impossible off-limits (?:turned|switched)~off "
    r"rejected refused removed revoked stripped retirée?s? (?:not|isn't|aren't)~(?:available|allowed"
    r"|permitted|possible|accessible|granted) désactivée?s? "
    r"bloquée?s? indisponibles? interdite?s? inaccessibles? refusée?s? impossibles? "
    r"pas~(?:disponibles?|autorisée?s?|accessibles?|possibles?)"
)
# "is", "has been deliberately", or nothing
_BE = (
    r"(?:(?:is|are|will be|remains?|stays?|ha(?:s|ve) been|n'est|ne sont|est|sont|sera|seront"
    r"|(?:\w+ )?(?:a|ont) été) )?(?:\w+ly )?"
)
_TOOL = r"(?:read|grep|glob|edit|write|exec|bash|web_?search|web_?fetch)\b"
# "read and grep", "the read tool", "these tools", "the tools listed"
_TOOLS = (
    rf"(?:(?:the |les outils |des outils |aux outils |à )?{_TOOL}(?:{_OR} ?{_TOOL})+|(?:the )?{_TOOL} tools?\b"
    r"|(?:these|those|the (?:following|listed|above|allowed|declared)|(?:the )?(?:read-only"
    r"|reading))(?: \w+){0,2} tools"
    r"|the (?:\w+ )?tools (?:listed|declared|named|above|below|in)\b|(?:à |de )?ces(?: \w+)? outils"
    rf"|(?:les|aux|des) outils (?:listés|déclarés|suivants|ci-dessus|de lecture|autorisés)|l'outil {_TOOL})"
)
# Whatever `_TOOLS` matches has one of these.
_NAMES_TOOLS = rf"tool|outil|{_TOOL}{_OR} ?{_TOOL}"
_LOOKING = any_of(
    "(?:file~)?read(?:s|ing)? views? browse search(?:es|ing)? inspect(?:s|ing)? looks?(?:~at)? lire "
    "chercher consulter lecture"
)
# "read and search files"
_ONLY_LOOKING = rf"(?:à la )?{_LOOKING}(?:{_OR} ?(?:à la )?(?:{_LOOKING}|recherche))*(?: {_FILES}| {_MEANS})?{_PLAINLY}"
_ONLY = r"(?:only|solely|exclusively|nothing but|just|uniquement|seulement|exclusivement)"
_USES = r"(?:uses?|ha(?:s|ve)|calls?|gets?|allows?|utilise[rz]?|disposez?|a|avez)(?: (?:access(?: to)?|accès))?"
# "cannot", "not allowed to", "no way to", "ne peut pas"
_CANNOT = any_of(
    "cannot can't can~not can~never can~neither may~not (?:not~|un)able~to incapable~(?:of|de) won't~be~able~to "
    "(?:not|n't)~(?:allowed|permitted)~to (?:forbidden|prevented|blocked|prohibited|barred)~(?:to|from) "
    "will~not~be~able~to no~(?:way|ability|means|permission|tools?)~(?:to|that~can) "
    "(?:lacks?|(?:does|do)(?:~not|n't)~have|without)~(?:the~)?(?:ability|permission|tools?)~to "
    r"ne~(?:peu[tx]|pouvez|pourr\w+)(?:~(?:pas|ni|jamais))? pas~(?:le~droit|la~possibilité)~d(?:e|') "
    "(?:impossible|incapable)~d(?:e|') impossible~(?:for~(?:\\w+~){1,2})?to could(?:n't|~not) "
    "guaranteed~(?:not|never)~to "
    "sans~pouvoir"
)
_DOES_NOT = r"(?:do(?:es)?(?: not|n't) |will not |won't |(?:will )?never |(?:ne |n')(?=\w+[et]\b))"
# "other tools", "everything except read", "anything else"
_OTHER_TOOLS = (
    r"(?:(?:other|remaining|unlisted) tools?|(?:any|every) (?:other )?tool(?: \w+){0,5}(?: allowed-tools)?"
    r"|(?:everything|anything|all tools) (?:other than|but|except|besides|outside|beyond)(?: [\w,-]+){1,6}?"
    r"|tools (?:\w+ ){0,2}not (?:listed|in \S+)(?: \w+)?|(?:everything|anything) else|autres? outils?|tout le reste)"
)


class Form(NamedTuple):
    example: str
    # Short patterns, one of which is in every sentence that `pattern` matches. Each starts with a literal, so that
    # searching is fast, and most runs never compile `pattern` at all.
    cues: tuple[str, ...]
    pattern: str
    # "read-only", "only-listed" or a capability. None: whatever capabilities the words name.
    rules_out: str | None
    # False where the words can only be about the skill's tools, unless another owner is named.
    needs_subject: bool = True
    strength: Strength = "ability"
    # False where only a description or a comment can mean the skill by it.
    in_body: bool = True
    # A further cheap test of the sentence, for a form whose cues are common words.
    needs: str = ""


def _cues(starts: str, rest: str = "") -> tuple[str, ...]:
    """`_cues("can may", " only")` gives "can only" and "may only"."""
    return tuple(start.replace("~", " ") + rest for start in starts.split())


_READ_ONLY_CUES = ("read-?only", *_cues(_LOOKS, "-only"), "non-?mutating", "lecture (?:seule|uniquement)")
# The ends of cues: a tool, an action or a noun must follow within a few words
_NEAR_TOOL = r"\w*(?:[\s,']++[\w-]++){0,5}?[\s,']++(?:tool|outil|grep|glob\b|bash|exec\b|edit\b|write\b|web_?[sf])"
_ONLY_CUES = (
    *_cues(r"only(?<!-only) solely exclusive nothing~but just uniquement seul qu(?<!\wqu)[e']", _NEAR_TOOL),
    "tools only",
)
_ONLY_CUES += _cues("grep glob", " (?:only|uniquement|seulement)")
_NEAR_ACTION = (
    r"\b[\s\w':]{0,40}?(?:edit|modif|chang|writ|alter|touch|creat|delet|mutat|écri|édit|altér|crée|supprim|rien|command"
    r"|shell|bash|terminal|exec|run\w* (?:any|code|scripts))"
)
_ON_NOUN = (
    r"\W+(?:\w+\W+){0,4}?(?:writ|edit|modif|chang|shell|terminal|bash|exec|command|network|internet|web"
    r"|écri|édit|exéc|réseau)"
)
_ON_ACTION = (
    r" (?:pas |jamais |rien )?(?:edit|modif|chang|writ|alter|touch|creat|delet|mutat|mak|run|exec|écri"
    r"|édit|crée|supprim|exéc|lance)"
)
_CANNOT_STARTS = (
    "cannot can't can~(?:not|never|neither) may~not able~to incapable peu[tx] pouvez pourr\\w+ droit possibilité"
)
_CANNOT_STARTS += " could(?:n't|~not) guaranteed impossible pouvoir"
_BARRED_STARTS = (
    "disabled blocked unavailable denied forbidden prohibited withheld impossible off-limits turned~off switched~off "
    "rejected refused removed revoked stripped retiré "
    "n(?:ot|'t)~(?:avail|allow|permit|possib|access|grant) désactiv bloqu disponib interdit "
    "accessible refus pas~(?:autoris|possib)"
)

FORMS = (
    Form(
        example="This skill is read-only.",
        cues=(*_READ_ONLY_CUES, *_cues(f"read {_LOOKS}", " only"), "only re[ap]"),
        pattern=rf"(?:{_READ_ONLY}|\b(?:read|{any_of(_LOOKS)}) only|only re(?:ads|ports)(?: {_FILES})?)"
        rf"(?: mode(?! ?:)| {_MEANS})?{_PLAINLY}",
        rules_out="read-only",
    ),
    Form(
        example="You are a read-only reviewer.",
        cues=_READ_ONLY_CUES,
        pattern=rf"{_READ_ONLY}{_NOT_OF_A_THING},? (?:[\w-]+ ){{0,2}}{ACTIVITY}\b{_NOT_OF_A_THING}",
        rules_out="read-only",
    ),
    Form(
        example="A safe, read-only look at the licences.",
        cues=_READ_ONLY_CUES,
        pattern=rf"(?:(?:^|—|\b(?:is|are)\b)\W*(?:an? )?(?:\w+ly |safe,? )?|\ben (?:mode )?){_READ_ONLY}"
        rf"{_NOT_OF_A_THING}(?! (?:mode|on|for|over|with|against|by default|first)\b)",
        rules_out="read-only",
    ),
    Form(
        example="このスキルは読み取り専用。",
        cues=("専用", "只读", "전용"),
        pattern=r"(?:この|本|此|该|이) ?(?:スキル|技能|스킬|skill) ?"
        r"[は是为은] ?(?:読み取り専用|只读|읽기 전용)(?!では)",
        rules_out="read-only",
        needs_subject=False,
    ),
    Form(
        example="You can only read and search files.",
        cues=(
            *_cues("can may ha(?:s|ve)", " only (?:read|search|inspect|look|view|browse)"),
            "only (?:able|allowed|has|have) (?:to )?(?:read|search|view)",
            "que (?:lire|chercher|consulter)",
            "read (?:permission|access|right)",
        ),
        pattern=rf"(?:(?:can|may) only|only (?:able|allowed) to|ne (?:peu[tx]|pouvez|fait) que"
        rf"|only ha(?:s|ve)|ha(?:s|ve) only) {_ONLY_LOOKING}|read {_MEANS} only{_PLAINLY}",
        rules_out="read-only",
    ),
    Form(
        example="You are restricted to reading and searching.",
        cues=_cues(
            "restricted restreint limit[eé] confined sandboxed locked",
            r"[^.]{0,60}?(?:tool|outil|read|search|lecture|grep)",
        ),
        pattern=r"(?:(?:tool )?access |tools |accès |outils )?(?:is |are |est |sont )?"
        + any_of("restricted limited confined sandboxed locked~down restreinte?s? limitée?s?")
        + rf" (?:to |(?=à|aux))(?:only )?(?:{_TOOLS}|{_ONLY_LOOKING}|read-only {_MEANS})",
        rules_out="only-listed",
    ),
    Form(
        example="This skill locks you down to three tools.",
        cues=("you (?:down )?to", "outils?", "skill to"),
        needs=_NAMES_TOOLS,
        pattern=r"(?:locks|limits|restricts|confines) (?:you|this skill)(?: down)? to "
        rf"(?:{_TOOLS}|(?:\w+ ){{1,2}}tools)|ne dispose[sz]? que de (?:\w+ )?outils",
        rules_out="only-listed",
        needs_subject=False,
    ),
    Form(
        example="Use only these tools.",
        cues=_ONLY_CUES,
        needs=rf"(?:{_USES}|accès|utiliser|dispose[sz]?)(?: \S+){{0,6}}? \S*?(?:{_NAMES_TOOLS})",
        pattern=rf"(?:{_ONLY} {_USES} {_TOOLS}|{_USES} {_ONLY} (?:de |to )?{_TOOLS}|{_USES} {_TOOLS} {_ONLY}{_PLAINLY}"
        rf"|(?:n'a(?:s|vez)? accès|n'utilisez?|ne (?:peu[tx]|pouvez) utiliser|ne dispose[sz]?) qu(?:e |'){_TOOLS})"
        r"(?! (?:for|to|when|if|pour)\b)",
        rules_out="only-listed",
    ),
    Form(
        example="Only read and grep are available.",
        cues=_ONLY_CUES,
        needs=_NAMES_TOOLS,
        pattern=rf"(?:(?:{_ONLY}|seuls) {_TOOLS}|{_TOOLS} {_ONLY})"
        r"(?= ?(?:$|\W\s|\W$|(?:[\w'-]+ ){0,3}(?:are|is|can|may|sont)\b))",
        rules_out="only-listed",
    ),
    Form(
        example="Your only tools are read and grep.",
        cues=("only (?:available )?tool", "seuls outil"),
        pattern=r"(?:your|its|vos|ses|tes) (?:only|seuls) (?:available )?(?:tools?|outils)|(?:the only|les seuls) "
        rf"(?:tools|outils)(?= (?:\w+ ){{0,3}}(?:available|allowed|permitted|your?|here|{THIS_SKILL}|dispo|autoris))",
        rules_out="only-listed",
        needs_subject=False,
    ),
    Form(
        example="All other tools are unavailable.",
        cues=(
            *_cues("other remaining unlisted any every", " tool"),
            r"tools (?:\w+ ){0,2}not",
            "thing (?:else (?:is|will)|other than|but|except|besides|outside|beyond)",
            "autres? outil",
            "le reste",
        ),
        pattern=rf"\b{_OTHER_TOOLS} {_BE}{_BARRED}|no other tools?\b(?! (?:is |are )?(?:needed|required|necessary))"
        rf"|(?:{_CANNOT} (?:use|call)|(?:do not|don't) have(?: access to)?) (?:any )?other tools?"
        r"|aucun autre outil(?! n'est (?:nécessaire|requis))",
        rules_out="only-listed",
        needs_subject=False,
    ),
    Form(
        example="The allowed-tools list restricts this skill.",
        cues=("allowed-tools",),
        pattern=r"allowed-tools(?: \w+){0,3} "
        + any_of(
            "restricts limits prevents blocks excludes ensures guarantees enforces keeps restreint limite empêche "
            "garantit"
        ),
        rules_out="only-listed",
        needs_subject=False,
    ),
    Form(
        example="You cannot edit files.",
        cues=(
            *_cues(_CANNOT_STARTS, _NEAR_ACTION),
            *_cues(
                "allowed permitted forbidden prevented blocked prohibited barred impossible",
                " (?:to|from|d)e?" + _NEAR_ACTION,
            ),
            *_cues("way ability means permission tools?", " (?:to|that can)" + _NEAR_ACTION),
        ),
        pattern=rf"{_CANNOT}:? ?{_ACTION}",
        rules_out=None,
    ),
    Form(
        example="You have no shell access.",
        cues=_cues(r"no\b zero not~have n't~have lack without", _ON_NOUN),
        pattern=r"\b(?:no|zero|(?:does|do)(?: not|n't) have(?: any)?|lacks?|without(?: any)?) "
        rf"(?:{_NOUNS} {_MEANS}|access to (?:the |a |any )?{_NOUNS}(?: {_MEANS})?|{_SHELL_NOUN}){_PLAINLY}",
        rules_out=None,
    ),
    Form(
        example="Tu n'as pas d'accès en écriture.",
        cues=_cues(
            "accès droits? outils? permissions?",
            r" (?:en |au |à l'|aux |d'|de )" + r"(?:écri|édit|exéc|term|shell|comm|rés|inter)",
        ),
        pattern=r"(?:pas|aucun|sans) (?:d'|de )?(?:accès|droits?|outils?|permissions?) (?:en |au |à l'|aux |d'|de )?"
        rf"{_NOUNS}(?:{_PLAINLY}|(?= n'est (?:à|dispo)))",
        rules_out=None,
    ),
    Form(
        example="Editing is disabled.",
        cues=_cues(_BARRED_STARTS),
        pattern=rf"(?:attempts? to (?:{_EDITING}|{_RUNNING})|(?:(?:outils?|tentative) (?:d'|de )?)?\b{_NOUNS}"
        rf"(?: {_MEANS}| files| de fichiers)?) {_BE}{_BARRED}{_PLAINLY}",
        rules_out=None,
        needs=r"(?:writ|edit|modif|changes|shell|terminal|bash|exec|command|network|internet|web|écri|édit|exéc|réseau)"
        r"\w*(?:\W+\w+){0,6}?\W+(?:dis|blo|una|den|for|pro|with|imp|off|turn|swi|re[jfmvt]|str|not|isn|aren|dés|in[dta]|pas)",
    ),
    Form(
        example="No files are modified.",
        cues=("nothing (?:in|here)", *_cues("be are is", " (?:modified|changed|edited|written)")),
        pattern=rf"(?:nothing (?:here|in {THIS_SKILL}) can {_EDITING}|\bno(?: files?|thing) "
        rf"(?:(?:can|will)(?: ever)? be|are|is) (?:modified|changed|edited|written)){_PLAINLY}",
        rules_out="edit",
        strength="behaviour",
    ),
    Form(
        example="This skill never modifies files.",
        cues=(
            *_cues(r"not n't ne(?<!\wne) never", _ON_ACTION),
            "n'(?:é|exé)",
            *_cues("makes writes changes modifies", " no"),
        ),
        pattern=rf"{_DOES_NOT}(?:{_ACTION}|{_CHANGES} (?:[\w-]+ ){{1,5}}(?:files?|code)\b{_PLAINLY})"
        rf"|(?:makes|writes|changes|modifies) no(?:thing| (?:\w+ )?(?:files|changes|edits|modifications)){_PLAINLY}",
        rules_out=None,
        strength="behaviour",
    ),
    Form(
        example="Explains the module without modifying any files.",
        cues=_cues(
            r"no\b aucune? pas~de? sans without",
            r"\W+(?:\w+ )?(?:writ|edit|modif|chang|alter|touch|run|shell|bash|exec|command|network|[ée]cri|édit|exéc)",
        ),
        pattern=rf"\b(?:no|without|aucune?|pas de|pas d'|sans) ?{_NOUN}(?: de fichiers?| allowed)?{_PLAINLY}"
        rf"|\b(?:without (?:ever )?|sans (?:jamais )?)(?=\w+ \w){_ACTION}",
        rules_out=None,
        strength="behaviour",
        in_body=False,
    ),
)

_LIMITING = any_of(
    r"restrict restrein limit whitelist sandbox least.privilege lock confine prevent block (?:every|no)thing~else "
    r"left~out omitted withh forbid denied disallow can't cannot never enforce cap\b don't~touch seule?s?\b "
    r"all~(?:it|the~\w+)~(?:gets|has|can|may) uniquement empêche bloqu interdi bride moindre~privilège liste~blanche "
    r"rien~d'autre volontairement"
)
# A comment that takes allowed-tools for a restriction: "locked down", "read and grep only"
LIST_COMMENT = rf"^(?!\W*(?:todo|fixme)\b).*\b(?:{_LIMITING}|only\b(?! {OTHER_THING}\b)|(?:no|ni|pas d[e']) ?{_NOUN}\b)"
# A comment that knows better: "does not restrict", "skips the prompts"
CORRECT_ACCOUNT = (
    r"(?:not|n't|never|no|\bne|\bpas)\W+(?:\w+\W+){0,2}(?:restri|restrein|limit|sandbox|block|bloqu|whitelist|prevent)"
    r"|approv|approuv|prompt|confirmation|without asking|(?:still|stays?|remains?) available|restent disponibles"
)

_CAPABILITIES = {
    # What only "never deletes" or "does not write code" may still edit files.
    "edit": rf"\b(?:(?!delet|supprim|writ\w+ code){_CHANGE}|{_EDIT_NOUN}(?! code))\b",
    "shell": rf"\b(?:{_RUNNING}{_PLAINLY}|{_SHELL_NOUN}\b)",
    "web": rf"\b{_WEB_NOUN}\b",
}
# Where a negation stops: "cannot edit files, but may run commands"
_CLAUSE_END = (
    r"[;:—–]|\b(?:but|so|because|while|only|instead|mais|donc|car|seulement|pendant)\b|\band (?:can|may"
    r"|will|then|\w+s)\b"
)


def ruled_out_by(form: Form, phrase: str, rest: str) -> frozenset[str]:
    """The clause of a negated phrase may go on: "cannot edit files or run commands"."""
    if form.rules_out:
        return frozenset([form.rules_out])
    clause = phrase + compiled(_CLAUSE_END).split(rest, maxsplit=1)[0]
    return frozenset(name for name, pattern in _CAPABILITIES.items() if compiled(pattern).search(clause))
