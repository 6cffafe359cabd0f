"""Wrote format-2/ once, at the commit that added it. Don't run it again."""

import csv
import json
from pathlib import Path

import tweetsent_core as ts

HERE = Path(__file__).parent / "format-2"
POSTS = ["Maria said the crew were lovely", "was it good? no", "bag lost again 😡", "gate 4 opens at nine"]
SMALL = ["features.letters=false", "features.pairs=false"]
OWN = {"negative": "anger", "neutral": "calm", "positive": "joy"}

with (HERE.parents[2] / "resources/samples/en.csv").open(newline="", encoding="utf-8") as file:
    rows = list(csv.DictReader(file))[:150]
texts, labels = [row["text"] for row in rows], [row["intended"] for row in rows]
own = [OWN[label] for label in labels]
forest = {"name": "sklearn", "estimator": "RandomForestClassifier", "params": {"n_estimators": 5}}
models = {
    "people": ts.train(
        texts, labels, "en", overrides=[*SMALL, "normalize.people=true", "features.context={}"]
    ),
    "meaning": ts.train(texts, own, "xx", "meaning", overrides=[*SMALL, "classes=[anger, calm, joy]"]),
    "multilingual": ts.train(texts, labels, "xx", overrides=["classify.name=multilingual"]),
    "sklearn": ts.train(texts, labels, "xx", overrides=[*SMALL, f"classify={json.dumps(forest)}"]),
    "targets": ts.train(texts, labels, "xx", overrides=SMALL, targets=[text.split()[-1] for text in texts]),
}
HERE.mkdir()
for name, model in models.items():
    model.save(HERE / f"{name}.tweetsent")
answers = {
    name: {
        "labels": list(model.label_set),
        "posts": dict(zip(POSTS, model.predict(POSTS).probabilities.tolist(), strict=True)),
    }
    for name, model in models.items()
}
(HERE / "answers.json").write_text(json.dumps(answers, indent=1), encoding="utf-8")
