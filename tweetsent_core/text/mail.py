"""Finds what the writer of a mail didn't say in it: quoted mails, footers and signatures.

Every installed pack's `mail.tsv` applies, since a mail program need not speak its user's language.
Each search is bounded, which keeps the time linear. The patterns are slow to compile, so a cheap
test comes first.
"""

import re
from collections.abc import Iterator
from functools import cache

from tweetsent_core.io.options import any_of
from tweetsent_core.packs.folder import installed_mail

Edit = tuple[int, int, str]
"""A start and an end in a text, and what takes that part's place."""
ADDRESS = r"\w@[\w-]{1,63}\.\w"
NAME = r"[A-ZÀ-Þ][\w.'’-]{0,30}+"
NAMES = rf"(?:{NAME} (?:[a-z]{{2,3}} )?){{0,4}}{NAME}"
# What a signature has after the name: a title, or a line below that is not written as a sentence is.
TITLE = r"(?: ?[|,–] [A-ZÀ-Þ][^\n!?]{0,80}+|\s{1,9}+^[^\sa-z](?!.*(?: [a-z]\w*){4}).{0,80}[^\s.!?]\s?)$"
# People tell stories of their own in such lines too, but with no space after the mark or no capital.
QUOTE = r"(?m)^(?:>|&gt;)++ ++[^a-z\n].*+(?:\n(?:>|&gt;).*+)*+"
MOST_SIGNATURE, MOST_SENTENCE = 600, 200


@cache
def mail_terms(*roles: str) -> list[str]:
    return [term for term, role in installed_mail() if role in roles]


def _has(text: str, *roles: str) -> bool:
    return any(map(" ".join(text.lower().split()).__contains__, mail_terms(*roles)))


@cache
def _term(role: str, start: str = "(?=[^a-z])") -> str:
    """By default, only with a capital."""
    return rf"{start}(?i:{any_of(mail_terms(role))})".replace(r"\ ", r"\s{1,3}")


def _earlier_mail() -> str:
    """Prose has "On 3 May they wrote:" and "From: Lima" too, so these need what only programs write."""
    dated, wrote = rf"{_term('on')} (?:[^\W\d]{{2,9}}[.,]{{0,2}} ){{0,2}}\d", _term("wrote", "")
    between = rf"(?:(?!{dated}|{wrote})[\s\S]){{0,160}}"
    stamp = rf"{ADDRESS}|(?:\d/\d\d|\d{{4}}),? \D{{0,9}}\d\d?[:.]\d\d"
    forms = (
        rf"(?:-{{2,9}} )?(?={dated})(?=.{between}?(?:{stamp})).{between}{wrote}(?: ?:| -{{2,9}})",
        rf"^(?:{dated}{between}{wrote}:\r?$|{NAMES} <\S{{0,64}}{ADDRESS}\S{{0,64}}> {wrote}:)",
        rf"[-_]{{2,40}}+ ?{_term('original', '')} ?[-_]{{2,40}}|{_term('original')}:",
        rf"(?:[-_]{{3,80}}+\s{{1,4}})?\*{{0,2}}{_term('from')}:"
        rf"(?=[\s\S]{{0,300}}?(?:{_term('sent')}:|{ADDRESS}[\s\S]{{0,80}}?{_term('header')}:))",
    )
    return rf"(?m)(?:^> ?)?(?:{'|'.join(forms)})"


def quoted_mails(text: str) -> Iterator[Edit]:
    """A mail that opens the post is kept, since nothing else may have been said."""
    has_mail = _has(text, "wrote", "original") or (text.count(":") > 1 and _has(text, "sent", "header"))
    quote, opening, cuts = QUOTE, 0, []
    for mark in re.finditer(_earlier_mail(), text) if has_mail else ():
        if re.compile(r"\s{1,9}+(?<=\n)[>|]").match(text, mark.end()):
            # The writer's own lines may stand between and below the quoted ones.
            quote, opening, cuts = r"(?m)^ ?[>|].*", mark.end(), [mark.span()]
            break
        if re.search(r"[^\s>_*-]", text[opening : mark.start()]):
            yield mark.start(), len(text), "\n"
            return
        opening = mark.end()
    cuts += [lines.span() for lines in re.compile(quote).finditer(text, opening)]
    if sum(len("".join(text[start:end].split())) for start, end in cuts) < len("".join(text.split())):
        yield from ((start, end, "\n") for start, end in cuts)


def footer(text: str) -> Iterator[Edit]:
    """From the start of the sentence that shows it."""
    if _has(text, "footer") and (found := re.search(_term("footer", ""), text)):
        earliest, end = max(found.start() - MOST_SENTENCE, 0), found.start()
        before = re.compile(r"(?s).*(?:[.!?]\s|\n\s*\n)|.*\n").match(text, earliest, end)
        if before and text[: before.end()].strip():
            yield before.end(), len(text), "\n"


def signature(text: str) -> Iterator[Edit]:
    """It ends the post, unless a postscript follows. A word of thanks, group 1, stays."""
    if not (re.search(r"--|___|~~~|===|,\s?\n", text) or _has(text, "closing", "sent from")):
        return
    closing, postscript = _term("closing"), rf"\s{_term('postscript')}[.: ]"
    forms = (
        rf"^({_term('thanks')})\s{{1,9}}+^{NAMES}{TITLE}",
        rf"^{closing}[,.]?\s{{1,9}}+^{NAMES}(?:{TITLE}|(?=\s*\Z|\s*{postscript}))",
        rf"^-- \r?$|^(?:--|[-_~=]{{3,80}}+(?=\s++{NAME} [|A-Z]))\s{{1,9}}+^{NAMES}{TITLE}",
        # An export may have taken the line breaks out.
        rf"(?<=\s)(?:{closing},|--) {{1,3}}(?={NAME} {NAME}.{{0,80}}?(?: \| |{ADDRESS}|www\.|\+\d\d))",
        rf"(?<=[.!?] ){closing}, {NAMES}\Z",
        rf"{_term('sent from')} (?:\w{{1,12}} ){{0,2}}{_term('device', '')}\b(?: \w{{1,12}})?"
        r"(?: [A-Z\d]\w{0,12}){0,3}(?: ?<\S*>)?[\s._-]*+\Z",
    )
    found = re.compile(f"(?m){'|'.join(forms)}").search(text, max(len(text) - MOST_SIGNATURE, 0))
    if found and text[: found.start()].strip():
        after = re.compile(postscript).search(text, found.end())
        yield max(found.start(), found.end(1)), after.start() if after else len(text), "\n"
