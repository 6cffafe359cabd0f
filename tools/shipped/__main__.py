"""python -m tools.shipped DATA WORK rebuilds every shipped model. Run again, it goes on from WORK."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import typer

from tools.shipped import fast, teaching
from tools.shipped.calibration import DevPanel
from tools.shipped.sources import LANGUAGES, Sources, fast_recipe
from tools.shipped.targets import build_targets
from tweetsent_core.arrays import softmax
from tweetsent_core.cli.terminal import notices_and_progress
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.folder import RESOURCES, SHIPPED_MODEL, pack_folder
from tweetsent_core.predictor import predict
from tweetsent_core.progress import stage
from tweetsent_plugins.classifiers.multilingual import Multilingual
from tweetsent_plugins.classifiers.multilingual_network import GRAPH, HEADS, SHIPPED_ENCODER, TOKENIZER
from tweetsent_plugins.classifiers.sentences import sentences

ENCODER = RESOURCES / "encoders" / SHIPPED_ENCODER
TAUGHT_POSTS, TAUGHT_WEIGHT = 30_000, 1.0
POSTS_FOR_PIECES = 40_000


def build_encoder(sources: Sources, work: Path) -> None:
    from tokenizers import Tokenizer

    from tools.shipped import encoder_export, encoder_lessons, encoder_training

    tokenizer = Tokenizer.from_pretrained(encoder_training.BASE)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    checkpoint = None
    for round_ in range(encoder_lessons.ROUNDS):
        earlier, checkpoint = checkpoint, work / f"round{round_}.pt"
        lessons, is_last = (
            encoder_lessons.lessons(sources, round_, tokenizer),
            round_ == encoder_lessons.ROUNDS - 1,
        )
        with stage(f"Fine-tuning, round {round_ + 1}", len(lessons)) as advance:
            encoder_training.train_round(lessons, checkpoint, earlier, is_last, advance)
    assert checkpoint is not None
    trained = encoder_training.TwoHeads.load(checkpoint)
    posts = (
        sentences(fast_recipe(lang).analyzer(teaching.drawn_posts(sources, lang, POSTS_FOR_PIECES, set())))
        for lang in LANGUAGES
    )
    kept = encoder_export.kept_pieces(tokenizer, posts)
    ENCODER.mkdir(parents=True, exist_ok=True)
    (ENCODER / GRAPH).write_bytes(encoder_export.int8_graph(trained.body, kept))
    (ENCODER / TOKENIZER).write_bytes(encoder_export.cut_tokenizer(tokenizer, kept))
    (ENCODER / HEADS).write_text(json.dumps(encoder_export.heads(trained.heads)))


def build_language(sources: Sources, work: Path, lang: str, taught_posts: int) -> None:
    """A first fast model and the encoder teach the second, to which the encoder is then calibrated."""
    heads: dict[str, Any] = json.loads((ENCODER / HEADS).read_text())
    coef, intercept = np.array(heads["post"]["coef"]), heads["post"]["intercept"]
    panel, base_weight = DevPanel.of(sources, lang), Multilingual().base_weight
    on_panel = teaching.encoded_posts(lang, panel.texts, work / f"{lang}-panel") @ coef.T + intercept

    real, made_up = fast.labelled(sources, lang)
    model = fast.fit(lang, [real], made_up, panel)
    if taught_posts:
        texts = teaching.drawn_posts(sources, lang, taught_posts, set(real.texts))
        scale, shifts = panel.calibration(
            on_panel, base_weight * np.log(model.predict(panel.texts).probabilities)
        )
        scores = (
            teaching.encoded_posts(lang, texts, work / f"{lang}-pool") @ coef.T + intercept
        ) * scale + shifts
        shares = softmax(scores + base_weight * np.log(model.predict(texts).probabilities))
        taught = fast.Lessons(texts, np.nan_to_num(shares) * TAUGHT_WEIGHT)
        vectors = teaching.word_vectors(sources, lang, work / f"{lang}-words")
        model = fast.fit(lang, [real, taught], made_up, panel, vectors)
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
    by_emoji = np.log(predict(whole.texts, ANY_LANGUAGE, "rules").probabilities)
    return whole.calibration(vectors @ coef.T + intercept, Multilingual().base_weight * by_emoji)


def main(data: Path, work: Path, taught_posts: int = TAUGHT_POSTS) -> None:
    work.mkdir(parents=True, exist_ok=True)
    sources = Sources(data)
    with notices_and_progress(quiet=False):
        for step in ("encoder", *LANGUAGES, "targets"):
            if not (done := work / f"{step}.done").exists():
                if step == "encoder":
                    build_encoder(sources, work)
                elif step == "targets":
                    build_targets(sources)
                else:
                    build_language(sources, work, step, taught_posts)
                done.touch()


if __name__ == "__main__":
    typer.run(main)
