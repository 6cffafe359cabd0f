"""Wrote extends-3/ once, at the commit that added it. Don't run it again."""

import json
import os
from pathlib import Path

import tweetsent

HERE = Path(__file__).parent / "extends-3"
FILES = {
    "pack.yaml": "name: A child\nextends: en-zz\n",
    "lexicon.tsv": "braw\t3\nawful\t-3\n",
    "negators.tsv": "nae\n",
    "removed.tsv": "gr8\n",
}
POSTS = ["braw", "nae braw", "awful", "gr8", "a middle seat", "not bad"]

(pack := HERE / "en-zz-yy").mkdir(parents=True)
for name, text in FILES.items():
    (pack / name).write_text(text, encoding="utf-8")
os.environ["TWEETSENT_PACKS"] = os.pathsep.join(map(str, [HERE.parent / "format-1" / "en-zz", pack]))
labels = ["positive", "negative", "negative", "neutral", "negative", "positive"]
trained = tweetsent.train(POSTS * 4, labels * 4, pack.name, "linear", overrides=["features.letters=false"])
trained.save(HERE / "trained.tweetsent")
answers = {
    name: dict(zip(POSTS, tweetsent.predict(POSTS, pack.name, model).probabilities.tolist(), strict=True))
    for name, model in {"shipped": "shipped", "rules": "rules", "trained": trained}.items()
}
(HERE / "answers.json").write_text(json.dumps(answers, indent=1), encoding="utf-8")
