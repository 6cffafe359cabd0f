"""Wrote several-3/ once, at the commit that added it. Don't run it again."""

import json
from pathlib import Path

import tweetsent
from tweetsent_core.annotation.journal import LOCK, Entry, LabelStore, key_of

HERE = Path(__file__).parent / "several-3"
CLASSES = {"baggage": "lost luggage", "delay": "a late flight", "food, drink": "what is served"}
LABELS = {
    "my bag is lost": "baggage",
    "we are late again": "delay",
    "late again and my bag is lost": "baggage; delay",
    "cold coffee and we are late": "delay; food, drink",
    "good morning all": "none",
}

codebook = {"question": "What went wrong?", "several": True, "classes": CLASSES}
model = tweetsent.train([*LABELS] * 9, [*LABELS.values()] * 9, "xx", "linear", codebook=codebook)
HERE.mkdir()
model.save(HERE / "model.tweetsent")
LabelStore(HERE).add(Entry(key_of(text), text, label) for text, label in LABELS.items())
(HERE / LOCK).unlink(missing_ok=True)
answers = dict(zip(LABELS, model.predict(list(LABELS)).probabilities.tolist(), strict=True))
(HERE / "answers.json").write_text(json.dumps(answers, indent=1), encoding="utf-8")
