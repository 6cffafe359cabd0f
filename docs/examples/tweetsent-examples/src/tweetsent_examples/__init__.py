"""Offers one plugin of each kind. Each module is named after its kind."""

from collections.abc import Iterator
from pathlib import Path

from tweetsent.plugin import Plugin, hookimpl

STRATEGIES = [
    ("reader", "paragraphs", "Paragraphs"),
    ("tokenizer", "letter_runs", "LetterRuns"),
    ("normalizer", "leet", "Leet"),
    ("lexicon", "vader_strong", "StrongWords"),
    ("ranker", "same_start", "SameStart"),
    ("scorer", "signs", "Signs"),
    ("seeder", "class_hashtags", "ClassHashtags"),
    ("expander", "nearest_mean", "NearestMean"),
    ("chooser", "longest", "Longest"),
    ("feature", "length", "Length"),
    ("classifier", "forest", "Forest"),
    ("labeller", "named_class", "NamedClass"),
    ("targeter", "window", "Window"),
    ("weighting", "overuse", "Overuse"),
    ("clusterer", "chains", "Chains"),
    ("themes", "top_words", "TopWords"),
    ("priority", "headcount", "Headcount"),
    ("estimator", "plain_count", "PlainCount"),
]


@hookimpl
def tweetsent_plugins() -> Iterator[Plugin]:
    for kind, name, cls in STRATEGIES:
        yield Plugin(kind, name, f"{__name__}.{kind}:{cls}")
    yield Plugin("recipe", "from-hashtags", Path(__file__).with_name("recipe.yaml"))
