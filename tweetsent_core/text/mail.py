"""Finds what the writer of a mail didn't say in it: quoted mails, footers, signatures and courtesies.

Losing the writer's words is far worse than keeping a quote, so whatever is in doubt stays.
Every installed pack's `mail.tsv` applies, since a mail program need not speak its user's language.
Each search is bounded, which keeps the time linear. The patterns are slow to compile, so a cheap
test comes first.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise, takewhile

from tweetsent_core.io.options import any_of
from tweetsent_core.language import Language
from tweetsent_core.packs.folder import installed_mail
from tweetsent_core.registry import registry

Edit = tuple[int, int, str]
"""A start and an end in a text, and what takes that part's place."""
ADDRESS = r"\w@[\w-]{1,63}\.\w"
SENDER = rf"<\S{{0,64}}{ADDRESS}\S{{0,64}}>"  # <bo@example.com>
CITING = "[\"“«'‘]"  # People put what they cite in quotation marks, and programs don't
CONTACT = rf"(?: \| |{ADDRESS}|www\.|\+\d\d|\d{{3}}[ -]\d{{4}})"
NAME = r"[A-ZÀ-Þ][\w.'’-]{0,30}+"
NAMES = rf"(?:{NAME} (?:[a-z]{{2,3}} )?){{0,4}}{NAME}"  # Ana de Soto
TITLE = r"[^\sa-z](?!.*(?: [a-z]\w*){4}).{0,80}[^\s.!?]\s?"  # Head of Sales: not written as a sentence is
PROSE = r"^\s*[a-z@]|[.!?,](?!\w)|(?: \S+){5}"  # "still broken" or "Broken!", but not "Ticket 12"
SMALL_WORD = r" [a-z]{4,}+(?![\w@:]|\.\w)"  # in "Excellent service", which is no title
FIELD = r"(?m)^[\w-]{1,30}(?: \w{1,30})?:.*"  # Message-ID: 12
# People write ">be me" and "> 3 hours" themselves, and lists under a colon.
QUOTE = r"(?m)(?P<own>:\s{1,4}+)?^(?:>|&gt;)++ ++(?(own)|[^a-z\d$€£\n]).*+(?:\n(?:>|&gt;).*+)*+"
HEADER_ROLES = ("sent", "date", "to", "subject")
MOST_SIGNATURE, MOST_SENTENCE, MOST_LEAD_IN = 600, 200, 80
CLAUSE = re.compile(r"[^,.!?:\n]++([,.!?:\n]*+)")
SENTENCE_END = re.compile(r"(?<=[.!?])|(?<=[.!?]\s)")
FEWEST_IN_A_MESSAGE, MOST_NAMES = 4, 3


@cache
def mail_terms(*roles: str) -> list[str]:
    return [term for term, role in installed_mail() if role in roles]


def _has(text: str, *roles: str) -> bool:
    return any(map(_flattened(text).__contains__, mail_terms(*roles)))


@lru_cache(maxsize=1)
def _flattened(text: str) -> str:
    return " ".join(text.lower().split())


@cache
def _term(role: str, start: str = "(?=[^a-z])") -> str:
    """By default, only with a capital."""
    return rf"{start}(?i:{any_of(mail_terms(role))})".replace(r"\ ", r"\s{1,3}")


def _says(text: str, role: str) -> bool:
    return bool(re.search(rf"\b{_term(role, '')}\b", text))


_language = cache(Language.installed)


def _complains(text: str) -> bool:
    """Whether it has a negative word or a negator: nobody signs with "Rude Staff". "No. 5" is an address."""
    words = re.findall(r"[\w']+\b(?!\.? ?\d|@)|[^\w\s]", text.lower().replace("’", "'"))
    for language in map(_language, registry().names("language")):
        lexicon = language.lexicon
        entries = [
            lexicon.index.get(lexicon.base(word), 0) for word in words if not language.is_foreign(word)
        ]
        if (lexicon.score[entries] < 0).any() or lexicon.is_negator[entries].any():
            return True
    return False


def _is_message(above: str) -> bool:
    """More than a greeting or "see below", after which the writer's words are still to come."""
    is_greeting = re.fullmatch(rf"[\s>_*-]*+(?:{_term('greeting', '')}(?: \w+){{0,2}}\W*)?", above)
    return not (is_greeting or (len(above) <= MOST_LEAD_IN and _says(above, "below")))


def _mail_openings(text: str) -> Iterator[str]:
    """Prose has "On 3 May they wrote:" and "From: Lima" too, so these need what only programs write."""
    has_mark = ":" in text or "--" in text or "_" in text
    if has_mark and _has(text, "wrote"):
        dated = rf"{_term('on')} (?:[^\W\d]{{2,9}}[.,]{{0,2}} ){{0,2}}\d"  # On Mon, Jan 5
        verb = _term("wrote", "")
        between = rf"(?:(?!{dated}|{verb})[\s\S]){{0,160}}"
        wrote = rf"{verb}(?: ?:| -{{2,9}})(?! *{CITING})"
        time = r"(?:\d/\d\d|\d{4}),? \D{0,9}\d\d?[:.]\d\d"  # 2026 at 10:14
        # A date and an address; a time and a name; or a line of its own, as in "On 5 May, Bo wrote:".
        yield rf"(?:-{{2,9}} )?(?={dated})(?=.{between}?{ADDRESS}).{between}{wrote}"
        yield rf"(?={dated}).{between}?{time}{between}?\b{NAME},?\s{{1,3}}{wrote}(?! *[a-z]|\s*+{CITING})"
        yield rf"^(?={dated}).{between}(?:, {NAMES} {wrote}\r?$(?!\s*+{CITING})|{wrote}(?=\s*+^>))"
        yield rf"^{NAMES} {SENDER} {wrote}"  # Bo <bo@example.com> wrote:
    if ">:" in text or "##-" in text:
        # In any language: "05.01.2026 10:14 Bo <bo@example.com>:", and a help desk's "##- Reply above -##".
        yield rf"^.{{0,30}}\d{{4}}.{{1,15}}\d:\d\d.{{1,80}}{SENDER}:\r?$|##- .{{9,90}} -##"
    if has_mark and _has(text, "original"):
        yield rf"[-_]{{2,40}}+ ?{_term('original', '')} ?[-_]{{2,40}}|{_term('original')}:"
    if text.count(":") > 1 and _has(text, "from") and _has(text, "sent", "subject"):
        # A contact form has a sender and a subject too, but not these fields in this order.
        sent, date, to, subject = (rf"[\s\S]{{0,300}}?{_term(role)}:" for role in HEADER_ROLES)
        fields = rf".{{0,100}}?{ADDRESS}{sent}|(?>{sent}|(?>{date}){to}){subject}"
        yield rf"(?:[-_]{{3,80}}+\s{{1,4}})?\*{{0,2}}(?P<header>{_term('from')}):(?={fields})"


def quoted_mails(text: str) -> Iterator[Edit]:
    """A mail with no message above it is kept, since it may be the writer's own."""
    quote, opening, cuts = QUOTE, 0, []
    forms = "|".join(_mail_openings(text))
    for mark in re.finditer(rf"(?m)(?:^> ?)?(?:{forms})", text) if forms else ():
        if re.compile(r"\s{1,9}+(?<=\n)(?:[>|]|&gt;)").match(text, mark.end()):
            # The writer's own lines may stand between and below the quoted ones.
            quote, opening, cuts = r"(?m)^ ?(?:[>|]|&gt;).*", mark.end(), [mark.span()]
            break
        above = text[opening : mark.start()]
        # Above a mail's own header stand other fields, or a title.
        is_own = mark.lastgroup and not re.search(PROSE, re.sub(FIELD, "", above))
        if _is_message(above) and not is_own:
            yield mark.start(), len(text), "\n"
            return
        opening = mark.end()
    cuts += [lines.span() for lines in re.compile(quote).finditer(text, opening) if not lines.lastgroup]
    between = [(start, end) for (_, start), (end, _) in pairwise([(0, 0), *cuts, (len(text), 0)])]
    own = " ".join(text[start:end].strip() for start, end in between)
    # "See below" may point to a forwarded mail, or to answers between its lines. Those follow a whole
    # sentence, unlike the rest of a quoted line that was wrapped.
    answers = (text[start:end] for start, end in between[1:-1] if SENTENCE_END.match(text, start))
    if cuts and (_is_message(own) or any(map(_is_message, answers))):
        yield from ((start, end, "\n") for start, end in cuts)


def program_line(text: str) -> Iterator[Edit]:
    """Such as "Sent from my iPhone"."""
    if _has(text, "sent from"):
        maker = r"\w{1,12} (?:[A-Z\d][\w,&-]{0,12} |\w{1,4} ){0,4}"  # my Verizon, Samsung
        model = r"(?: \w{1,12})?(?: [A-Z\d]\w{0,12}){0,3}(?: ?<\S{1,200}>)?"  # for iOS<link>
        line = rf"(?m){_term('sent from')} (?:{maker})?{_term('device', '')}\b{model}[\r ._-]*+$"
        if (found := re.search(line, text)) and text[: found.start()].strip() and not _complains(found[0]):
            yield *found.span(), "\n"


def footer(text: str) -> Iterator[Edit]:
    """From the start of the sentence that shows it. A footer never says "I" or "my"."""
    if _has(text, "footer") and (found := list(re.finditer(_term("footer", ""), text))):
        earliest, end = max(found[0].start() - MOST_SENTENCE, 0), found[0].start()
        before = re.compile(r"(?s).*(?:[.!?]\s|\n\s*\n)|.*\n").match(text, earliest, end)
        if before and _is_message(text[: (start := before.end())]) and not _says(text[start:], "writer"):
            # A lone term in the middle of a paragraph takes only its sentence.
            is_sure = len(found) > 1 or re.search(r"\n\s*\n\s*\Z", text[earliest:start])
            stop = None if is_sure else re.compile(r"[.!?]\s").search(text, end)
            yield start, stop.end() if stop else len(text), "\n"


def _signature_openings(text: str) -> Iterator[str]:
    """Each takes the closing and stops before the name. A word of thanks, its only group, stays."""
    name = rf"{NAMES}(?: ?[|,–] [A-ZÀ-Þ][^\n!?]{{0,80}}+)? ?\r?$"  # Ann Lee, Head of Sales
    titled = rf"{NAMES}(?: ?[|,–] [A-ZÀ-Þ][^\n!?]{{0,80}}+|\s{{1,9}}+^{TITLE})$"
    # An export may have taken the line breaks out.
    inline = rf" {{1,3}}(?={NAME} {NAME}.{{0,80}}?{CONTACT})"
    if "\n" in text and _has(text, "thanks"):
        yield rf"^({_term('thanks')})\s{{1,9}}+^(?={titled})"
    if ("\n" in text or "," in text) and _has(text, "closing"):
        yield rf"^{_term('closing')}[,.]?\s{{1,9}}+^(?={name})"
        yield rf"(?<=\s){_term('closing')},{inline}"
        yield rf"(?:^|(?<=[.!?] )){_term('closing')}, (?={NAMES}\s*\Z)"
    if re.search(r"--|___|~~~|===", text):
        yield rf"^-- \r?\n|^--\s{{1,9}}+^(?={titled})|(?<=\s)--{inline}"
        yield rf"^[-_~=]{{3,80}}+\s{{1,9}}+^(?={NAME} [|A-Z])(?={titled})(?=[\s\S]{{0,200}}?{CONTACT})"


def signature(text: str) -> Iterator[Edit]:
    """It ends the post, but for lines that may be the writer's own, and a postscript."""
    forms = "|".join(_signature_openings(text))
    found = forms and re.compile(f"(?m){forms}").search(text, max(len(text) - MOST_SIGNATURE, 0))
    if not found or not text[: found.start()].strip():
        return
    yield found.end(1) if found.lastindex else found.start(), found.end(), "\n"
    after = re.compile(rf"\s{_term('postscript')}[.: ]").search(text, found.end())
    lines = re.compile(r"(\n\s*\n)?(.+)").finditer(text, found.end(), after.start() if after else len(text))
    is_in_block = "--" in found[0]
    for place, each in enumerate(lines):
        gap, line = each.groups()
        is_shouted = place and line.isupper() and not re.search(r"[\d@]", line)
        is_title = not place or (re.search(f"^{TITLE}$|{CONTACT}", line) and not re.search(SMALL_WORD, line))
        # A sentence is a slogan if it stands right under a title or a rule, or has a slogan's words.
        is_in_block = bool((place and is_title) or (is_in_block and not gap))
        is_own = is_shouted or _complains(line) or _says(line, "writer")
        if (is_title or is_in_block or _says(line, "slogan")) and not is_own:
            yield *each.span(2), ""


def courtesies(text: str) -> Iterator[Edit]:
    """Of a post that opens with a greeting and ends with thanks or a wish, as a letter of complaint does.

    Either one alone is as often the post's own feeling. Names stay, since one may be a target.
    """
    if not (head := _before_a_greeting().match(text)):
        return
    if not _has(text, "gratitude", "wish", "closing"):
        return
    clauses = list(CLAUSE.finditer(text, head.end()))
    opening = list(takewhile(lambda each: _is_formula(each[0], "greeting", "wish"), clauses))
    rest = clauses[len(opening) :]
    ending = list(takewhile(lambda each: _is_formula(each[0], "gratitude", "wish", "closing"), rest[::-1]))
    message = " ".join(each[0] for each in rest[: len(rest) - len(ending)])
    ending = [each for each in ending[::-1] if _terms("gratitude", "wish", "closing").search(each[0])]
    if opening and ending and len(message.split()) >= FEWEST_IN_A_MESSAGE:
        formula = _terms("greeting", "gratitude", "wish", "closing", "polite")
        for clause in (*(each for each in opening if _terms("greeting", "wish").search(each[0])), *ending):
            yield from ((*term.span(), "") for term in formula.finditer(text, *clause.span()))
            if clause[1]:
                yield *clause.span(1), "\n"


@cache
def _before_a_greeting() -> re.Pattern[str]:
    return re.compile(rf"(?:[^\w@]*+@\w++)*\W*+(?={_term('greeting', '')}\b)")


@cache
def _terms(*roles: str) -> re.Pattern[str]:
    longest_first = sorted(mail_terms(*roles), key=len, reverse=True)
    return re.compile(rf"(?i)(?<![\w@#])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})\b")


def _is_formula(clause: str, *roles: str) -> bool:
    """Whether it holds only such terms, polite words and a name."""
    others = re.findall(r"[\w?]+", _terms(*roles, "polite").sub(" ", clause))
    return len(others) <= MOST_NAMES and all(word.istitle() for word in others)
