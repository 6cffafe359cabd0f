"""What a bootstrap run found, and its report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle

import numpy as np

from tweetsent_core.annotation.journal import Entry
from tweetsent_core.arrays import Bools, Floats, Ints, draw
from tweetsent_core.intervals import wilson
from tweetsent_core.labels import LABELS, NEGATIVE, POSITIVE, Codebook
from tweetsent_core.learning.pipeline import Labelling
from tweetsent_core.model.metrics import Interval
from tweetsent_core.model.model import Model
from tweetsent_core.model.seeding import Seeder, Trust
from tweetsent_core.packs.lexicon import UNLISTED
from tweetsent_core.progress import log
from tweetsent_core.recipe import as_yaml
from tweetsent_core.report import Point, lines, number_axis, render
from tweetsent_core.strategy import without_folders
from tweetsent_core.text.batch import without_private
from tweetsent_core.text.negation import negated
from tweetsent_core.text.privacy import masked
from tweetsent_core.text.tokens import Kind

FEWEST_POSTS = 30
CLEAR_TOTAL = 1
# The page's colours, for classes of the user's own.
TONES = ("accent", "gold", "purple", "positive", "negative", "neutral")
SAMPLES_PER_CLASS = 6
WORDS_PER_SIDE = 30
FEWEST_USES = 3
LONGEST_SHOWN = 400


def collapse_warning(rule_totals: Floats, classes: Ints) -> str:
    """A warning if expansion gave most of the clearly negative or positive posts the opposite label."""
    is_polar = np.isin(classes, (NEGATIVE, POSITIVE))
    for side, other, sign in ((NEGATIVE, POSITIVE, -1), (POSITIVE, NEGATIVE, 1)):
        crossed = classes[is_polar & (sign * rule_totals >= CLEAR_TOTAL)] == other
        if len(crossed) >= FEWEST_POSTS and crossed.mean() > 0.5:
            return (
                f"Expansion has collapsed: it labelled {crossed.mean():.0%} of {len(crossed):,} posts with "
                f"clearly {LABELS[side]} words as {LABELS[other]}. Its classes probably follow topics, not "
                "sentiment, so don't rely on this model. Check the seeds. With `em`, use fewer rounds, "
                "or --recipe lexicon-em."
            )
    return ""


@dataclass
class SeederMetrics:
    name: str
    votes: dict[str, int]
    coverage: float
    overlap: float
    """The share of the pool on which another seeder voted too."""
    conflict: float | None
    """The share of the pool on which another seeder voted differently. None if one learned from another."""
    columns: Sequence[str] = ()
    trust: Trust | None = None
    """What `combine` learned of it."""

    @property
    def title(self) -> str:
        return f"{self.name} ({', '.join(self.columns)})" if self.columns else self.name


@dataclass
class SamplePost:
    text: str
    confidence: float
    origin: str


@dataclass
class Summary:
    lang: str
    recipe: str
    posts: int
    empty: int
    repeats: int
    seeders: list[SeederMetrics]
    seeded: int
    kept: int
    """How many posts the corpus has."""
    labelled: int
    """How many of them a person labelled."""
    seeds: dict[str, int]
    corpus: dict[str, int]
    objective: list[float]
    objective_name: str
    stopped: str
    collapse: str
    """A warning if expansion lost track of sentiment, or else empty."""
    comparison: str
    """How a large model and the local one did on the user's labels, or else empty."""
    codebook: Codebook | None
    learned_words: dict[str, list[tuple[str, int]]] = field(repr=False)
    """For each side, words that the lexicon lacks, with the number of posts that use them."""
    samples: dict[str, list[SamplePost]] = field(repr=False)


def summarise(labelling: Labelling) -> Summary:
    ballots, label_set = labelling.seeded.ballots, labelling.recipe.label_set
    voted = ballots >= 0
    overlap = voted & (voted.sum(axis=1, keepdims=True) > 1)
    conflict = voted & (voted & (ballots != ballots.max(axis=1, keepdims=True))).any(axis=1, keepdims=True)
    rates = np.mean([voted, overlap, conflict], axis=1).T.tolist()
    is_taught = (labelling.pool.is_labelled.any() or labelling.seeded.replied.said) and any(
        each.wants_model or type(each).refit is not Seeder.refit
        for each in (labelling.recipe.seed.members() if labelling.recipe.seed else ())
    )
    seeders = [
        SeederMetrics(name, label_set.counted(ballot), own[0], own[1], None if is_taught else own[2])
        for name, ballot, own in zip(labelling.seeded.voters, ballots.T, rates, strict=True)
    ]
    trust = list(labelling.seeded.trust)
    for metrics, seeder in zip(seeders[::-1], labelling.seeded.seeders[::-1], strict=True):
        metrics.columns, metrics.trust = seeder.columns(), trust.pop() if trust else None
    classes = labelling.classes
    return Summary(
        lang=labelling.recipe.lang,
        recipe=as_yaml(without_folders(labelling.recipe.resolved())),
        posts=len(classes),
        empty=int(labelling.pool.empty.sum()),
        repeats=int((~labelling.pool.distinct & ~labelling.pool.empty).sum()),
        seeders=seeders,
        seeded=int((labelling.seeded.classes >= 0).sum()),
        kept=int((classes >= 0).sum()),
        labelled=int(labelling.pool.is_labelled.sum()),
        comparison=labelling.seeded.replied.comparison,
        codebook=labelling.recipe.codebook,
        seeds=label_set.counted(labelling.seeded.classes),
        corpus=label_set.counted(classes),
        objective=labelling.expander.objective_,
        objective_name=labelling.expander.objective_name,
        stopped=labelling.expander.stopped_,
        collapse=_collapse(labelling),
        learned_words=_learned_words(labelling, classes[labelling.sample_rows]),
        samples=_samples(labelling, classes[labelling.sample_rows]),
    )


def is_right(model: Model, labelled: Sequence[Entry]) -> Bools:
    answers = model.predict([entry.text for entry in labelled]).labels if labelled else []
    return np.array([entry.label == answer for entry, answer in zip(labelled, answers, strict=True)], bool)


def accuracy_of(right: Bools) -> Interval:
    return Interval(*map(float, wilson(np.array(right.mean()), np.array(len(right)))))


def render_report(summary: Summary, right: Bools, to_audit: int, to_teach: int, can_retrain: bool) -> str:
    """`right` says whether the model agrees with each held-out label. The counts are of posts that wait."""
    rounds = {float(n): Point(value, value, value) for n, value in enumerate(summary.objective, 1)}
    curve = rounds and lines(number_axis([*rounds], "round", 1), summary.objective_name, {"": rounds})
    is_sentiment = tuple(summary.corpus) == LABELS
    tones = dict(zip(summary.corpus, cycle(LABELS if is_sentiment else TONES)))
    shown = {"run": summary, "curve": curve, "tones": tones, "is_sentiment": is_sentiment}
    measured = {"tested": len(right), "accuracy": accuracy_of(right) if len(right) else None}
    next_step = {"to_audit": to_audit, "to_teach": to_teach, "can_retrain": can_retrain}
    return render("learning", "bootstrap.html.jinja", **shown, **measured, **next_step)


def _collapse(labelling: Labelling) -> str:
    rows = labelling.sample_rows
    expanded = np.where(labelling.seeded.classes[rows] < 0, labelling.classes[rows], -1)
    if not labelling.recipe.label_set.is_sentiment or (expanded < 0).all():
        return ""
    if warning := collapse_warning(labelling.sample.scored.totals, expanded):
        log.warning(warning)
    return warning


def _learned_words(labelling: Labelling, classes: Ints) -> dict[str, list[tuple[str, int]]]:
    """Words that a class uses more than chance would have it. For sentiment, only unlisted ones."""
    batch, labels = without_private(labelling.sample), labelling.recipe.label_set
    size, width = len(batch.vocabulary.words), len(labels)
    is_new_word = ((batch.entries == UNLISTED) | (not labels.is_sentiment)) & (batch.kinds == Kind.WORD)
    usable = is_new_word & ~negated(batch, 3) & (classes[batch.post] >= 0)
    posts, ids = np.divmod(np.unique(batch.post[usable] * size + batch.ids[usable]), size)
    counts = np.column_stack([np.bincount(ids[has[posts]], minlength=size) for has in labels.has(classes).T])
    uses, stopwords = counts.sum(axis=1), batch.language.tables.stopwords
    found: dict[str, list[tuple[str, int]]] = {}
    for side in (NEGATIVE, POSITIVE) if labels.is_sentiment else range(width):
        usual = counts[:, side].sum() / max(counts.sum(), 1)
        is_typical = (uses >= FEWEST_USES) & (counts.argmax(axis=1) == side)
        excess = (counts[:, side] - usual * uses) / (uses + 20) * is_typical
        best = np.argsort(-excess, kind="stable")[:500]
        ranked = [(batch.vocabulary.words[i].text, int(uses[i])) for i in best if excess[i] > 0]
        found[labels[side]] = [pair for pair in ranked if pair[0] not in stopwords][:WORDS_PER_SIDE]
    return found


def _samples(labelling: Labelling, classes: Ints) -> dict[str, list[SamplePost]]:
    samples: dict[str, list[SamplePost]] = {}
    names = labelling.recipe.label_set
    for name, has in zip(names, names.has(classes).T, strict=True):
        posts = has.nonzero()[0]
        posts = posts[draw(len(posts), SAMPLES_PER_CLASS, labelling.recipe.random_seed)]
        rows = labelling.sample_rows[posts]
        texts = [masked(labelling.sample.texts[post])[:LONGEST_SHOWN] for post in posts]
        confidences = labelling.confidences(rows).tolist()
        samples[name] = list(map(SamplePost, texts, confidences, labelling.origins(rows)))
    return samples
