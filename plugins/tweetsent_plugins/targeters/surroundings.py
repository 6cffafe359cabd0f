"""The parts of a post around its target, whose place a « marks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from tweetsent.plugin import (
    MENTION,
    OPENS,
    Batch,
    Bools,
    Flag,
    Floats,
    Ints,
    Kind,
    PerWord,
    Stop,
    clause_openings,
    last_before,
    stops,
)

IS_MARK = PerWord.each(lambda word: word.text == OPENS, bool)
WORDS_BEFORE, WORDS_AFTER, WORDS_NEAR = 3, 4, 5
SHORTEST_UNKNOWN_NAME = 5
A_WORD = r"[^\s,.;:!?]+ "
# The roles in a pack's comparisons.tsv. Their order is that of a stored model's columns.
COMPARISON_ROLES = (RIVAL := "rival", "dropped", "chosen")
# Whom a cue points at: "better than «", "« is better than X", and "better than X".
POINTED_AT = (TARGET := "the target", LATER := "another, after it", OTHER := "another")
CUES = [f"{role}: {whom}" for role in COMPARISON_ROLES for whom in POINTED_AT]
PLACES = ("just before", "just after", "before", "after")
PARTS = (
    POST := "the whole post",
    CLAUSE := "its clause",
    "the words before it",
    "the words after it",
    "what follows, up to another name",
    NAMELESS := "other clauses with no name",
    NAMED := "other clauses with another name",
)


class Surroundings:
    """Masks over a batch's tokens that say how each stands to the target."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.is_target: Bools = batch.per_token(IS_MARK)
        self._stops, self.clauses = stops(batch), clause_openings(batch).cumsum()

    @cached_property
    def is_other_name(self) -> Bools:
        """Handles, capitalised words that no sentence's start explains, and words that no list has."""
        batch, dictionary = self.batch, self.batch.language.dictionary
        words, places = np.unique(batch.ids, return_inverse=True)
        texts = [batch.vocabulary.words[number].text for number in words.tolist()]
        is_rare = np.array([not dictionary.zipf(text) for text in texts], bool)[places]
        is_unknown = np.array(
            [len(text) >= SHORTEST_UNKNOWN_NAME and not dictionary.any_zipf(text) for text in texts], bool
        )[places]
        is_inside = (np.roll(self._stops, 1) < Stop.STATEMENT) & (batch.flags & Flag.IN_HASHTAG == 0)
        is_long = np.array([len(text) > 1 and "'" not in text for text in texts], bool)[places]
        is_titled = (batch.flags & Flag.TITLE > 0) & is_long & (is_inside | is_rare)
        is_plain_word = (batch.kinds == Kind.WORD) & ~batch.language.lexicon.bears_sentiment[batch.entries]
        is_unknown &= bool(dictionary.common)
        found: Bools = (batch.kinds == Kind.MENTION) | is_plain_word & (is_titled | is_unknown)
        return found

    @cached_property
    def is_rival(self) -> Bools:
        """Other names that may get a verdict of their own: handles, and those that open a clause."""
        is_handle = self.batch.ids == self.batch.vocabulary.number(*MENTION)
        found: Bools = is_handle | self.is_other_name & (self.clauses != np.roll(self.clauses, 1))
        return found

    @cached_property
    def clause(self) -> Bools:
        return self._clauses_with(self.is_target)

    @cached_property
    def distances(self) -> tuple[Floats, Floats]:
        """How many tokens back, and ahead, the target is."""
        return self._distances(self.is_target)

    @cached_property
    def parts(self) -> dict[str, Bools]:
        (back, ahead), (other_back, other_ahead) = self.distances, self._distances(self.is_other_name)
        is_claimed = self._clauses_with(self.is_other_name)
        is_free, is_word = ~self.clause & ~is_claimed, self.batch.kinds != Kind.END
        parts = (
            is_word,
            self.clause,
            self.clause & (ahead <= WORDS_BEFORE) & (ahead < other_ahead),
            self.clause & (back <= WORDS_AFTER) & (back < other_back),
            (back < other_back) & (self.clause | is_free),
            is_free,
            ~self.clause & is_claimed,
        )
        return {name: tokens & is_word for name, tokens in zip(PARTS, parts, strict=True)}

    @cached_property
    def places(self) -> list[Bools]:
        """The tokens at each of `PLACES`."""
        back, ahead = self.distances
        is_near = self.clause & (np.minimum(back, ahead) <= WORDS_NEAR) & ~self.is_target
        return [ahead == 1, back == 1, is_near & (ahead < back), is_near & (ahead >= back)]

    def listed_sides(self, weights: Bools | Floats) -> Floats:
        """How negative and how positive the rules find these tokens of each post, from 0 to 1."""
        batch, scores = self.batch, np.zeros(len(weights))
        scores[batch.scored.positions] = batch.scored.values
        sides: Floats = np.tanh(
            np.column_stack([batch.sum(np.maximum(sign * scores, 0) * weights) for sign in (-1, 1)]) / 3
        )
        return sides

    def texts(self, tokens: Bools) -> list[str]:
        """What was written for these tokens in each post."""
        batch, found = self.batch, [""] * len(self.batch)
        tokens = tokens & (batch.kinds != Kind.END)
        firsts = (tokens & ~np.roll(tokens, 1)).nonzero()[0]
        lasts = (tokens & ~np.roll(tokens, -1)).nonzero()[0]
        runs = np.column_stack([batch.post[firsts], batch.spans[firsts, 0], batch.spans[lasts, 1]])
        for post, start, end in runs.tolist():
            found[post] += f" {batch.texts[post][start:end]}"
        return [text.strip() for text in found]

    def cues(self, comparisons: Mapping[str, Sequence[str]], exclusive: bool = False) -> tuple[Bools, Bools]:
        """Whom the comparisons and switches point at, in a column for each of `CUES`.

        Also the tokens that are said of the other side, as "worse" is in "worse than «".
        If `exclusive`, a comparison ("better than") is ignored where it ends a term of another role
        ("nothing better than").
        """
        batch = self.batch
        found = np.zeros((len(batch), len(COMPARISON_ROLES), len(POINTED_AT)), bool)
        of_rival = np.zeros(len(batch.ids), bool)
        posts = [f" {post} " for post in batch.joined()]
        taken = set[tuple[int, int]]()
        for number, role in reversed(list(enumerate(COMPARISON_ROLES))):
            if not (terms := sorted(comparisons.get(role, ()), key=len, reverse=True)):
                continue
            gap = f" (?:{A_WORD}){{1,6}}?"
            either = "|".join(gap.join(map(re.escape, term.split(" ... "))) for term in terms)
            cue = re.compile(f" (?:{either})(?= ((?:(?!<)\\w+ ){{0,2}}{OPENS})?)")
            for row, post in enumerate(posts):
                at, counted = batch.starts[row], 0
                for match in cue.finditer(post):
                    if exclusive and role == RIVAL and (row, match.end()) in taken:
                        continue
                    taken.add((row, match.end()))
                    follows = OPENS in re.split("[,.;:!?]", post[max(match.end() - 100, 0) : match.end()])[-1]
                    whom = TARGET if match[1] else LATER if follows else OTHER
                    found[row, number, POINTED_AT.index(whom)] = True
                    if match[1] and role == RIVAL:
                        at, counted = at + post.count(" ", counted, match.start()), match.start()
                        of_rival[self._other_side(at, at + match[0].count(" ") + match[1].count(" "))] = True
        return found.reshape(len(posts), -1), of_rival & ~self.is_target

    def _other_side(self, cue: int, target: int) -> slice:
        """What leads up to the target or, if the cue opens the sentence, follows the target's clause."""
        ends = self._sentence_ends
        place = ends.searchsorted(cue)
        first = ends[place - 1] + 1 if place else 0
        if cue > first:
            return slice(first, target)
        clause_end = self.clauses.searchsorted(self.clauses[target], "right")
        return slice(clause_end if clause_end < ends[place] else target, ends[place])

    @cached_property
    def _sentence_ends(self) -> Ints:
        return (self._stops >= Stop.STATEMENT).nonzero()[0]

    def near_words(self, seen: Batch, among: Bools | bool = True) -> Iterator[tuple[int, str]]:
        """Each post's number with keys such as `before: love`. `seen` is the batch as a model may see it."""
        words, zipf = seen.vocabulary.words, seen.language.dictionary.zipf
        is_mark = seen.kinds == Kind.PUNCTUATION
        for place, tokens in zip(PLACES, self.places, strict=True):
            for at in (tokens & among & (is_mark | (seen.kinds == Kind.WORD))).nonzero()[0].tolist():
                text = words[seen.ids[at]].text
                if is_mark[at] or zipf(text):
                    yield int(seen.post[at]), f"{place}: {text}"

    def _clauses_with(self, tokens: Bools) -> Bools:
        found: Bools = (np.bincount(self.clauses, tokens) > 0)[self.clauses]
        return found

    def _distances(self, marked: Bools) -> tuple[Floats, Floats]:
        batch, places = self.batch, np.arange(len(marked))
        last = last_before(marked, places + 1)
        following = len(marked) - 1 - last_before(marked[::-1], places + 1)[::-1]
        return (
            np.where(last >= batch.starts[batch.post], places - last, np.inf),
            np.where(following <= batch.ends[batch.post], following - places, np.inf),
        )
