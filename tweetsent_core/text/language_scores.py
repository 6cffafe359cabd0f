"""Scores each post for each language, by adding up its words' frequencies there. Names don't count.

The contenders are the packs, their *rivals* (languages with a frequency list but no pack), and last all the
*unlisted* languages together, which gain from the words that no pack has.
"""

import re
from collections.abc import Callable, Sequence
from itertools import chain, compress, count, repeat
from operator import eq, not_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.inputs import in_form, unescaped
from tweetsent_core.packs.writing import (
    HAN,
    KANA,
    MARKS,
    VARIANT,
    Writing,
    plain_letter,
    scripts_of,
    unspaced_run,
)
from tweetsent_core.text.vocabulary import PerItem, SplitTexts
from tweetsent_core.text.word_lists import POINTS, WordLists

# Frequencies and scores are in hundredths of a Zipf point.
# The lead by which a post is plainly in another language.
PLAINLY_OTHER = 300
# A word adds what its frequency is above this, so a post with no known word scores 0.
UNKNOWN_WORD = 150
# For the unlisted languages: a word that a pack has, one that none has, and one in another alphabet.
SHARED_WORD, FOREIGN_WORD, OTHER_ALPHABET_WORD = 240, 400, 700
# Most languages have most words this short, and use them nearly as often.
SHORT_WORD, SHORT_WORD_LEAD = 2, 150
# The most that a rival is credited for a pack's word that its short list lacks, and its bonus for a long
# word that no pack has.
RIVAL_UNLISTED, RIVALS_OWN_WORD = 300, 150
# A word that a pack doesn't list, in a script that it has.
OWN_SCRIPT_WORD = 260
# Text without spaces is weighed letter by letter: for its script, and for being in the pack's words.
UNSPACED_LETTER, LISTED_LETTER = 200, 50
# Where kana are used, they come at least this often.
MOST_WITHOUT_KANA = 7
# How far a word can be trusted to be no name. Only a post's most trusted words are weighed in full.
NAME, LIKELY_NAME, LIKELY_WORD, PLAIN = range(4)
# Beside plain words, the likely ones can only tip a balance as close as this.
TIPPING = 100
# The unlisted languages gain the first if a post's foreign words outnumber its sentiment and slang words by
# two, and lose the second for each sentiment or slang word.
MOSTLY_FOREIGN, READ_WORD = 250, 300
LONGEST_PARTICLE, FEWEST_SHOUTED, FEWEST_IN_A_TITLE = 3, 3, 5
# A word that is guessed to be a pack's. A post with more unknown words than this gets no guesses.
GUESSED_WORD, MOST_GUESSED = 300, 4
POSTS_AT_ONCE = 2_000

# Links, handles, marks of reposts, and faces with letters.
NOT_WORDS = r"https?://\S*|www\.\S*|@\w[\w.@-]*|(?<!\S)(?:/?[ur]/\w+|RT|\[\w+\]|[:;=xX]-?[DPp]+)(?!\w)"
# What is no word is found as "", as is a sentence's end.
WORDS = re.compile(rf"{NOT_WORDS}|([^\W\d_](?:[^\W\d_]++|[{MARKS}])*+(?:'[^\W\d_]+)?)|[.!?]+|\Z")
# In a hashtag, a capital after a small letter starts another word.
HASHTAG, TAG_WORDS = re.compile(r"#[A-Za-zÀ-ɏ\d_]+"), re.compile(r"[^\W\d_][^\W\d_a-z]*+[^\W\d_A-Z]*+")
REPEATED, ECHOED = re.compile(r"(.)(?=\1)"), re.compile(r"(?m)^.??(..)\1+.?$")
POSSESSIVE, STRETCH = re.compile(r"(?m)'s$"), re.compile(r"(.)\1{2,}")
AROUND_WORDS = '#.,!?:;"…()[]*-¡¿“”—'
OTHER_SCRIPT = re.compile(r"[^\W\d\0-\u036f\u1e00-\u1eff]")
EMOJI = r"[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]"
MAY_HOLD_WORDS = re.compile(r"(?!https?:)[\W\d_]*+.")
EMOJI_RUN = re.compile(f"{EMOJI}+")
# What stands around a lone letter that is a word, and not a part of a face such as the shrug.
AROUND_A_LETTER = re.compile(rf"[\s\d.,!?…。、]|{EMOJI}")


def plain_post(post: str) -> str:
    return in_form("NFKC", unescaped(post)).replace("’", "'")


def words_of(post: str) -> list[str]:
    """A plain post's words. "" stands for what is no word, and for the end; a hashtag's start with #."""
    words: list[str] = WORDS.findall(HASHTAG.sub(" ", post) if "#" in post else post)
    if "#" in post:
        words += [*(f"#{word}" for word in TAG_WORDS.findall(" ".join(HASHTAG.findall(post)))), ""]
    if post.isascii() or not OTHER_SCRIPT.search(post):
        return words
    alone = AROUND_A_LETTER.sub(" ", post).split()
    return ["" if len(w) == 1 and OTHER_SCRIPT.match(w) and w not in alone else w for w in words]


class _Words:
    """The words of some posts, end to end."""

    def __init__(self, lists: WordLists, found: list[str], sizes: Ints) -> None:
        self._lists, self._sizes, self.starts = lists, sizes, sizes.cumsum() - sizes
        self.written = list(map(str.lstrip, found, repeat("#")))
        self.lengths = _lengths(self.written)
        self.is_first, self._is_tag = _of_previous(self.lengths == 0), self.lengths < _lengths(found)
        self._has_capital = _each(str.isupper, [word[:1] for word in self.written])
        words = list(map(str.lower, self.written))
        self.is_repeat = np.fromiter(map(eq, words, ["", *words]), bool, len(words))
        self.columns = lists.columns(words)
        if unlisted := ((self.columns == lists.unlisted) & (self.lengths > 0)).nonzero()[0].tolist():
            # Of the simpler spellings, the one that is commonest in a pack.
            lines = POSSESSIVE.sub("", "\n".join(map(words.__getitem__, unlisted)))
            forms = "\n".join([lines, STRETCH.sub(r"\1\1", lines), unstretched(lines)]).split("\n")
            columns = lists.columns(forms).reshape(-1, len(unlisted))
            self.columns[unlisted] = lists.rank[columns].argmax(axis=0).choose(columns)
        self.is_unlisted = (self.columns == lists.unlisted) & (self.lengths > 0)

    def guessed(self) -> Bools:
        """A row for each pack: the unlisted words that may be its own, in posts where all of them may.

        One such word among unknown ones is chance, and happens in any language.
        """
        guessed = np.zeros((len(self._lists.writings), len(self.written)), bool)
        for place in self.is_unlisted.nonzero()[0].tolist():
            guessed[:, place] = self._lists.guesses[STRETCH.sub(r"\1", self.written[place].lower())]
        may_be_name = self._is_tag | self._has_capital & ~self.is_first
        guessed &= self.each(self.sum(self.is_unlisted & ~may_be_name & ~guessed) == 0)
        return guessed

    def sum(self, values: Ints | Bools) -> Ints:
        """For each post."""
        sums: Ints = np.add.reduceat(values, self.starts, axis=-1, dtype=np.int64)
        return sums

    def each(self, of_posts: NDArray[Any]) -> NDArray[Any]:
        """For each word, its post's value."""
        return of_posts.repeat(self._sizes, axis=-1)

    def trust(self, is_listed: Bools) -> Ints:
        """For each word, from NAME to PLAIN, by the lists of names, its capital and its place."""
        lists, columns, in_text = self._lists, self.columns, (self.lengths > 0) & ~self._is_tag
        is_word, is_telling = (self.lengths > 0) & ~lists.is_name[columns], lists.is_telling[columns]
        is_read = lists.is_read_by_any[columns]
        is_unnamed = is_listed & ~lists.may_be_name[columns]
        is_sure, words = is_unnamed & lists.is_ordinary[columns], self.each(self.sum(in_text))
        has_capital = self._has_capital & in_text & (self.lengths > 1)
        # A sentence in capitals shows no names.
        has_capital &= self.each(self.sum(_each(str.isupper, self.written) & in_text)) < FEWEST_SHOUTED
        # Nor does one in Title Case, but "Go Long Beach" is too short to be sure of that.
        is_title = 2 * self.each(self.sum(has_capital)) >= words
        is_plain = is_sure & (self.is_first | is_title & (is_telling | (words >= FEWEST_IN_A_TITLE)))
        # The first word of "Los Angeles sucks" is a part of the name, where the rest says enough.
        says_enough = is_listed & is_word & in_text & ~has_capital & (self.lengths > LONGEST_PARTICLE)
        opens_a_name = has_capital & ~is_telling & _of_next(has_capital & ~is_sure)
        is_plain &= ~(opens_a_name & self.each(self.sum(says_enough) > 0))
        is_likely = (
            is_sure | is_unnamed & self.is_first | is_listed & (self._is_tag | is_read & self.is_first)
        )
        trust = np.where(is_plain | in_text & ~has_capital, PLAIN, np.where(is_likely, LIKELY_WORD, in_text))
        # The small words inside a name, as in "Ana de la Cruz".
        is_part = has_capital & (trust < PLAIN) | in_text & ~is_word
        is_small = in_text & (self.lengths <= LONGEST_PARTICLE) & ~is_telling
        after, before = _of_previous(is_part), _of_next(is_part)
        after, before = after | _of_previous(after & is_small), before | _of_next(before & is_small)
        trusted: Ints = np.where(is_small & after & before, LIKELY_NAME, trust) * is_word
        return trusted


class LanguageScorer:
    """A glance settles most posts' language. The others are scored in full."""

    def __init__(self, lists: WordLists) -> None:
        self.lists, self._packs = lists, len(lists.writings)
        self._has_variants = any(writing.has_variants for writing in lists.writings)
        self._per_chunk = PerItem(self._of_chunks)
        # A glance has one rival, with each word's highest frequency in any of them.
        own, rivals = np.split(lists.table, [self._packs])
        self._of_listed = self._gains(np.vstack([own, rivals.max(axis=0, initial=0)])) * ~lists.is_name
        self._is_no_name = lists.is_telling & ~lists.may_be_name
        # How far behind the best pack each of a glance's sums must be: with no chunk missed, and with some.
        leads = np.ones((2, self._packs + 2, 2), np.int64)
        leads[0, : self._packs, 1], leads[1, : self._packs, 1] = TIPPING, PLAINLY_OTHER
        leads[0, self._packs :], leads[1, self._packs :, 0] = np.iinfo(np.int32).min, -TIPPING
        self._leads = leads

    def at_a_glance(self, posts: SplitTexts) -> tuple[Ints, Ints]:
        """Each post's likeliest pack, and the rows that are in doubt, from the chunks that are listed words.

        One pack must lead both without the words that may be names and with them, and by more if the glance
        had to miss a chunk out.
        """
        gains = posts.chunks.values(self._per_chunk).take(posts.numbers, axis=0)
        # As complex numbers, two columns are added at a time. Sums are exact up to 2**24.
        sums = np.add.reduceat(gains.view(np.complex64), posts.starts).view(np.float32).T.astype(int, "C")
        sums = sums.reshape(2, self._packs + 2, len(posts))
        own = sums[:, : self._packs]
        reach = sums + self._leads.take(sums[0, -1], axis=2, mode="clip")
        contends = np.logical_or.reduce(reach > np.maximum.reduce(own, axis=1, keepdims=True))
        return own[0].argmax(axis=0), (np.add.reduce(contends) > 1).nonzero()[0]

    def in_full(self, texts: Sequence[str]) -> Ints:
        """A row for each contender, and a column for each post."""
        starts = range(0, len(texts), POSTS_AT_ONCE)
        return np.hstack([self._of_posts(texts[start : start + POSTS_AT_ONCE]) for start in starts])

    def likeliest(self, scores: Ints) -> Ints:
        """Each post's pack, or one past the last for none."""
        return np.where(self.fits_no_pack(scores), self._packs, scores[: self._packs].argmax(axis=0))

    def fits_no_pack(self, scores: Ints) -> Bools:
        best = scores[: self._packs].max(axis=0)
        is_other: Bools = (best == 0) | (scores[self._packs :].max(axis=0) > best + PLAINLY_OTHER)
        return is_other

    def _of_chunks(self, chunks: Sequence[str]) -> Floats:
        """Each chunk's gains for each contender: as a word that is surely no name, and as any word.

        The first of the two ends, not with a gain, but with 1 if only a full reading can score the chunk.
        """
        not_ascii = list(compress(count(), map(not_, map(str.isascii, chunks))))
        written = list(map(str.strip, chunks, repeat(AROUND_WORDS)))
        for place in not_ascii:
            written[place] = EMOJI_RUN.sub("", chunks[place]).strip(AROUND_WORDS).replace("’", "'")
        columns, packs = self.lists.columns(map(str.lower, written)), self._packs
        firsts = np.array(chunks, "U1")
        is_text = (firsts != "#") & (firsts != "@")
        is_listed, is_small = columns != self.lists.unlisted, is_text & _each(str.islower, written)
        gains = np.zeros((2, packs + 2, len(chunks)), np.int16)
        gains[1, :-1] = self._of_listed.take(columns, axis=1)
        own = gains[1, :packs]
        gains[0, :packs] = own * (is_small | self._is_no_name[columns])
        is_word = is_listed | is_small & _each(str.isalpha, chunks)
        gains[1, -1] = _for_unlisted(own, _lengths(written)) * is_word
        missed = (is_text & ~own.any(axis=0) & ~self.lists.is_name[columns]).nonzero()[0]
        gains[0, -1, missed] = _each(MAY_HOLD_WORDS.match, list(map(chunks.__getitem__, missed.tolist())))
        for place in not_ascii:
            if not is_listed[place] and OTHER_SCRIPT.search(chunks[place]):
                # It may be a whole sentence, so the post must be scored in full.
                gains[1, -1, place] = np.iinfo(gains.dtype).max
        return gains.reshape(2 * packs + 4, len(chunks)).T.astype(np.float32, "C")

    def _of_posts(self, texts: Sequence[str]) -> Ints:
        """A post that fits no pack for a few unknown words is scored again, with a guess at each."""
        scores, unknown = self._scores(texts, guess=False)
        if len(rows := (self.fits_no_pack(scores) & (unknown > 0) & (unknown <= MOST_GUESSED)).nonzero()[0]):
            rows = rows[~self.fits_no_pack(scores[:-1, rows] + 1)]  # not those that are plainly a rival's
        if len(rows):
            scores[:, rows], _ = self._scores([texts[row] for row in rows.tolist()], guess=True)
        return scores

    def _scores(self, texts: Sequence[str], guess: bool) -> tuple[Ints, Ints]:
        """The scores, and the number of words in each post that no list has."""
        posts = list(map(plain_post, texts))
        unspaced: Ints | int = 0
        if self._has_variants:
            posts = [VARIANT.sub(plain_letter, post) for post in posts]
            unspaced = np.column_stack(list(map(self._of_unspaced, posts)))
            posts = [unspaced_run().sub(" ", post) for post in posts]
        found = list(map(words_of, posts))
        words = _Words(self.lists, list(chain.from_iterable(found)), _lengths(found))
        zipfs = self.lists.table.take(words.columns, axis=1)
        for row, writing in enumerate(self.lists.writings):
            if not writing.is_plain:
                zipfs[row] = np.maximum(zipfs[row], self._as_written(words.written, row, writing))
        if guess:
            zipfs[: self._packs] = np.maximum(zipfs[: self._packs], words.guessed() * GUESSED_WORD)
        gains, is_listed = self._gains(zipfs), zipfs.max(axis=0) > 0
        trust = words.trust(is_listed)
        most = words.each(np.maximum.reduceat(trust * is_listed, words.starts))
        counts = (trust >= most) & (trust > NAME)
        is_only_theirs = counts & ~zipfs[: self._packs].any(axis=0) & (words.lengths > LONGEST_PARTICLE + 1)
        gains[self._packs :] += RIVALS_OWN_WORD * (is_only_theirs & (zipfs[self._packs :] > 0))
        sums, tips = (words.sum(gains * marked) for marked in (counts, ~counts & (trust == LIKELY_WORD)))
        # Likely words can't choose between the packs, but they do show whether a post is in any.
        unused = np.maximum(tips[: self._packs].max(axis=0, initial=0) - TIPPING, 0)
        others = self._of_unlisted(words, gains[: self._packs], trust, counts) - unused
        return np.vstack([sums + np.maximum(tips - unused, 0), others]) + unspaced, words.sum(
            words.is_unlisted
        )

    def _of_unlisted(self, words: _Words, own: Ints, trust: Ints, counts: Bools) -> Ints:
        """The unlisted languages' score. `own` has the packs' gains; `counts` marks the words in use."""
        is_own = own.any(axis=0)
        is_foreign = ~is_own & (trust == PLAIN) & ~words.is_repeat
        gains = _for_unlisted(own, words.lengths) * (counts & is_own | is_foreign)
        has_foreign = words.each(words.sum(is_foreign) > 0)
        for place in (~is_own & (counts | has_foreign) & (trust > NAME)).nonzero()[0].tolist():
            word = words.written[place].lower()
            if not self.lists.alphabet.issuperset(word) and (is_foreign[place] or OTHER_SCRIPT.search(word)):
                # Where there are no spaces, a word has about two letters.
                run = len(word) // 2 if max(word) >= "\u0e00" and unspaced_run().match(word) else 1
                gains[place] = (OTHER_ALPHABET_WORD - UNKNOWN_WORD) * min(max(run, 1), 50)
        # An unknown word with a capital is a name, unless it opens a post that has more unknown words.
        opens = ~is_own & words.is_first & (trust > NAME) & ~is_foreign & has_foreign
        foreign = words.sum((is_foreign | opens) & (words.lengths > SHORT_WORD))
        likeliest = words.each(words.sum(own * counts).argmax(axis=0))
        read = words.sum(
            self.lists.is_read[likeliest, words.columns] & (words.lengths > LONGEST_PARTICLE) & counts
        )
        total = words.sum(gains + opens * (FOREIGN_WORD - UNKNOWN_WORD)) - READ_WORD * read
        found: Ints = total + MOSTLY_FOREIGN * (foreign > 1 + read)
        return found

    def _gains(self, zipfs: Ints) -> Ints:
        """What each word adds to each language's score."""
        own, rivals = zipfs[: self._packs], zipfs[self._packs :]
        # Only a rival's commonest words are loaded. It may well have a rarer one, such as a name.
        unlisted = np.minimum(own.max(axis=0, initial=0) - POINTS // 2, RIVAL_UNLISTED)
        gains: Ints = np.maximum(np.vstack([own, np.maximum(rivals, unlisted)]) - UNKNOWN_WORD, 0)
        return gains

    def _as_written(self, words: list[str], row: int, writing: Writing) -> Ints:
        """A pack's frequencies for words that are still in their own letter case."""
        forms = [list(map(writing.term, words))]
        if writing.elides:
            forms += [[term.partition("'")[side] for term in forms[0]] for side in (0, 2)]
        zipfs = [self.lists.table[row].take(self.lists.columns(each)) for each in forms]
        if writing.scripts:
            is_own = [len(word) > 1 and set() < scripts_of(word) <= writing.scripts for word in words]
            zipfs.append(np.multiply(is_own, OWN_SCRIPT_WORD))
        found: Ints = np.max(zipfs, axis=0)
        return found

    def _of_unspaced(self, post: str) -> Ints:
        total = np.zeros(len(self.lists.table) + 1, np.int64)
        for letters in filter(None, ("".join(unspaced_run().findall(chunk)) for chunk in post.split())):
            scripts, scores = scripts_of(letters), np.zeros_like(total)
            for row, writing in enumerate(self.lists.writings):
                lacks_kana = KANA in writing.scripts and scripts == {HAN}
                if scripts <= writing.scripts and not (lacks_kana and len(letters) > MOST_WITHOUT_KANA):
                    listed = sum(map(self.lists.letters[row].__contains__, letters))
                    scores[row] = UNSPACED_LETTER * len(letters) + LISTED_LETTER * (listed - lacks_kana)
            if not scores.any() and len(letters) > 1:
                scores[-1] = UNSPACED_LETTER * len(letters)
            total += scores
        return total


def _for_unlisted(own: Ints, lengths: Ints) -> Ints:
    """What each word says for the languages with no list, given what it says for each pack."""
    best = own.max(axis=0, initial=0)
    shared = np.maximum(SHARED_WORD - UNKNOWN_WORD, (best - SHORT_WORD_LEAD) * (lengths <= SHORT_WORD))
    gains: Ints = np.where(best > 0, shared, FOREIGN_WORD - UNKNOWN_WORD).astype(np.int16)
    return gains


def unstretched(lines: str) -> str:
    """With each run of a letter cut to one, and laughter such as "hahaha" to two syllables."""
    return ECHOED.sub(r"\1\1", REPEATED.sub("", lines))


def _of_previous(marks: Bools) -> Bools:
    """`np.roll`, which takes ten times as long for one post."""
    return np.concatenate((marks[-1:], marks[:-1]))


def _of_next(marks: Bools) -> Bools:
    return np.concatenate((marks[1:], marks[:1]))


def _lengths(items: Sequence[Sequence[str]]) -> Ints:
    return np.fromiter(map(len, items), np.intp, len(items))


def _each(test: Callable[[str], object], words: Sequence[str]) -> Bools:
    return np.fromiter(map(test, words), bool, len(words))
