"""Aspects: what each post says of each of its themes, and which posts count as voices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints
from tweetsent_core.io.arrays import string_array
from tweetsent_core.labels import LABELS, NEGATIVE, NEUTRAL, POSITIVE
from tweetsent_core.model.model import POSTS_PER_BATCH, Model
from tweetsent_core.model.results import Predictions, were_asked
from tweetsent_core.model.targets import default_targeter, predict_toward
from tweetsent_core.text.batch import Batch
from tweetsent_core.text.copies import FEWEST_WORDS_IN_A_COPY, text_families
from tweetsent_core.text.mentions import MentionFinder, Target
from tweetsent_core.text.negation import clause_openings
from tweetsent_core.topics.feed import Feed
from tweetsent_core.topics.themes import Matcher, Theme
from tweetsent_core.topics.topics import Reading

UNLIKELY, LIKELY, SURE = 0.15, 0.5, 0.75
LEAST_SCORE_OF_A_TURN, MOST_QUOTED_TOKENS = 1, 60


@dataclass
class Aspects:
    """Each field has a value for every post of the feed and theme that it is in, post after post."""

    post: Ints
    theme: Ints
    """A place in the run's themes."""
    classes: Ints
    """What the post says of that theme. Never UNLABELLED."""
    is_voice: Bools
    parts: list[str]
    """The part of the post's plain text that speaks of the theme, which may be all of it."""
    probabilities: Floats
    negativity: Floats
    """The chance that the part, read alone, is negative."""
    is_mixed: Bools
    """Whether the rest of the post may say otherwise, or speak of another entity."""

    def __len__(self) -> int:
        return len(self.post)


class _Cut(NamedTuple):
    """A post, cut into its clauses."""

    clauses: list[str]
    about: list[set[Target]]
    """Each clause's entities, if the post has several."""
    has_contrast: bool
    has_both_feelings: bool


def find_aspects(
    reading: Reading, themes: Sequence[Theme], matcher: Matcher, models: Mapping[str, Model]
) -> Aspects:
    """A theme has its post's label, unless the clauses that match it have a verdict of their own."""
    feed, is_in = reading.feed, np.zeros((len(reading.feed), len(themes)), bool)
    for number, each in enumerate(themes):
        is_in[each.posts, number] = True
    parts: dict[tuple[int, int], tuple[str, Floats, float, bool]] = {}
    targets, rivals, is_asked = feed.entities.targets(), _rivals(feed), were_asked(reading.predictions)
    for code, rows in reading.predictions.answered_rows().items():
        model, themed = models[code], np.array(rows)[is_in[rows].any(axis=1)]
        for start in range(0, len(themed), POSTS_PER_BATCH):
            cuts = _cut(model, reading, themed[start : start + POSTS_PER_BATCH], rivals)
            texts = [clause for cut in cuts.values() for clause in cut.clauses]
            matches, found = matcher([each.definition for each in themes], texts, [code] * len(texts)), {}
            for post, (clauses, about, _, _) in cuts.items():
                held, matches = matches[:, : len(clauses)], matches[:, len(clauses) :]
                for theme in (is_in[post] & held.any(axis=1)).nonzero()[0].tolist():
                    own = [n for n in held[theme].nonzero()[0] if not about or targets[post] in about[n]]
                    is_in[post, theme] = bool(own)
                    # What is said of two entities at once is a comparison: the post's label stands.
                    if 0 < len(own) < len(clauses) and not (about and any(len(about[n]) > 1 for n in own)):
                        found[post, theme] = " ".join(clauses[n] for n in own)
            toward = [targets[post] for post, _ in found]
            answers = predict_toward(model, default_targeter(model), list(found.values()), toward, False)
            for (post, theme), chances in zip(found, answers.probabilities.tolist(), strict=True):
                # A large model's answer yields only in a post that plainly has two sides.
                cut, of_post = cuts[post], reading.classes[post]
                may_differ = cut.has_both_feelings or not is_asked[post]
                is_own = may_differ and _is_verdict(chances, of_post, cut.has_contrast)
                verdict = chances if is_own else reading.predictions.probabilities[post]
                is_mixed = bool(cut.about) or cut.has_both_feelings or of_post != NEGATIVE
                parts[post, theme] = found[post, theme], verdict, chances[NEGATIVE], is_mixed
    posts, numbers = is_in.nonzero()
    said, probabilities = feed.plain_texts.plain_at(posts), reading.predictions.probabilities[posts]
    places = (posts * len(themes) + numbers).searchsorted([post * len(themes) + n for post, n in parts])
    negativity, mixed = probabilities[:, NEGATIVE].copy(), np.zeros(len(posts), bool)
    for at, part in zip(places.tolist(), parts.values(), strict=True):
        said[at], probabilities[at], negativity[at], mixed[at] = part
    classes = LABELS.most_likely(probabilities)
    is_voice = voices(reading, posts, numbers, classes)
    return Aspects(posts, numbers, classes, is_voice, said, probabilities, negativity, mixed)


def spare_bystanders(feed: Feed, predictions: Predictions, model_for: Callable[[str], Model]) -> None:
    """A post is no complaint against an entity if only its clauses about another one complain."""
    rivals, targets, of_post = _rivals(feed), feed.entities.targets(), predictions.classes
    reading = Reading(feed, predictions, np.arange(len(feed)))
    for code, rows in predictions.answered_rows().items() if rivals else ():
        model, suspects = model_for(code), np.array([row for row in rows if row in rivals], int)
        suspects = suspects[((of_post == NEGATIVE) & ~were_asked(predictions))[suspects]]
        for start in range(0, len(suspects), POSTS_PER_BATCH):
            cuts = _cut(model, reading, suspects[start : start + POSTS_PER_BATCH], rivals)
            is_own = {post: [targets[post] in each for each in cut.about] for post, cut in cuts.items()}
            own = [" ".join(compress(cut.clauses, is_own[post])) for post, cut in cuts.items()]
            answers = predict_toward(model, default_targeter(model), own, [targets[p] for p in cuts], False)
            for post, label, chances in zip(cuts, answers.classes, answers.probabilities, strict=True):
                # All of a post may be said to whom it opens with, so only plain praise spares that one.
                if chances[POSITIVE] > SURE if is_own[post][0] else label in (NEUTRAL, POSITIVE):
                    predictions.probabilities[post] = chances


def _is_verdict(chances: list[float], of_post: int, has_contrast: bool) -> bool:
    """Whether the model's view of a part outweighs its post's label. "My bag is in Lima" has no verdict."""
    is_polar = chances[NEUTRAL] < max(chances)
    if has_contrast:
        return is_polar or chances[of_post] < UNLIKELY
    # Kind words in a complaint are often a wish or sarcasm.
    return is_polar and max(chances) > (SURE if of_post == NEGATIVE else LIKELY)


def _cut(model: Model, reading: Reading, posts: Ints, rivals: Mapping[int, list[Target]]) -> dict[int, _Cut]:
    """Only the posts whose clauses may disagree, or that are too long to quote: `spans` is slow."""
    batch = model.analyzer(reading.feed.plain_texts.taken(posts))
    scored, classes = batch.scored, reading.classes[posts]
    blames, praises = (scored.sum(sign * np.sign(scored.values) == 1) > 0 for sign in (-1, 1))
    has_contrast = batch.sum(batch.language.lexicon.is_contrast[batch.entries]) > 0
    may_disagree = has_contrast | blames & (classes != NEGATIVE) | praises & (classes != POSITIVE)
    is_long = batch.ends - batch.starts > MOST_QUOTED_TOKENS
    chosen = (may_disagree | is_long | np.isin(posts, list(rivals))).nonzero()[0].tolist()
    batch = model.analyzer(reading.feed.plain_texts.taken(posts[chosen]))
    opens = clause_openings(batch)
    opens[_turns(batch, opens.cumsum())] = True
    opens[batch.starts] = opens[batch.ends] = False
    edges = [{0, len(text)} for text in batch.texts]
    starts = batch.spans_of(firsts := opens.nonzero()[0], firsts)[:, 0]
    for at, edge in zip(batch.post[firsts].tolist(), starts.tolist(), strict=True):
        edges[at].add(edge)
    cuts, find = {}, MentionFinder(batch.language)
    for at, text, own in zip(chosen, batch.texts, edges, strict=True):
        clauses = [text[start:end].strip() for start, end in pairwise(sorted(own))]
        about = _subjects(find, clauses, rivals[posts[at]]) if posts[at] in rivals else []
        cuts[int(posts[at])] = _Cut(clauses, about, has_contrast[at], blames[at] & praises[at])
    return cuts


def _turns(batch: Batch, clauses: Ints) -> list[int]:
    """Where a clause turns from praise to blame, or back, with no mark: "great food | awful seat"."""
    is_strong, stopwords = (
        np.abs(batch.scored.values) >= LEAST_SCORE_OF_A_TURN,
        batch.language.tables.stopwords,
    )
    at, signs = batch.scored.positions[is_strong], np.sign(batch.scored.values[is_strong])
    turns, found = ((np.diff(signs) != 0) & (np.diff(clauses[at]) == 0)).nonzero()[0], []
    for first, end, second in zip(at[turns], batch.phrase_ends(at[turns]), at[turns + 1], strict=True):
        is_stop = [batch.vocabulary.words[word].text in stopwords for word in batch.ids[end:second]]
        if not all(is_stop):
            # With no "and" or the like between them, a word that opens its clause is said of the next one.
            opens = clauses[first - 1] != clauses[first]
            found.append(end + (is_stop.index(True) if any(is_stop) else opens))
    return found


def _rivals(feed: Feed) -> dict[int, list[Target]]:
    """For each post that counts for several entities, all of those."""
    if len(feed.entities.names) < 2:
        return {}
    of_text: dict[str, dict[Target, None]] = {}
    for text, target in zip(feed.texts, feed.entities.targets(), strict=True):
        of_text.setdefault(text, {})[target] = None
    return {post: list(of_text[text]) for post, text in enumerate(feed.texts) if len(of_text[text]) > 1}


def _subjects(find: MentionFinder, clauses: list[str], entities: list[Target]) -> list[set[Target]]:
    """The entities that each clause is about: those that it names, or else those of the clause before."""
    named = [{entities[each.target] for each in find(clause, entities)} for clause in clauses]
    # A reply doesn't name whom it is said to.
    first = set(entities).difference(*named) or next(filter(None, named))
    return list(accumulate(named, lambda before, own: own or before, initial=first))[1:]


def voices(reading: Reading, post: Ints, theme: Ints, classes: Ints) -> Bools:
    """Of the posts with one theme, entity and label, copies count once, and so does each author."""
    feed = reading.feed
    cell = (theme * len(feed.entities.names) + feed.entities.of_post[post]) * len(LABELS) + classes
    kept = np.argsort(feed.is_repost[post], kind="stable")
    for source in (_originals(reading), reading.voice):
        kept = kept[np.sort(np.unique(cell[kept] * len(feed) + source[post[kept]], return_index=True)[1])]
    return np.bincount(kept, minlength=len(post)) > 0


def _originals(reading: Reading) -> Ints:
    """The post that each one copies. As in `shares`, many people write "very slow" for themselves."""
    feed, first = reading.feed, reading.first_copy
    is_short, copied = np.zeros(len(feed), bool), np.unique(first[~reading.is_first])
    if len(copied):
        words = text_families(string_array([feed.plain_texts[post] for post in copied.tolist()]))[1]
        is_short[copied] = words < FEWEST_WORDS_IN_A_COPY
    return np.where(is_short[first] & ~feed.is_repost, np.arange(len(feed)), first)
