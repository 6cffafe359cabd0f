import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tweetsent_core import InputError, UsageError
from tweetsent_plugins.features.counts import Emoticons, Punctuation, Vader
from tweetsent_plugins.features.ngrams import CharNgrams, WordNgrams
from tweetsent_plugins.features.word_clusters import WordClusters

PLAIN = ["the red bus came late", "the blue bus left", "the tram came", "red red tram", "the end"]
PATTERNS = [f"we {verb} on {day} again" for verb in ("ride", "walk") for day in ("monday", "friday")] * 5


@pytest.fixture
def read(analyzer_of):
    return lambda *texts, lang="en": analyzer_of(lang, "ntnu2016")(texts)


@pytest.mark.parametrize("use_idf", [True, False])
@pytest.mark.parametrize(
    ("feature", "options"),
    [(WordNgrams, {"ngram_range": (1, 5)}), (CharNgrams, {"ngram_range": (3, 6), "analyzer": "char"})],
)
def test_ngrams_match_scikit_learn(read, feature, options, use_idf):
    ours = feature(use_idf=use_idf).fit(read(*PLAIN))
    theirs = TfidfVectorizer(max_df=0.5, use_idf=use_idf, **options).fit(PLAIN)
    columns = [theirs.vocabulary_[name.replace("␣", " ")] for name in ours.names()]
    assert len(columns) == len(theirs.vocabulary_)
    new = [*PLAIN, "red bus and an unseen word", ""]
    expected = theirs.transform(new).toarray()[:, columns]
    assert ours.transform(read(*new)).toarray() == pytest.approx(expected, abs=1e-6)


def test_word_ngrams_mark_negation_and_drop_rare_terms(read):
    feature = WordNgrams(longest=2, min_count=2, max_df=1.0).fit(read("Not good", "not GOOD", "good"))
    assert feature.names() == ["good_NEG", "not", "not good_NEG"]


def test_an_empty_range_is_refused(read):
    with pytest.raises(UsageError, match="shortest"):
        CharNgrams(shortest=7).fit(read("some text"))


def test_punctuation_counts(read):
    row = Punctuation().transform(read("Sooo goood!!! why?? what?! well... 1000 http://a.co/www?x"))[0]
    assert dict(zip(Punctuation().names(), np.expm1(row).round(), strict=True)) == {
        "!": 4, "?": 3, "repeated !": 1, "repeated ?": 1, "! with ?": 1, "repeated .": 1, "elongated word": 2,
    }  # fmt: skip


def test_emoticon_counts(read):
    batch = read("great :) :D 😍 :(", "awful")
    assert np.expm1(Emoticons().transform(batch)).round().tolist() == [[3, 1], [0, 0]]
    assert not Emoticons(filters=["no_emoticons"]).transform(batch).any()


@pytest.mark.parametrize("text", ["This is GREAT, really!!", "not good :("])
def test_vader_gives_vaders_own_figures(read, text):
    negative, neutral, positive, below, above = Vader().transform(read(text))[0]
    found = {"neg": negative, "neu": neutral, "pos": positive, "compound": above - below}
    assert found == SentimentIntensityAnalyzer().polarity_scores(text)
    assert min(below, above) == 0


def test_vader_warns_about_another_language(read, caplog):
    Vader().fit(read("muy bueno", lang="es"))
    assert "features.vader=false" in caplog.text


def test_words_with_the_same_neighbours_share_an_induced_cluster(read):
    clusters = list(WordClusters().fit(read(*PATTERNS)).clusters_.values())
    assert sorted(clusters) == [["again"], ["friday", "monday"], ["on"], ["ride", "walk"], ["we"]]


def test_clusters_come_from_the_pool_when_there_is_one(read, tmp_path):
    (tmp_path / "pool.csv").write_text("\n".join(["text", *PATTERNS]))
    feature = WordClusters(pool_files=[str(tmp_path / "pool.csv")], min_count=2).fit(read("other other"))
    assert ["friday", "monday"] in feature.clusters_.values()
    assert not feature.transform(read("other")).nnz


def test_a_file_of_brown_clusters(read, tmp_path):
    (tmp_path / "paths").write_text("0110\ttram\t40\n0110\tbus\t900\n10\tlate\t7\n")
    feature = WordClusters(file=str(tmp_path / "paths")).fit(read("x"))
    assert feature.names() == ["0110 (bus, tram)", "10 (late)"]
    assert np.expm1(feature.transform(read("Bus or tram")).toarray()).round().tolist() == [[2, 0]]


def test_bad_cluster_files(read, tmp_path):
    (tmp_path / "paths").write_text("0110\ttram\t40\nbus\t0110\n")
    with pytest.raises(InputError, match="paths:2: expected a path"):
        WordClusters(file=str(tmp_path / "paths")).fit(read("x"))
    with pytest.raises(InputError, match="There is no file"):
        WordClusters(file=str(tmp_path / "none")).fit(read("x"))
    with pytest.raises(UsageError, match="not both"):
        WordClusters(file="a", pool_files=["b"]).fit(read("x"))
