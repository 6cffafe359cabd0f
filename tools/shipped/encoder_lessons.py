"""Which posts the encoder learns from, and in which round."""

import random
from itertools import cycle, islice

from tokenizers import Tokenizer

from tools.shipped.encoder_training import Lesson
from tools.shipped.sources import Example, Sources, fast_recipe
from tweetsent_core.labels import LABELS
from tweetsent_core.model.targets import naming_posts
from tweetsent_core.text.mentions import Target
from tweetsent_plugins.classifiers.sentences import sentences

# Longer posts cost more than they teach.
MOST_PIECES = 56
# How many posts of each source each round takes; a source that runs out starts again. The `unsure` labels
# were made where a half-trained encoder was least sure.
MIX = {
    "labels/en": (9_000, 4_000, 8_000),
    "labels/es": (13_000, 6_000, 11_000),
    "labels/id": (11_000, 5_000, 11_000),
    "labels/es-without-emoji": (0, 0, 3_000),
    "labels/id-without-emoji": (0, 0, 3_000),
    "labels/en-unsure": (0, 0, 3_800),
    "labels/es-unsure": (0, 0, 2_900),
    "labels/id-unsure": (0, 0, 3_700),
    "labels/en-written": (0, 1_700, 2_500),
    "labels/es-written": (0, 1_300, 2_000),
    "labels/id-written": (0, 1_300, 2_000),
    "labels/xx-written": (0, 0, 4_500),
    "labels/es-targets": (0, 900, 2_100),
    "labels/id-targets": (0, 1_000, 2_300),
    "en/semeval-all-train": (7_500, 3_000, 9_000),
    "en/dynasent1-train": (2_500, 1_000, 3_500),
    "en/goemotions-train": (1_500, 0, 1_000),
    "id/smsa-train": (1_000, 500, 1_200),
    "targets/en-semeval-train": (2_400, 800, 1_500),
    "targets/en-mams-train": (2_400, 800, 3_000),
    "targets/en-news-train": (1_500, 500, 1_800),
}
ROUNDS = 3


def lessons(sources: Sources, round_: int, tokenizer: Tokenizer) -> list[Lesson]:
    found: list[Lesson] = []
    for name, counts in MIX.items():
        start, end = sum(counts[:round_]), sum(counts[: round_ + 1])
        if start == end:
            continue
        examples = _evened(sources.examples(name), is_ours=name.startswith("labels/"))[: 2 * end]
        analyzer, texts = fast_recipe(examples[0].lang).analyzer, [example.text for example in examples]
        naming = naming_posts(analyzer.language, texts, [Target(example.target) for example in examples])
        texts = [naming[row].marked() if row in naming else text for row, text in enumerate(texts)]
        encoded = tokenizer.encode_batch(sentences(analyzer(texts)))
        short = [
            Lesson(pieces.ids, LABELS.index(example.label), int(row in naming))
            for row, (example, pieces) in enumerate(zip(examples, encoded, strict=True))
            if len(pieces) <= MOST_PIECES and (row in naming or not example.target)
        ]
        found += islice(cycle(short), start, end)
    return found


def _evened(examples: list[Example], is_ours: bool) -> list[Example]:
    """Shuffled. A public set's classes take turns, since its balance only tells how it was collected."""
    random.Random(0).shuffle(examples)
    if is_ours:
        return examples
    turns = {label: iter(range(len(examples))) for label in LABELS}
    return sorted(examples, key=lambda example: next(turns[example.label]))
