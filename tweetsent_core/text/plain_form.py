"""Gives the plain form of a dressed-up post, which is what detection and every model read.

The post itself stays as it came, for reports, sheets and their keys. Few posts are dressed up, so a first
look at each distinct chunk (`signs`) picks those that are worth the work.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import compress, repeat

from tweetsent_core.packs.dictionary import COMMON_ZIPF, Dictionary, without_accents
from tweetsent_core.packs.folder import first_column_words, pack_folder, read_frequencies, short_codes
from tweetsent_core.registry import registry
from tweetsent_core.text.mail import (
    Edit,
    courtesies,
    footer,
    mail_terms,
    program_line,
    quoted_mails,
    signature,
)

LATIN, GREEK_OR_CYRILLIC = "A-Za-zÀ-ÖØ-öø-ɏ", "\u0370-\u0482\u048a-\u052f"
# The blocks that hold small capitals, and raised, circled, full-width, mathematical and boxed letters.
STYLED = (
    "ǫ\u0262-\u02b8\u02e1-\u02e3\u1d00-\u1dbf\u2071\u207f\u2102-\u211d\u2124\u2128\u212c-\u2134"
    "\u249c-\u24e9\ua730\ua731\ua7af０-９Ａ-Ｚａ-ｚ\U0001d400-\U0001d7ff\U0001f110-\U0001f189"
)
LETTER_NAME = re.compile(r"(?:(?:CIRCLED|SQUARED|PARENTHESIZED) LATIN \w+ LETTER|SMALL CAPITAL) (\w)$")
# Lines under, over and through a letter. Accents that languages use are not among them.
STROKES = "\u0305\u030d-\u031a\u031c-\u0322\u0332-\u0341\u0346-\u036f\u0489\u20d0-\u20e2\u20e4-\u20f0"
ZERO_WIDTH = "\xad\u180e\u200b-\u200f\u2060\ufeff"
LOOK_ALIKES = str.maketrans(
    "АВЕЅІЈКМНОРСТУХавеѕіјкмнорстухһԁԛԝғиηпяєгΑΒΕΖΗΙΚΜΝΟΡΤΥΧαβεικνορστυχω",
    "ABESIJKMHOPCTYXabesijkmhopctyxhdqwfnnnrerABEZHIKMNOPTYXabeikvopotuxw",
)
# What a lone symbol or digit inside a word may stand for. A star, or a run of symbols, is any letters.
STANDS_FOR = {"0": "o", "1": "[il]", "3": "e", "4": "a", "5": "s", "@": "[aou]", "!": "[iu]", "$": "s"}
MASKED = (
    r"(?<![\w@#$/.+=&%-])[^\W\d_]{1,12}+(?=[#%&@!$01345]{1,9}+[\w*]|\*|\$\$)"
    r"(?:(?:[*#%&@!$]{1,9}+|[01345]{1,2}+)[^\W\d_]{1,12}+){0,4}(?:\*{1,9}|\$\$)?+(?![\w@/]|\.\w)"
)
LETTER = rf"[{LATIN}](?![^\W_])"
AFTER_SPACES = rf"(?:(?:\s{{1,9}}| ?['’] ?){LETTER}){{2,200}}(?!['’-]\w)"  # D O N ' T, from the first space
AFTER_MARKS = rf"([.*_·•-] ?){LETTER}(?:\1{LETTER}){{1,200}}"  # b-a-d, from the first mark
SMALL_WORD = r"[a-z]\s++[A-ZÀ-Þ]"  # the article of "a B A D day"
INITIALS = r"(?:[A-Z]\. ?){2}[A-Z](?!\w|\. ?\w\b)"  # S.A.D. and T.O.P, but no more letters
SPACED = rf"(?<![\w'’@#/.-])(?!{SMALL_WORD}|{INITIALS})[{LATIN}](?:{AFTER_SPACES}|{AFTER_MARKS})"
WORD = f"[{LATIN}{GREEK_OR_CYRILLIC}]"
BROKEN_WORD = f"(?<!{WORD}){WORD}++(?:[{ZERO_WIDTH}]++{WORD}++){{1,200}}"
PLAIN_WORD = r"(?<!\S)[^\W\d_]{2,}(?=[.,!?]*(?!\S))"  # "day" in "B A D day!"
HIDDEN_NAME = r"[A-ZÀ-Þ]\*{2,}"
SHORT_CODE = r"(?<!\d):[\w+-]{1,60}+:(?![^\W_]|/)"
BLOCK_TAG = r"</?(?:div|p|blockquote)(?: [\w-]{1,30}=[^<>]{0,300})?>"  # <div dir="ltr">
LINE_BREAK = rf"(?i)<br ?/?>|(?:{BLOCK_TAG})++|\r(?!\n)|[\v\x85\u2028\u2029]"
MAIL_SIGN = re.compile(r"<(?:/?(?i:br|div|p|blockquote)\b|[^ <>]{5,99}+>:)")  # <br>, <bo@example.com>:
# For chunks with a space between them. Starting at one of few characters lets `re` skip the rest quickly.
SIGN = re.compile(
    rf"[{STYLED}{STROKES}{ZERO_WIDTH}{GREEK_OR_CYRILLIC}*#%@!$01345:.·•_~=-](?:(?<=[^ -~·•])"
    rf"(?:(?<=[^{GREEK_OR_CYRILLIC}{ZERO_WIDTH}])|(?<=[A-Za-zÀ-ÿ].)|[A-Za-z]|(?<=\w[\u200b\xad]))"
    r"|(?<=[^\W\d][*#%@!$01345])(?:(?<=\*)|[*$]|[#%&@!01345]*+[^\W\d]{1,7}+(?![^\W\d]|\.\w))"
    r"|(?<=:)(?:[\w+-]{1,60}+:(?!/)|(?<=[a-z]:)[A-Z>])|(?<=\W\w[.·•_-])\w[.·•_-]\w|(?<=[-_~=]{3}))[^ ]*"
)
LONE_LETTER = re.compile(r" [^\w ]{0,3}+(?:[^\W\d](?:['’]\w)?+[^\w ]*+|(?<=['’]))(?= )")
# Links, handles, hashtags and *emphasis*.
NO_SIGN = re.compile(r"(?a) (?:https?:[^ ]*|(?:[@#]\w*)+|\*++[A-Za-z]++\*++(?!\w))")
DRESSED, LONE, MAIL, COURTEOUS = 1, 2, 3, 4
# In the `signs` of a post's chunks.
SUSPECT = re.compile(b"[\1-\4](?:(?<!\2)|\2\2)")
LEAST_ZIPF, LONGEST_WORD, EVERYDAY_ZIPF = {1: 6.8, 2: 5.5, 3: 4.2}, 24, 4.5
# A post may repeat itself if it has more chunks than this. A run of so many counts only the first time.
LONG_POST, REPEATED_RUN = 60, 6


def is_repetitive(chunks: Sequence[object]) -> bool:
    return len(chunks) > max(LONG_POST, 3 * len(set(chunks)))


def signs(chunks: Sequence[str]) -> bytearray:
    """For each chunk: DRESSED or MAIL if its post may be, LONE for a single letter, COURTEOUS, or 0."""
    line = NO_SIGN.sub(" ", f" {' '.join(chunks)} ")
    found = bytearray(map(_mail_signs().get, chunks, repeat(0)))
    for sign, pattern in (LONE, LONE_LETTER), (MAIL, MAIL_SIGN), (DRESSED, SIGN):
        row, done = -1, 0
        for match in pattern.finditer(line):
            row, done = row + line.count(" ", done, match.end()), match.end()
            found[row] = sign
    return found


@cache
def _mail_signs() -> dict[str, int]:
    """The longest word of each term, as a mail would have it."""

    def marked(terms: Iterable[str], *marks: str) -> set[str]:
        return {max(term.split(), key=len) + mark for term in terms for mark in marks}

    closings = list(map(str.capitalize, mail_terms("closing")))
    # Such as "best" and "you,", which are common in posts, and close a mail only at the end of a line.
    at_line_end = marked(closings, "", ".", ":") | {term.split()[-1] for term in mail_terms("thanks")}
    terms = [*map(str.capitalize, mail_terms("sent from")), *mail_terms("footer")]
    words = marked(terms, "", ",", ".", ":") | marked(closings, ",")
    words |= {f"{term.split()[-1]}:" for term in mail_terms("wrote", "sent", "subject", "original")}
    words |= {f"*{term.capitalize()}:*" for term in mail_terms("from")}
    words |= {">", "&gt;", "--", "##-"}
    greetings = {term.split()[-1] + mark for term in mail_terms("greeting") for mark in ("", *",.!:", "!!")}
    return {
        case(word): sign
        for sign, listed in ((COURTEOUS, greetings | at_line_end), (MAIL, words))
        for word in listed
        for case in (str, str.capitalize, str.upper)
    }


def plain_form(
    text: str,
    signs: bytes,
    as_typed: Container[str],
    on_edits: Callable[[str, list[Edit]], None] | None = None,
) -> str:
    """For a repetitive post, or one with SUSPECT `signs`. `on_edits` is told what each step changed.

    The words of `as_typed`, which are in lower case, stay.
    """
    is_dressed = DRESSED in signs or b"\2\2\2" in signs
    # No kind of line break is printable.
    is_cut = MAIL in signs or len(signs) > LONG_POST or not text.isprintable()
    for name, step in STEPS if is_dressed else CUTS if is_cut else COURTESY:
        if edits := [edit for edit in step(text) if text[edit[0] : edit[1]].lower() not in as_typed]:
            if on_edits:
                on_edits(name, edits)
            kept_from = [0, *(end for _, end, _ in edits)]
            parts = (text[done:start] + new for done, (start, _, new) in zip(kept_from, edits, strict=False))
            text = "".join(parts) + text[kept_from[-1] :]
    return text


def edits_of(pattern: str | re.Pattern[str], new: Callable[[re.Match[str]], str], text: str) -> list[Edit]:
    return [(*found.span(), made) for found in re.finditer(pattern, text) if (made := new(found)) != found[0]]


class _Words:
    """One pack's words."""

    def __init__(self, code: str) -> None:
        self._folder, self.zipfs = pack_folder(code), Dictionary(read_frequencies(code)).common

    @cached_property
    def swearing(self) -> list[str]:
        return first_column_words(self._folder / "swearing.tsv")

    @cached_property
    def lexicon(self) -> set[str]:
        terms = first_column_words(self._folder / "lexicon.tsv")
        return {*terms, *map(without_accents, terms), *self.swearing}

    def zipf(self, word: str) -> float:
        """0 for a short word that letters may well spell by chance."""
        zipf = self.zipfs.get(word.lower()) or COMMON_ZIPF * (word.lower() in self.lexicon)
        return zipf * (zipf >= LEAST_ZIPF.get(len(word), 0))

    def cost(self, word: str) -> float:
        """A little less for a long word of the lexicon, so that "mantap" is not read as "man tap"."""
        return len(word) if not self.zipf(word) else 1 - len(word) / 100 * (word.lower() in self.lexicon)

    def spelt_by(self, pieces: Sequence[str]) -> list[str]:
        """The likeliest words that the pieces make. An unknown word costs more the longer it is."""
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(pieces) + 1):
            words = {start: "".join(pieces[start:end]) for start in range(max(end - LONGEST_WORD, 0), end)}
            costs = {start: best[start][0] + 10 - (self.zipf(w) or -len(w)) for start, w in words.items()}
            start = min(costs, key=costs.__getitem__)
            best.append((costs[start], [*best[start][1], words[start]]))
        return best[-1][1]

    @cached_property
    def by_shape(self) -> dict[tuple[str, int], list[str]]:
        """The words of each first letter and length, commonest first."""
        shelves = defaultdict(list)
        for word in self.zipfs:
            shelves[word[0], len(word)].append(word)
        return shelves


_words_of = cache(_Words)


@lru_cache(maxsize=1)
def _packs_for(text: str) -> list[_Words]:
    """Those that know most of the post's other words come first."""
    words = re.findall(PLAIN_WORD, text.lower())
    packs = map(_words_of, registry().names("language"))
    return sorted(packs, key=lambda pack: -sum(pack.zipfs.get(word, 0) for word in words))


def _likeliest(text: str, groups: Sequence[Sequence[str]]) -> tuple[list[str], _Words]:
    """The words that each group of pieces makes, in the language that has the fewest letters left over."""
    read = [([word for group in groups for word in pack.spelt_by(group)], pack) for pack in _packs_for(text)]
    costs = [sum(map(pack.cost, words)) for words, pack in read]
    costs[0] -= len(re.findall(PLAIN_WORD, text)) > 1  # the language of the post's other words leads
    return read[costs.index(min(costs))]


def _letter(found: re.Match[str]) -> str:
    if named := LETTER_NAME.search(unicodedata.name(found[0], "")):
        return named[1].lower()
    plain = unicodedata.normalize("NFKC", found[0]).replace("ǫ", "q")  # Unicode long had no small capital Q
    return plain if plain.isalnum() else found[0]


def _strokes(text: str) -> Iterator[Edit]:
    """Faces are drawn with them too, but not on letters."""
    if re.search(f"[{LATIN}][\u0300-\u036f]?[{STROKES}]", text):
        yield from edits_of(f"[{STROKES}]+", lambda _: "", text)


def _joined(found: re.Match[str]) -> str:
    pieces = re.split(f"[{ZERO_WIDTH}]+", found[0])
    # Only the zero-width space ever parts two words.
    return " ".join(_likeliest(found.string, [pieces])[0]) if "\u200b" in found[0] else "".join(pieces)


def _look_alikes(text: str) -> Iterator[Edit]:
    if 0 < len(re.findall(f"[{GREEK_OR_CYRILLIC}]", text)) <= 2 * len(re.findall(f"[{LATIN}]", text)):
        for word in re.finditer(r"[^\W\d_]{2,}", text):
            plain = word[0].translate(LOOK_ALIKES)
            if plain != word[0] and re.search(f"[{LATIN}]", word[0]) and re.fullmatch(f"[{LATIN}]+", plain):
                yield *word.span(), plain


def _emoji(found: re.Match[str]) -> str:
    import emoji

    return short_codes().get(found[0]) or emoji.emojize(found[0], language="alias")


def _unspaced(found: re.Match[str]) -> str:
    groups = [re.sub(r"[\s.*_·•-]", "", group).replace("’", "'") for group in re.split(r"\s\s+", found[0])]
    words, pack = _likeliest(found.string, [[group] for group in groups] if found[1] else groups)
    has_word = any(pack.zipf(word) and len(word.replace("'", "")) > 2 for word in words)
    # Letters in the order of the alphabet are a list, as of vitamins, unless they spell a common word.
    letters = "".join(groups).lower()
    is_list = list(letters) == sorted(set(letters)) and pack.zipf(letters) < EVERYDAY_ZIPF
    return " ".join(words) if has_word and (not is_list or letters in pack.lexicon) else found[0]


def _is_hidden_name(found: re.Match[str], before: str) -> bool:
    """A capital and stars, inside a sentence or beside another, as in "agent S***" and "A**** B***"."""
    if not re.fullmatch(HIDDEN_NAME, found[0]):
        return False
    is_inside = re.search(r"[\w*][,:]? $", before) and not found.string.isupper()
    return bool(is_inside or re.compile(f" {HIDDEN_NAME}").match(found.string, found.end()))


def _unmasked(found: re.Match[str]) -> str:
    written, stem = found[0].lower(), found[0].lower().rstrip("*")
    before = found.string[max(found.start() - 80, 0) : found.start()]
    # Stars at the end may close an emphasis, or mark a correction.
    if re.search(r"(?<![\w*])\*+(?:\w[^*]*)?$", before):
        written = stem
    if written.isalpha() or _is_hidden_name(found, before):
        return found[0]
    packs = _packs_for(found.string)
    if len(stem) > 1 and packs[0].zipf(stem) > COMMON_ZIPF + 1:
        return found[0]
    exact = re.sub(r"[*#%&@!$]{2,}|[\W\d]", lambda mask: STANDS_FOR.get(mask[0], "." * len(mask[0])), written)
    # A mask that hides most of a word fits too much to try other languages, or other lengths.
    is_shown = 2 * written.count("*") <= len(written)
    swearing = [w for pack in (packs if is_shown else packs[:1]) for w in pack.swearing if w[0] == written[0]]
    tries = [(exact, [word for word in swearing if len(word) == len(written)])]
    if ("*" in stem and is_shown) or (
        written.endswith("**") and len(stem) > 2
    ):  # people don't count their stars
        tries.append((re.sub(r"\.+", lambda mask: f".{{1,{len(mask[0]) + 1}}}", exact), swearing))
    if re.fullmatch(r"[\w*]{3,}\w", written) and "**" not in written:
        tries.append((exact, packs[0].by_shape.get((written[0], len(written)), [])))
    for pattern, words in tries:
        if words and (word := next(filter(None, map(re.compile(pattern).fullmatch, words)), None)):
            return word[0].upper() if found[0].isupper() and len(stem) > 1 else found[0][0] + word[0][1:]
    return found[0]


def _repeats(text: str) -> Iterator[Edit]:
    """Pasting a sentence again adds no feeling, but a model would add its words up."""
    if not is_repetitive(chunks := text.split()):
        return
    seen, is_repeat = set[tuple[str, ...]](), [False] * len(chunks)
    for start in range(len(chunks) - REPEATED_RUN + 1):
        if (run := tuple(chunks[start : start + REPEATED_RUN])) in seen:
            is_repeat[start : start + REPEATED_RUN] = [True] * REPEATED_RUN
        seen.add(run)
    yield from ((*chunk.span(), "") for chunk in compress(re.finditer(r"\s*\S+", text), is_repeat))


Steps = list[tuple[str, Callable[[str], Iterable[Edit]]]]
COURTESY: Steps = [("courtesy", courtesies)]
CUTS: Steps = [
    ("line break", partial(edits_of, LINE_BREAK, lambda _: "\n")),
    ("quoted mail", quoted_mails),
    ("signature", program_line),
    ("footer", footer),
    ("signature", signature),
    *COURTESY,
    ("repeat", _repeats),
]
STEPS: Steps = [
    *CUTS,
    ("styled letters", partial(edits_of, f"[{STYLED}]", _letter)),
    ("styled letters", _strokes),
    ("zero width", partial(edits_of, BROKEN_WORD, _joined)),
    ("look-alikes", _look_alikes),
    ("short code", partial(edits_of, SHORT_CODE, _emoji)),
    ("spaced letters", partial(edits_of, SPACED, _unspaced)),
    ("masked word", partial(edits_of, MASKED, _unmasked)),
]
