import json
import random
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tweetsent_core import Plugin, UsageError
from tweetsent_core.intervals import Estimate, wilson
from tweetsent_core.io.reader import Reader, Record
from tweetsent_core.llm.labeller import Labeller
from tweetsent_core.model.choosing import Chooser
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.features import Factored, Feature
from tweetsent_core.model.seeding import Expander, Seeder
from tweetsent_core.model.targets import RewritingTargeter
from tweetsent_core.packs.borrowed import BorrowedLexicon
from tweetsent_core.registry import registry
from tweetsent_core.shares.estimator import Estimator
from tweetsent_core.testing import assert_pack_ok, assert_recipe_ok, assert_strategy_ok
from tweetsent_core.text.ranking import Ranker
from tweetsent_core.text.scoring import Scored, Scorer
from tweetsent_core.text.tokens import Kind, Normalizer, Token, Tokenizer
from tweetsent_core.topics.steps import Clusterer, Priority, ThemeFinder, Verdict, Weighting

NEEDS_THE_NETWORK = {("labeller", "openai"), ("classifier", "encoder"), ("seeder", "teacher")}
BUILT_IN = [
    (kind, name)
    for kind in sorted(set(registry().kinds()) - {"language", "recipe"})
    for name in registry().names(kind)
    if "(tweetsent_plugins)" in registry().entry(kind, name).source and (kind, name) not in NEEDS_THE_NETWORK
]
ROWS = [{"id": "1", "text": "first"}, {"id": "2", "text": "second"}]


def file_for(reader, folder):
    file = folder / f"posts.{reader}"
    lines = [["id", "text"], *(list(row.values()) for row in ROWS)]
    if reader == "parquet":
        pq.write_table(pa.Table.from_pylist(ROWS), file)
    elif reader == "whatsapp":
        file.write_text("13/06/2024, 07:50 - Ana: good\n13/06/2024, 07:51 - Bo: bad\n")
    elif reader == "xlsx":
        book = openpyxl.Workbook()
        for line in lines:
            book.active.append(line)
        book.save(file)
    elif reader.startswith("json"):
        file.write_text(json.dumps(ROWS) if reader == "json" else "\n".join(map(json.dumps, ROWS)))
    else:
        file.write_text("\n".join(map(("," if reader == "csv" else "\t").join, lines)))
    return file


@pytest.mark.parametrize(("kind", "name"), BUILT_IN)
def test_a_built_in_strategy_keeps_the_contract(kind, name, tmp_path):
    if "spacy" in name and not find_spec("spacy"):
        pytest.skip("needs the spacy extra")
    assert_strategy_ok(kind, name, file=file_for(name, tmp_path) if kind == "reader" else None)


@pytest.mark.parametrize(
    ("name", "lang", "post"),
    [("spelling", "en", "absolutley"), ("reduplication", "id", "bagus2"), ("accents", "es", "pesimo")],
)
def test_a_normalizer_keeps_it_on_words_that_it_changes(name, lang, post):
    assert_strategy_ok("normalizer", name, lang=lang, posts=[post])


@pytest.mark.parametrize("code", ["id", "en", "es", "xx"])
def test_a_built_in_pack_has_no_faults(code):
    assert_pack_ok(code)


def test_a_faulty_pack_fails_with_its_lines(tmp_path):
    (folder := tmp_path / "zz").mkdir()
    (folder / "pack.yaml").write_text("name: Test\n")
    (folder / "lexicon.tsv").write_text("good\t2\nbad\t-9\n")
    with pytest.raises(AssertionError, match=r"lexicon\.tsv:2: the score -9 is not between -4 and 4"):
        assert_pack_ok(folder)


@dataclass
class Length(Feature):
    """A sound feature, which the ones below each break in one way."""

    def fit(self, batch):
        self.longest_ = max(map(len, batch.texts))
        return self

    def names(self):
        return ["length"]

    def transform(self, batch):
        return np.array([[len(text) / self.longest_] for text in batch.texts])


def broken(base, **methods):
    return dataclass(type("Broken", (base,), {"__doc__": "Broken.", **methods}))


def length_with(**methods):
    return broken(Length, **methods)


def remembering(name, value):
    def fit(self, batch):
        setattr(self, name, value(self, batch))
        return self

    return {"fit": fit, "longest_": property(lambda self: getattr(self, name))}


class NotADataclass(Length):
    """Broken."""

    scale: float = 1.0


@dataclass
class Busy(Length):
    """Broken."""

    scale: float = 1.0

    def __post_init__(self):
        self.scale = float(self.scale)


@dataclass
class TupleParameter(Length):
    """Broken."""

    words: tuple[str, ...] = ("a",)


@dataclass
class Drifting(Length):
    """Broken."""

    rounds: int = 1

    def fit(self, batch):
        self.rounds += 1
        return super().fit(batch)


def dropping_repeats(self, language):
    seen = set()
    return lambda token: [] if token.text in seen else seen.add(token.text)


def after_a_rare_word(self, language):
    def rewrite(token):
        before, self.before = vars(self).get("before"), token.text
        return token.becomes("x") if before == "never used" else None

    return rewrite


def expander_with(function):
    """Its labels are what `function` adds up to, as shares."""

    def fit(self, pool):
        (self.totals_,) = pool.sum(function)
        return Expander.fit(self, pool)

    def label(self, shard):
        return np.where(shard.trusted[:, None], shard.seeds, self.totals_ / self.totals_.sum())

    return broken(Expander, fit=fit, label=label)


def lexicon_of(scores, package="numpy"):
    return broken(BorrowedLexicon, package=package, scores=lambda self: scores)


def counting_audits(self, evidence):
    counts = evidence.by_group(evidence.labels)
    with np.errstate(invalid="ignore"):
        return wilson(counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=1, keepdims=True))


def by_distance(self, vectors):
    return np.arange(vectors.shape[0]) * (self.threshold < 0.5)


BROKEN = [
    (broken(Labeller, label=lambda self, posts, codebook: ["good"] * len(posts)), "codebook's classes"),
    (broken(Chooser, choose=lambda self, posts, shares, count, seed: [0] * count), "different posts"),
    (broken(Normalizer, prepare=dropping_repeats), "keep no state.* changed"),
    (broken(Normalizer, prepare=after_a_rare_word), "keep no state.* A variable changed"),
    (broken(Normalizer, prepare=lambda self, _: lambda token: token.text), "None or a list of tokens"),
    (broken(Ranker, scores=lambda self, w, c: {k: float(k[0] != w[0]) for k in c}), "higher score is better"),
    (broken(Scorer, score=lambda self, b: Scored(b, b.ends, np.full(len(b), np.nan))), "NaN"),
    (expander_with(lambda shard: (np.array([1, 1, len(shard.seeds)]),)), "totals, not means"),
    (expander_with(lambda shard: shard.seeds.sum(axis=0)), "must return a tuple"),
    (broken(Expander, fit=lambda self, pool: self), "objective_ and stopped_"),
    (broken(Seeder, sentiment_only=False, vote=lambda self, p: np.zeros((len(p), 3))), "any classes"),
    (broken(RewritingTargeter, rewritten=lambda self, m, p: [x.text for x in p[1:]]), "a row for each post"),
    (lexicon_of({"Good": 2}), "lower case"),
    (lexicon_of({"good": 5}), "from -4 to 4"),
    (lexicon_of({"good": 2}, "no such package"), "must name the installed package"),
    (broken(Weighting, weights=lambda self, c: np.log(c.observed / c.expected)), "at least 0"),
    (broken(Clusterer, cluster=lambda self, vectors: np.full(vectors.shape[0], -1)), "from 0 up"),
    (broken(Clusterer, cluster=by_distance), "tighter topics"),
    (broken(ThemeFinder, themes=lambda self, keywords: []), "a column for each keyword"),
    (broken(ThemeFinder, themes=lambda self, k: np.eye(len(k.words))), "weighs zero"),
    (broken(Priority, judge=lambda self, t: Verdict(True, t.posts / t.negative)), "any topic"),
    (broken(Priority, judge=lambda self, t: Verdict(True, 1, "Angry")), "list of sentences"),
    (broken(Estimator, estimate=counting_audits), "no audited post"),
    (broken(Estimator, estimate=lambda self, e: Estimate(*[100 * e.probability_sums] * 3)), "in fractions"),
    (length_with(__doc__=None), "needs a docstring"),
    (NotADataclass, "Mark it with @dataclass, or recipes can't set scale"),
    (Busy, "must only store"),
    (TupleParameter, "written to a recipe"),
    (Drifting, "must not change its parameters"),
    (length_with(fit=lambda self, batch: None), "must return self"),
    (length_with(names=lambda self: ["a", "b"]), r"\(127, 2\), not \(127, 1\)"),
    (length_with(transform=lambda self, b: np.full((len(b), 1), np.nan)), "NaN"),
    (length_with(weigher=lambda self, w: lambda b: np.zeros((len(b), 3))), "weigher"),
    (length_with(factored=lambda self, b: Factored(np.zeros((len(b), 2)), np.ones((2, 1)))), "factored"),
    (length_with(transform=lambda self, b: np.ones((len(b), 1)) / len(b)), "other posts in its batch"),
    (length_with(transform=lambda self, b: b.sum(b.ids)[:, None]), "other posts in its batch"),
    (length_with(**remembering("n_", lambda self, b: 1 + 9 * random.random())), "same answers every time"),
    (length_with(**remembering("n_", lambda self, b: vars(self).get("n_", 0) + len(b))), "forget the first"),
    (length_with(**remembering("size", lambda self, b: len(b))), "attributes that end in _"),
    (broken(Seeder, vote=lambda self, posts: np.ones((len(posts), 3))), "add up to 1"),
    (broken(Expander, label=lambda self, shard: np.zeros(shard.seeds.shape)), "keep trusted seeds"),
    (broken(Ranker, scores=lambda self, word, candidates: {}), "every candidate"),
    (broken(Tokenizer, prepare=lambda self, _: lambda c: [(0, len(c) + 1, Kind.WORD)]), "must be in it"),
    (broken(Normalizer, prepare=lambda self, _: lambda token: [Token("a b")]), "one word"),
    (
        broken(Classifier, learn=lambda *_: None, probabilities=lambda self, x: np.ones((x.shape[0], 2))),
        "a row for each post",
    ),
]


@pytest.fixture
def check(monkeypatch):
    def run(cls, **options):
        monkeypatch.setattr(registry(), "_entries", dict(registry()._entries))
        # Pickle finds a class by its module and name.
        monkeypatch.setitem(globals(), cls.__name__, cls)
        cls.__module__ = __name__
        registry().add([Plugin(cls.kind, "on-trial", cls)], "this test")
        assert_strategy_ok(cls.kind, "on-trial", **options)

    return run


def test_an_outsiders_sound_strategy_passes(check):
    check(Length)


@pytest.mark.parametrize(("cls", "message"), BROKEN)
def test_each_breach_is_named(check, cls, message):
    with pytest.raises(AssertionError, match=message):
        check(cls)


def test_state_that_a_model_file_cannot_hold_is_named(check):
    def fit(self, batch):
        self.longest_, self.generator_ = 1, random.Random(0)
        return self

    with pytest.raises(AssertionError, match="saved in a model file"):
        check(length_with(fit=fit))


def test_an_expander_may_make_its_feature_afresh_each_time(check):
    sound = expander_with(lambda shard: ((shard.counts.T @ shard.seeds).sum(axis=0),))
    check(broken(sound, counted=lambda self: registry().create(Feature, "words")))


def test_every_kind_has_a_breach_here_and_an_example_in_the_manual():
    docs = Path(__file__).parents[1] / "docs"
    manual = (docs / "plugin-kinds.md").read_text(encoding="utf-8")
    for kind in set(registry().kinds()) - {"language", "recipe"}:
        assert kind in {"reader", *(cls.kind for cls, _ in BROKEN)}
        assert f"(examples/tweetsent-examples/src/tweetsent_examples/{kind}.py)" in manual


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{description: A, classify: maxent}", "at least one feature"),
        ("{description: A, monitor: {weigting: llr}}", "unknown key"),
        ("{score: rules}", "needs a description"),
    ],
)
def test_a_faulty_recipe_fails(text, message, monkeypatch, tmp_path):
    (tmp_path / "r.yaml").write_text(text)
    monkeypatch.setattr(registry(), "_entries", dict(registry()._entries))
    registry().add([Plugin("recipe", "on-trial", tmp_path / "r.yaml")], "this test")
    with pytest.raises(AssertionError, match=message):
        assert_recipe_ok("on-trial")


def test_a_reader_must_read_twice(check, tmp_path):
    records = iter([Record(1, {"text": "only once"})])
    with pytest.raises(AssertionError, match="more than once"):
        check(broken(Reader, records=lambda self, source: records), file=file_for("csv", tmp_path))


def test_a_reader_is_not_passed_without_a_file():
    with pytest.raises(UsageError, match="Pass file="):
        assert_strategy_ok("reader", "csv")


def test_parameters_are_checked_as_a_recipe_checks_them():
    with pytest.raises(UsageError, match="Did you mean 'threshold'"):
        assert_strategy_ok("seeder", "rules", {"treshold": 1})


def test_a_classifier_that_assumes_three_classes_must_say_so(monkeypatch):
    from tweetsent_plugins.classifiers.combined import TwoStep

    monkeypatch.setattr(TwoStep, "sentiment_only", False)
    with pytest.raises(AssertionError, match="any classes, or set sentiment_only"):
        assert_strategy_ok("classifier", "two_step")
