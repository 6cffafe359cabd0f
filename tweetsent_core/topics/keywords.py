"""Reads posts, each in its own language, into words and keywords, and folds their copies."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints, ranges
from tweetsent_core.language import Language
from tweetsent_core.model.model import POSTS_PER_BATCH
from tweetsent_core.progress import stage
from tweetsent_core.text.analyzer import Analyzer
from tweetsent_core.text.copies import REPOST_MARK, families
from tweetsent_core.text.privacy import redacted
from tweetsent_core.text.tokens import Kind, Word
from tweetsent_core.text.vocabulary import PerWord, SplitTexts

NONE = -1
# It starts with a required character, not a look-behind, which is many times quicker.
HANDLE = re.compile(r"@(?<![\w/.]@)(\w{2,30})")
CONTENT_KINDS = (Kind.WORD, Kind.NUMBER, Kind.HASHTAG, Kind.EMOJI, Kind.EMOTICON)
LONGEST_KEYWORD = 40
SHORTEST_STEM = 3
# Names and misspellings are rare, but not so rare that two uses make a topic.
RAREST_ZIPF = 2.0
# With no word list, a word that makes up this share of the feed is taken to be a function word.
FUNCTION_WORD_RATE = 0.02
LEAST_SURPRISE = 0.8
# A word that no dictionary has is a product or a place, not a slip or one person's tag, from this many uses.
USES_OF_A_NAME = 20


@dataclass
class Wording:
    """The feed's tokens, post after post. Punctuation and links have the word NONE."""

    starts: Ints
    """Where each post's tokens start, and where the last one's end."""
    form: Ints
    """Each token's place in the next two. A spelling that two languages have is two forms."""
    word_of_form: Ints
    keyword_of_form: Ints
    """NONE for a stop word. A word's inflections share a keyword."""
    words: list[str]
    keywords: list[str]
    expected_rate: Floats
    """Each keyword's share of the words of ordinary text, in the feed's mix of languages."""
    keyword_of_word: dict[str, str]
    is_subject: Bools
    """Which keywords say what a post is about: real words that aren't praise or blame."""
    negators: set[int]
    """Places in `words`."""

    @cached_property
    def is_handle(self) -> Bools:
        """For each word, and then for NONE."""
        return np.array([*(HANDLE.fullmatch(word) is not None for word in self.words), False])

    def spellings(self, is_read: Bools) -> list[Counter[str]]:
        """For each keyword, how often those posts use each of its forms."""
        found: list[Counter[str]] = [Counter() for _ in self.keywords]
        uses = np.bincount(self.form[is_read.repeat(np.diff(self.starts))])
        for form in uses.nonzero()[0].tolist():
            if (keyword := self.keyword_of_form[form]) != NONE:
                found[keyword][self.words[self.word_of_form[form]]] += int(uses[form])
        return found

    def tokens_of(self, posts: Ints) -> tuple[Ints, Ints, Ints]:
        """For each token of these posts: its post's place in `posts`, its word and its keyword."""
        lengths = self.starts[posts + 1] - self.starts[posts]
        forms = self.form.take(ranges(self.starts[posts], lengths))
        owner = np.repeat(np.arange(len(posts), dtype=np.int32), lengths)
        return owner, self.word_of_form.take(forms), self.keyword_of_form.take(forms)

    def in_batches(self, posts: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """`tokens_of`, some posts at a time: an array for every token of a large feed is large."""
        for start in range(0, max(len(posts), 1), POSTS_PER_BATCH):
            owner, word, keyword = self.tokens_of(posts[start : start + POSTS_PER_BATCH])
            yield owner + start, word, keyword


class _Part(NamedTuple):
    """Some posts of one language, how many tokens each has, and the tokens' numbers in that language."""

    posts: Ints
    lengths: Ints
    tokens: Ints


def read_wording(
    texts: SplitTexts,
    rows_by_language: Mapping[str, list[int]],
    analyzers: Mapping[str, Analyzer],
    synonyms: Mapping[str, Sequence[str]] | None = None,
    earlier: Collection[str] = (),
) -> Wording:
    """`earlier` runs' keywords are stems too, though no post here may use them."""
    keyword_of_word, subjects = dict[str, str](), set[int]()
    words: dict[str, int] = {}
    keywords: dict[str, int] = {}
    word_of_form, keyword_of_form = list[int](), list[int]()
    read, expected, lengths, all_words = [], dict[int, float](), np.zeros(len(texts), np.intp), 0
    for code, rows in rows_by_language.items():
        parts, spellings = _tokens(analyzers[code], texts, rows)
        uses = np.zeros(len(spellings) + 1, np.intp)
        for part in parts:
            lengths[part.posts] = part.lengths
            uses += np.bincount(part.tokens + 1, minlength=len(uses))
        counts = dict(zip(spellings, uses[1:].tolist(), strict=True))
        language, total = analyzers[code].language, sum(counts.values())
        groups = [group for each in (language.root, code) for group in (synonyms or {}).get(each, ())]
        stems = _stems(language, counts, groups, earlier)
        keyword_of_word |= stems
        numbers = {word: keywords.setdefault(stem, len(keywords)) for word, stem in stems.items()}
        for word, number in numbers.items():
            expected[number] = expected.get(number, 0) + _expected(language, word, counts[word], total)
            if word[0] != "@" and number not in subjects and _is_subject(language, word, counts[word]):
                subjects.add(number)
        # Each language's forms start with one for the tokens that are NONE, such as punctuation.
        read += [(part, len(word_of_form) + 1) for part in parts]
        word_of_form += [NONE, *(words.setdefault(word, len(words)) for word in spellings)]
        keyword_of_form += [NONE, *(numbers.get(word, NONE) for word in spellings)]
        all_words += total
    starts = np.append(0, lengths.cumsum())
    forms = np.empty(starts[-1], np.int32)
    for part, first_form in read:
        forms[ranges(starts[part.posts], part.lengths)] = part.tokens + first_form
    negators = {word for analyzer in analyzers.values() for word in analyzer.language.tables.negators}
    rates = np.array([expected[number] for number in range(len(keywords))], float)
    return Wording(
        starts,
        forms,
        np.array(word_of_form, np.int32),
        np.array(keyword_of_form, np.int32),
        list(words),
        list(keywords),
        rates / max(all_words, 1),
        keyword_of_word,
        np.isin(np.arange(len(keywords)), list(subjects)),
        {words[word] for word in negators & words.keys()},
    )


def _tokens(analyzer: Analyzer, texts: SplitTexts, rows: list[int]) -> tuple[list[_Part], list[str]]:
    """The posts' tokens, and the words that they number. A post's handles follow its other tokens."""
    numbers: dict[str, int] = {}

    def number(word: Word) -> int:
        return numbers.setdefault(word.text, len(numbers)) if word.kind in CONTENT_KINDS else NONE

    table, parts = PerWord.each(number, np.int32), []
    with stage("Finding keywords", len(rows)) as advance:
        for start in range(0, len(rows), POSTS_PER_BATCH):
            part = np.array(rows[start : start + POSTS_PER_BATCH], np.int32)
            posts, plain = texts.taken(part), texts.plain_at(part)
            bodies = list(map(_body, plain))
            changed = {at: body for at, body in enumerate(bodies) if body != plain[at]}
            batch = analyzer(SplitTexts(bodies, posts.chunks, posts.renumbered(changed), {}))
            # A batch doesn't say which handle it was, but posts about one account belong together.
            handles = [
                (place, numbers.setdefault(f"@{name.lower()}", len(numbers)))
                for place, body in enumerate(bodies)
                if "@" in body
                for name in HANDLE.findall(body)
            ]
            owners, handle_numbers = np.array(handles, np.int32).reshape(-1, 2).T
            lengths = batch.ends - batch.starts + 1 + np.bincount(owners, minlength=len(part))
            tokens = np.insert(batch.per_token(table), batch.ends[owners] + 1, handle_numbers)
            parts.append(_Part(part, lengths, tokens))
            advance(len(part))
    return parts, list(numbers)


def _body(text: str) -> str:
    """Punctuation stands in for a private number, so that no name runs across one."""
    if mark := REPOST_MARK.match(text):
        text = text[mark.end() :]
    return redacted(text, "…")


def _stems(
    language: Language, counts: Mapping[str, int], synonyms: Sequence[str], earlier: Collection[str]
) -> dict[str, str]:
    """The words that can be keywords, each with the shortest form of it that the feed uses."""
    tables, affixes = language.tables, language.lexicon.affixes
    function_words = {*tables.stopwords, *tables.negators, *tables.intensifiers, *tables.contrasts}
    function_words |= {word for guest in tables.guests for word in guest.stopwords}
    usable = {
        word
        for word, count in counts.items()
        if count
        and 1 < len(word) <= LONGEST_KEYWORD
        and word not in function_words
        and word not in tables.emoticons
        and word.lstrip("@#")[:1].isalpha()
    }

    first_synonym = {word: group[0] for group in map(str.split, map(str.lower, synonyms)) for word in group}
    forms = usable | first_synonym.keys() | (set(earlier) - function_words)

    def stem(word: str) -> str:
        if word in first_synonym:
            return first_synonym[word]
        if word[0] in "@#":
            return word[1:]
        if word not in tables.protected:
            for form in affixes.stems(word):
                is_simpler = (len(form), form) < (len(word), word)
                if is_simpler and form in forms and len(form) >= SHORTEST_STEM and _is_stem(language, form):
                    return stem(form)
        return word

    return {word: stem(word) for word in counts if word in usable}


def _is_stem(language: Language, form: str) -> bool:
    """A short form must be in the dictionary, or a stray fragment would become the stem of real words."""
    return len(form) > SHORTEST_STEM + 1 or language.dictionary.zipf(form) > 0


def _is_subject(language: Language, word: str, count: int) -> bool:
    lexicon, has_words = language.lexicon, language.tables.wordfreq or language.tables.words
    is_real = count >= USES_OF_A_NAME or not has_words or language.dictionary.zipf(word) > 0
    return is_real and not lexicon.score[lexicon.index.get(lexicon.base(word), 0)]


def _expected(language: Language, word: str, count: int, total: int) -> float:
    if not (language.tables.wordfreq or language.tables.words):
        return count * min(count / total / FUNCTION_WORD_RATE, LEAST_SURPRISE)
    return float(total * 10 ** (max(language.dictionary.any_zipf(word.lstrip("@#")), RAREST_ZIPF) - 9))


def first_copies(wording: Wording, groups: Ints, is_repost: Bools) -> Ints:
    """For each post, the one that stands for all its copies: the first that isn't a repost, if any.

    Posts of different `groups` are never copies. Links, handles, case and punctuation don't count.
    """
    of_word = np.random.default_rng(1).integers(0, 2**64, len(wording.words), np.uint64)
    is_counted = np.append(~wording.is_handle[:-1], False)
    batches = wording.in_batches(np.arange(len(groups)))
    family = families(((p[is_counted[w]], w[is_counted[w]], of_word) for p, w, _ in batches), groups)
    preferred = np.argsort(is_repost, kind="stable")
    first: Ints = preferred[np.unique(family[preferred], return_index=True)[1]][family]
    return first
