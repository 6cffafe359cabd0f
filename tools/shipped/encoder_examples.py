"""The posts that the encoder is fine-tuned on: one shuffled mix, read once."""

import random
from itertools import cycle, islice

from tokenizers import Tokenizer

from tools.shipped.encoder_training import EncodedExample
from tools.shipped.sources import Example, Sources, fast_recipe
from tweetsent_core.labels import LABELS
from tweetsent_core.model.targets import naming_posts
from tweetsent_core.text.mentions import Target
from tweetsent_plugins.classifiers.multilingual import sentences

# Longer posts cost more than they teach. Reviews are the exception: they show how an opinion turns.
MOST_PIECES, MOST_PIECES_OF_A_REVIEW = 72, 128
# How many posts each source gives. A source that runs out starts again.
MIX = {
    "labels/en": 18_000,
    "labels/es": 29_000,
    "labels/id": 25_000,
    "labels/en-unsure": 3_800,
    "labels/es-unsure": 2_900,
    "labels/id-unsure": 3_700,
    "labels/en-customers": 7_000,
    "labels/es-customers": 12_500,
    "labels/id-customers": 13_000,
    "labels/en-written": 2_500,
    "labels/es-written": 2_000,
    "labels/id-written": 2_000,
    "labels/xx-written": 3_000,
    "labels/es-targets": 2_400,
    "labels/id-targets": 2_600,
    "addressed/en": 700,
    "addressed/es": 1_200,
    "addressed/id": 900,
    "reviews/en": 1_800,
    "reviews/es": 2_000,
    "reviews/id": 2_200,
    "en/semeval-all-train": 18_000,
    "en/dynasent1-train": 7_000,
    "en/goemotions-train": 2_000,
    "id/smsa-train": 4_000,
    "targets/en-semeval-train": 4_000,
    "targets/en-mams-train": 5_000,
    "targets/en-news-train": 3_000,
}


def encoded_examples(sources: Sources, tokenizer: Tokenizer) -> list[EncodedExample]:
    found: list[EncodedExample] = []
    for name, count in MIX.items():
        is_ours = name.startswith(("labels/", "addressed/"))
        examples = _shuffled(sources.examples(name), even_classes=not is_ours)[: 2 * count]
        analyzer, texts = fast_recipe(examples[0].lang).analyzer, [example.text for example in examples]
        naming = naming_posts(analyzer.language, texts, [Target(example.target) for example in examples])
        texts = [naming[row].marked() if row in naming else text for row, text in enumerate(texts)]
        encoded = tokenizer.encode_batch(sentences(analyzer(texts)))
        most = MOST_PIECES_OF_A_REVIEW if name.startswith("reviews/") else MOST_PIECES
        short = [
            EncodedExample(pieces.ids, LABELS.index(example.label), int(row in naming))
            for row, (example, pieces) in enumerate(zip(examples, encoded, strict=True))
            if len(pieces) <= most and (row in naming or not example.target)
        ]
        found += islice(cycle(short), count)
    return found


def _shuffled(examples: list[Example], even_classes: bool) -> list[Example]:
    """With `even_classes` the classes take turns: a public set's balance only tells how it was collected."""
    random.Random(0).shuffle(examples)
    if not even_classes:
        return examples
    turns = {label: iter(range(len(examples))) for label in LABELS}
    return sorted(examples, key=lambda example: next(turns[example.label]))
