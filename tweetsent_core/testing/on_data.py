"""The contract of the kinds that are given a file, numbers or nothing, in place of posts."""

from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import numpy as np

from tweetsent_core.arrays import Matrix, softmax, unit_rows
from tweetsent_core.errors import UsageError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.reader import Block, Reader
from tweetsent_core.io.source import Source
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.llm.asking import MALFORMED, SENTIMENT, checked
from tweetsent_core.llm.labeller import Labeller
from tweetsent_core.model.choosing import Chooser
from tweetsent_core.packs.borrowed import BorrowedLexicon
from tweetsent_core.packs.folder import installed_spellings
from tweetsent_core.params import describe
from tweetsent_core.shares.estimator import Estimator, Evidence
from tweetsent_core.strategy import Strategy
from tweetsent_core.testing.contract import REPEATABLE, Examples, require, same
from tweetsent_core.topics import steps

POSTS, KEYWORDS, SUBJECTS = 60, 18, 3


def check(strategy: Strategy) -> None:
    described, answer = describe(strategy), ANSWERS[strategy.kind]
    expected = answer(strategy)
    require(describe(strategy) == described, "Using it must not change its parameters.")
    require(same(answer(strategy), expected), REPEATABLE)


def check_reader(reader: Reader, file: str | Path | None) -> None:
    if file is None:
        raise UsageError("A reader is checked on a file in its format. Pass file=, with two rows or more.")
    file = Path(file)
    is_dotted = all(ending.startswith(".") and ending == ending.lower() for ending in reader.extensions)
    require(is_dotted, "Its extensions must be a tuple of lower-case endings, such as ('.csv',).")
    if not file.is_file():
        raise UsageError(f"There is no file {file} to check the reader on.")
    source = Source(str(file), file, ReadOptions(), installed_spellings())
    schema = reader.schema(source)

    def read(size: int) -> list[tuple[int, Any]]:
        blocks = [block for block in reader.blocks(source, schema, size) if isinstance(block, Block)]
        for lines, table in blocks:
            require(table.schema.names == schema.names, "Every block must have the schema's columns.")
            require(
                len(lines) == table.num_rows <= size, "A block has at most `size` rows, each with a line."
            )
        return [pair for lines, table in blocks for pair in zip(lines, table.to_pylist(), strict=True)]

    rows = read(1000)
    require(rows, f"It read no row from {file}. It must be able to read a file more than once.")
    require(read(1) == rows, "It must read the same rows every time, whatever the size of a block.")
    require(min(line for line, _ in rows) >= 1, "Lines are counted from 1.")


def _scores(lexicon: BorrowedLexicon) -> Any:
    try:
        version(lexicon.package)
    except (AttributeError, PackageNotFoundError):
        raise AssertionError("Its `package` must name the installed package that holds the words.") from None
    scores = lexicon.scores()
    require(scores, "scores must return some terms.")
    for term, score in scores.items():
        require(term == term.strip().lower(), f"A term must be in lower case, not {term!r}.")
        is_score = isinstance(score, int | float) and -4 <= score <= 4
        require(is_score, f"A score must be a number from -4 to 4. {term!r} has {score!r}.")
    return scores


def _present(posts: int = POSTS) -> Matrix:
    """Each post has some of one subject's keywords. All have the first keyword, and one has the last."""
    from scipy import sparse

    own = np.arange(posts)[:, None] % SUBJECTS == np.arange(KEYWORDS) % SUBJECTS
    present = own & (np.random.default_rng(0).random(own.shape) < 0.7)
    present[:, 0], present[:, -1] = True, np.arange(posts) == 0
    return sparse.csr_array(present[:, present.any(axis=0)].astype(np.float32))


def _weights(weighting: steps.Weighting) -> Any:
    for present in (_present(1), _present()):
        observed = np.asarray(present.sum(axis=0), float)
        expected = observed * np.linspace(0.01, 3, len(observed))
        weights = np.asarray(weighting.weights(steps.KeywordCounts(observed, expected, present)), float)
        require(weights.shape == observed.shape, "weights must return one number for each keyword.")
        require(
            np.isfinite(weights).all() and (weights >= 0).all(),
            "A weight must be finite and at least 0, even for a keyword that is rarer than expected.",
        )
    return weights


def _clusters(clusterer: steps.Clusterer) -> Any:
    def clusters(threshold: float, posts: int = POSTS) -> Any:
        tuned = clusterer.unfitted().set_params(threshold=threshold)
        found = np.asarray(tuned.cluster(unit_rows(_present(posts))))
        is_numbered = found.shape == (posts,) and found.dtype.kind in "iu" and (found >= 0).all()
        require(is_numbered, "cluster must give each row a whole number from 0 up; a lone post gets its own.")
        return found

    clusters(clusterer.threshold, 1)
    loose, tight = (len(set(clusters(threshold))) for threshold in (0.05, 0.95))
    require(loose <= tight, "A higher threshold must give tighter topics: it is a likeness, not a distance.")
    return clusters(clusterer.threshold)


def _themes(finder: steps.ThemeFinder) -> Any:
    """First with nothing to find: one post, whose keywords all weigh zero."""
    for present, weight in ((_present(1), 0.0), (_present(), 2.0)):
        weights = weight * (np.arange(present.shape[1]) > 0)
        words = [f"word{number}" for number in range(len(weights))]
        found = np.asarray(finder.themes(steps.ThemeKeywords(words, weights, present)), float)
        is_shaped = found.shape[1:] == weights.shape
        require(is_shaped, "themes must return a column for each keyword, even with no theme to be a row.")
        require(np.isfinite(found).all() and (found >= 0).all(), "A strength must be finite and at least 0.")
        require(not found[:, weights == 0].any(), "A keyword that weighs zero must be in no theme.")
    return found


def _verdicts(priority: steps.Priority) -> Any:
    def facts(posts: int, negative: int, reposts: int = 0, burst: steps.Burst | None = None) -> Any:
        return steps.TopicFacts(
            posts=posts, negative=negative, positive=posts - negative, voices=posts, complaints=negative,
            strength=0.9 * bool(negative), reposts=reposts, negative_reposts=reposts, burst=burst,
            entity_posts=500,
        )  # fmt: skip

    verdicts, burst = [], steps.Burst("today", 70, 6.0)
    for topic in (facts(1, 0), facts(1, 1), facts(40, 0), facts(90, 80, 900, burst)):
        try:
            verdicts.append(verdict := priority.judge(topic))
        except (ArithmeticError, AttributeError, ValueError) as error:
            raise AssertionError(f"It must judge any topic, but gave {error!r} for {topic}.") from error
        is_finite = isinstance(verdict, steps.Verdict) and np.isfinite(verdict.score)
        require(is_finite, "It must give a finite Verdict.")
        require(not isinstance(verdict.reasons, str), "A verdict's reasons are a list of sentences.")
    return verdicts


def _estimates(estimator: Estimator) -> Any:
    """The groups have many audited posts, one, and none."""
    random, posts, groups = np.random.default_rng(0), np.array([900, 40, 7]), np.append(np.zeros(60, int), 1)
    for width in (2, 4, 3):
        said = softmax(random.normal(size=(len(groups), width)) * 2)
        labels = np.eye(width)[(said + random.random(said.shape) / 2).argmax(axis=1)]
        evidence = Evidence(posts, posts[:, None] * said.mean(axis=0), groups, said, labels)
        share, low, high = found = [np.asarray(part, float) for part in estimator.estimate(evidence)]
        is_shaped = all(part.shape == (len(posts), width) for part in found)
        require(is_shaped, "An estimate must have a row for each group and a column for each label.")
        require(np.isfinite(found).all(), "It must not give NaN, even for a group with no audited post.")
        in_order = (np.diff([0 * low, low, share, high, 0 * high + 1], axis=0) > -1e-9).all()
        require(in_order, "An estimate is in fractions: 0 ≤ low ≤ share ≤ high ≤ 1.")
        require(np.allclose(share.sum(axis=1), 1, atol=1e-4), "A group's shares must add up to 1.")
    return np.array(found)


def _choices(chooser: Chooser) -> Any:
    examples = Examples(ANY_LANGUAGE)
    rows, count = examples.everything, len(examples.everything) // 2
    probabilities = softmax(np.random.default_rng(0).normal(size=(len(rows), SUBJECTS)))
    chosen = np.asarray(chooser.choose(examples.batch(rows), probabilities, count, 0))
    is_whole = len(chosen) == len(set(chosen.tolist()) & set(rows)) == count
    require(is_whole, "choose must give the rows of `count` different posts.")
    return chosen


def _labels(labeller: Labeller) -> Any:
    posts = ["I love it", "a negative remark", "the bus"]
    replies = [checked(each, SENTIMENT) for each in labeller.label(posts, SENTIMENT)]
    require(len(replies) == len(posts), "label must give an answer, or None, for each post.")
    require(
        all(each.failure != MALFORMED for each in replies if not each.answer),
        "Give only the codebook's classes.",
    )
    return [each.answer for each in replies]


# For each kind, a function that checks a strategy's answers on invented data, and returns them.
ANSWERS: dict[str, Callable[[Any], Any]] = {
    "lexicon": _scores,
    "weighting": _weights,
    "clusterer": _clusters,
    "themes": _themes,
    "priority": _verdicts,
    "estimator": _estimates,
    "chooser": _choices,
    "labeller": _labels,
}
