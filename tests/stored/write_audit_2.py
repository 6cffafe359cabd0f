"""Wrote audit-2/ once, at the commit that added it. Don't run it again."""

import csv
import shutil
from pathlib import Path

import tweetsent_core as ts
from tweetsent_core.workflows.label import LabelDesk

HERE = Path(__file__).resolve().parent / "audit-2"


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


intended = {row["text"]: row["intended"] for row in read(HERE.parents[2] / "resources/samples/en.csv")}
out = shutil.copytree(HERE.with_name("release-0.3") / "bootstrap", HERE / "bootstrap")
posts, sheet = shutil.copy(HERE.with_name("release-0.3") / "posts.csv", HERE), HERE / "audit.csv"
ts.draw_audit_files([posts], sheet, 60, by=["entity", "week"], where=["author!="], timezone="+01:00")
rows = [row | {"label": intended[row["text"]]} for row in read(sheet)]
with sheet.open("w", newline="", encoding="utf-8") as file:
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    writer.writerows(rows)
ts.retrain(out, jobs=1)
desk = LabelDesk(out)
desk.answer((question := desk.next()).key, intended[question.text])
(out / ".tweetsent-labels-lock").unlink(missing_ok=True)
