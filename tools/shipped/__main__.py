"""python -m tools.shipped DATA WORK rebuilds every shipped model. Run again, it goes on from WORK."""

import json
import os
import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import typer

from tools.shipped import fast, teaching
from tools.shipped.calibration import DevPanel
from tools.shipped.composed import contrasted
from tools.shipped.sources import LANGUAGES, Sources, fast_recipe
from tools.shipped.targets import build_targets
from tweetsent_core.arrays import softmax
from tweetsent_core.cli.terminal import notices_and_progress
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.model.model import Model, read_model
from tweetsent_core.packs.folder import SHIPPED_MODEL, pack_folder
from tweetsent_core.progress import stage
from tweetsent_core.recipe import load_recipe
from tweetsent_plugins.classifiers.multilingual import (
    ENCODERS,
    GRAPH,
    HEADS,
    SHIPPED_ENCODER,
    SMALL_ENCODER,
    TOKENIZER,
    TOPIC_GRAPH,
    Multilingual,
    sentences,
)

ENCODER = ENCODERS / SHIPPED_ENCODER
TAUGHT_POSTS, TAUGHT_WEIGHT, TAUGHT_BELOW = 40_000, 1.0, 0.85
CONTRASTED_POSTS, COMPOSED_GAIN = 2_400, 1.5
POSTS_FOR_PIECES, POSTS_FOR_SCALES = 40_000, 1_200


def build_encoder(sources: Sources, work: Path) -> None:
    from tokenizers import Tokenizer

    from tools.shipped import encoder_examples, encoder_export, encoder_training, encoder_vocabulary

    whole = Tokenizer.from_pretrained(encoder_training.BASE)
    whole.no_padding()
    whole.no_truncation()

    kept = remembered(
        work / "pieces.json",
        lambda: encoder_vocabulary.kept_pieces(whole, drawn_sentences(sources, POSTS_FOR_PIECES)),
    )
    tokenizer = encoder_vocabulary.cut_tokenizer(whole, kept)
    rows = remembered(
        work / "examples.json",
        lambda: encoder_examples.encoded_examples(sources, Tokenizer.from_str(tokenizer)),
    )
    examples = [encoder_training.EncodedExample(*row) for row in rows]
    network = encoder_training.TwoHeads(kept)
    with stage("Fine-tuning", len(examples)) as advance:
        encoder_training.fine_tune(network, examples, work / "encoder.pt", advance)
    sample = [example.pieces for example in random.Random(0).sample(examples, POSTS_FOR_SCALES)]
    ENCODER.mkdir(parents=True, exist_ok=True)
    (ENCODER / GRAPH).write_bytes(encoder_export.sentiment_graph(network, sample))
    (ENCODER / TOKENIZER).write_bytes(tokenizer.encode())
    (ENCODER / HEADS).write_text(json.dumps(encoder_export.heads(network.heads)))


def build_topics(sources: Sources) -> None:
    from tools.shipped.encoder_export import topic_graph

    sample = [text for own in drawn_sentences(sources, POSTS_FOR_SCALES // len(LANGUAGES)) for text in own]
    folder = ENCODERS / SMALL_ENCODER
    (folder / TOPIC_GRAPH).write_bytes(topic_graph(folder / GRAPH, sample))


def drawn_sentences(sources: Sources, count: int) -> Iterator[list[str]]:
    """For each language, so many posts as an encoder is given them."""
    for lang in LANGUAGES:
        yield sentences(fast_recipe(lang).analyzer(teaching.drawn_posts(sources, lang, count, set())))


def remembered(file: Path, make: Callable[[], Any]) -> Any:
    """A run that goes on from a checkpoint must see what the first one saw."""
    if not file.exists():
        file.with_suffix(".unfinished").write_text(json.dumps(make()))
        file.with_suffix(".unfinished").replace(file)
    return json.loads(file.read_text())


def build_language(sources: Sources, work: Path, lang: str, taught_posts: int) -> None:
    """A first fast model and the encoder teach the second, to which the encoder is then calibrated."""
    heads: dict[str, Any] = json.loads((ENCODER / HEADS).read_text())
    coef, intercept = np.array(heads["post"]["coef"]), heads["post"]["intercept"]
    panel, base_weight = DevPanel.of(sources, lang), Multilingual().base_weight
    on_panel = teaching.encoded_posts(lang, panel.texts, work / f"{lang}-panel") @ coef.T + intercept

    real, made_up = fast.labelled(sources, lang)
    if not (first := work / f"{lang}-first.tweetsent").exists():
        fast.fit(lang, [real], made_up, panel).save(first)
    model = read_model(first)
    if taught_posts:
        # Posts that the first model is sure of would teach it little.
        texts = teaching.drawn_posts(sources, lang, 2 * taught_posts, set(real.texts))
        texts = list(compress(texts, model.predict(texts).probabilities.max(axis=1) < TAUGHT_BELOW))[
            :taught_posts
        ]
        texts += teaching.review_sentences(sources, lang, taught_posts // 5)
        scale, shifts = panel.calibration(
            on_panel, base_weight * np.log(model.predict(panel.texts).probabilities)
        )
        scores = (
            teaching.encoded_posts(lang, texts, work / f"{lang}-pool") @ coef.T + intercept
        ) * scale + shifts
        probabilities = softmax(scores + base_weight * np.log(model.predict(texts).probabilities))
        taught = fast.Examples(texts, np.nan_to_num(probabilities) * TAUGHT_WEIGHT)
        vectors = teaching.word_vectors(sources, lang, work / f"{lang}-words")
        turns = fast.Examples(*contrasted(fast_recipe(lang), *real, CONTRASTED_POSTS))
        # The composed posts must hold their own against more real ones.
        made_up = fast.Examples(made_up.texts, made_up.soft_labels * COMPOSED_GAIN)
        model = fast.fit(lang, [real, taught, turns], made_up, panel, vectors)
    model.save(pack_folder(lang) / SHIPPED_MODEL)
    offset = base_weight * np.log(model.predict(panel.texts).probabilities)
    heads["post"]["calibration"][lang] = panel.calibration(on_panel, offset)
    if lang == LANGUAGES[-1]:
        heads["post"]["calibration"][ANY_LANGUAGE] = calibration_without_a_pack(
            sources, work, coef, intercept
        )
    (ENCODER / HEADS).write_text(json.dumps(heads))


def calibration_without_a_pack(sources: Sources, work: Path, coef: Any, intercept: Any) -> Any:
    """All the panels together, with only the emoji's rules to help."""
    panels = {lang: DevPanel.of(sources, lang) for lang in LANGUAGES}
    vectors = np.vstack([teaching.encoded_posts(c, p.texts, work / f"{c}-panel") for c, p in panels.items()])
    texts, *arrays = zip(*panels.values(), strict=True)
    whole = DevPanel([text for part in texts for text in part], *map(np.concatenate, arrays))
    rules = Model(load_recipe("rules", ANY_LANGUAGE).analyzer)
    by_emoji = np.log(rules.probabilities(rules.analyzer(whole.texts)))
    return whole.calibration(vectors @ coef.T + intercept, Multilingual().base_weight * by_emoji)


def main(data: Path, work: Path, taught_posts: int = TAUGHT_POSTS) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    work.mkdir(parents=True, exist_ok=True)
    sources = Sources(data)
    steps: dict[str, Callable[[], None]] = {
        "encoder": partial(build_encoder, sources, work),
        "topics": partial(build_topics, sources),
        **{lang: partial(build_language, sources, work, lang, taught_posts) for lang in LANGUAGES},
        "targets": partial(build_targets, sources),
    }
    with notices_and_progress(quiet=False):
        for name, build in steps.items():
            if not (done := work / f"{name}.done").exists():
                with stage(f"Building: {name}"):
                    build()
                done.touch()


if __name__ == "__main__":
    typer.run(main)
