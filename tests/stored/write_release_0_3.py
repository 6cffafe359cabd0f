"""Wrote release-0.3/ once, at commit a205504. Don't run it again."""

import csv
import os
from pathlib import Path

import tweetsent_core as ts
from tweetsent_core.workflows.add_word import add_word
from tweetsent_core.workflows.label import LabelDesk

HERE = Path(__file__).resolve().parent / "release-0.3"


def read(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def save(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)


rows = read(HERE.parents[2] / "resources/samples/en.csv")[::3]
intended = {row["text"]: row.pop("intended") for row in rows}
HERE.mkdir()
os.chdir(HERE)
save("posts.csv", rows)
posts, rules, zuvira = ["posts.csv"], ts.Predictor("en", "rules"), {"entity": "Zuvira Air"}

for name, drawn in {
    "audit": {},
    "audit-where": {"where": zuvira},
    "audit-target": {"target": "Zuvira"},
}.items():
    ts.draw_audit_files(posts, f"{name}.csv", 40, predictor=rules, **drawn)
    save(f"{name}.csv", [row | {"label": intended[row["text"]]} for row in read(f"{name}.csv")])
    ts.estimate_shares_files(posts, f"shares-of-{name}.csv", rules, audit=f"{name}.csv", **drawn)
ts.predict_files(posts, "predicted.csv", rules)
ts.predict_files(posts, "predicted-target.csv", rules, target="Zuvira")
ts.monitor_files(posts, "monitor", "en", model="rules", aliases=["Zuvira Air=Zuvira", "Norvale"])

ts.bootstrap_files(posts, "bootstrap", "en", "lexicon-em", jobs=1)
desk = LabelDesk("bootstrap")
for mix in ["teach"] * 6 + ["audit"] * 12:
    question = desk.next(mix=mix)
    desk.answer(question.key, intended[question.text])
for mark in ("skipped", "not relevant", "skipped"):
    desk.answer((question := desk.next(mix="teach")).key, mark=mark)
desk.undo(question.key)
add_word(Path("bootstrap/own-words.csv"), "middle seat", -2)
ts.retrain("bootstrap", jobs=1)
for mix in ("teach", "audit"):
    question = desk.next(mix=mix)
    desk.answer(question.key, intended[question.text])
Path("bootstrap/.tweetsent-labels-lock").unlink(missing_ok=True)

data = {"posts": {"lang": "en", "train": "audit.csv", "test": "audit-where.csv"}}
ts.experiment({"data": data, "systems": {"rules": None}, "resamples": 1000}, "experiment", jobs=1)
