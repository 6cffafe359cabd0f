"""Wrote codebook-3/ once, at the commit that added it. Don't run it again."""

import csv
import json
import os
from pathlib import Path

import tweetsent

HERE = Path(__file__).parent / "codebook-3"
CODEBOOK = {
    "question": "What is the post about?",
    "classes": {"travel": "flights, trains and buses", "food": "meals, coffee and restaurants"},
}
POSTS = ["the train is late again", "what a lovely lunch", "my phone has a new battery"]


def by_keyword(posts):
    return ["travel" if "flight" in post or "train" in post else "other" for post in posts]


with (HERE.parents[2] / "resources/samples/en.csv").open(newline="", encoding="utf-8") as file:
    texts = [row["text"] for row in csv.DictReader(file)][:90]
HERE.mkdir()
os.chdir(HERE)
with Path("pool.csv").open("w", newline="", encoding="utf-8") as file:
    csv.writer(file).writerows([["text"], *([text] for text in texts)])
llm = tweetsent.LargeModel(by_keyword, posts=20)
run = tweetsent.bootstrap_files(
    ["pool.csv"], "bootstrap", "en", codebook=CODEBOOK, llm=llm, overrides=["features.letters=false"]
)
answers = dict(zip(POSTS, run.model.predict(POSTS).probabilities.tolist(), strict=True))
Path("answers.json").write_text(json.dumps(answers, indent=1), encoding="utf-8")
