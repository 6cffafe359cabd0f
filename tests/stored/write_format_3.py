"""Wrote format-3/ once, at the commit that added it. Don't run it again."""

import csv
import json
from pathlib import Path

import tweetsent

HERE = Path(__file__).parent / "format-3"
POSTS = [
    "What A Joy This Little Radio Is",
    "the pie was 2/10",
    "no comment",
    "a terirble flight",
    "gate 4 opens",
]
POSTS.append("The room was lovely and the bed was soft. " * 15 + "Then the roof leaked all night. Awful.")
SMALL = ["features.letters=false", "features.pairs=false"]
STEPS = [f"normalize.{step}=true" for step in ("swaps", "ratings", "non_answers", "people")]

with (HERE.parents[2] / "resources/samples/en.csv").open(newline="", encoding="utf-8") as file:
    rows = list(csv.DictReader(file))[:150]
texts, labels = [row["text"] for row in rows], [row["intended"] for row in rows]
models = {
    "ratings": tweetsent.train(texts, labels, "en", overrides=[*SMALL, *STEPS, "features.context={}"]),
    **{
        name: tweetsent.train(
            texts, labels, "xx", overrides=["classify.name=multilingual", f"classify.encoder={name}"]
        )
        for name in ("multilingual-2", "topics-1")
    },
}
HERE.mkdir()
for name, model in models.items():
    model.save(HERE / f"{name}.tweetsent")
answers = {
    name: dict(zip(POSTS, model.predict(POSTS).probabilities.tolist(), strict=True))
    for name, model in models.items()
}
(HERE / "answers.json").write_text(json.dumps(answers, indent=1), encoding="utf-8")
