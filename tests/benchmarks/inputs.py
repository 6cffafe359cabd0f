"""Files of any number of posts in each language. They are made once, and kept in a work folder."""

import csv
import gzip
import random
import subprocess
from functools import cache

REAL_POSTS = {
    "en": ["pool.csv", "semeval-all-train.csv", "tweeteval-test.csv"],
    "es": ["pool.csv", "pool-mixed.csv.gz"],
    "id": ["pool.csv", "pool-mixed.csv.gz"],
}


def read(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="", encoding="utf-8-sig") as file:
        yield from csv.DictReader(file)


def write(path, names, rows):
    draft = path.with_suffix(".part")
    with draft.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(row for part in ([names], rows) for row in part)
    draft.replace(path)


@cache
def real_posts(data, lang):
    return [row["text"] for name in REAL_POSTS[lang] for row in read(data / lang / name)]


def spliced(texts, count):
    """Half of one post and half of another, so that whole posts don't repeat."""
    words, pick = [text.split() for text in texts], random.Random(0).choice
    pairs = ((pick(words), pick(words)) for _ in range(count))
    return (" ".join(a[: len(a) // 2] + b[len(b) // 2 :]) for a, b in pairs)


def posts_file(data, work, lang, count):
    """Real posts if there are enough, else spliced ones."""
    path = work / f"{lang}-{count}.csv"
    if not path.exists():
        texts = real_posts(data, lang)
        chosen = random.Random(0).sample(texts, count) if count <= len(texts) else spliced(texts, count)
        write(path, ["text"], ([text] for text in chosen))
    return path


def labelled_file(posts, lang, tweetsent):
    """The same posts with the shipped model's labels, since people have labelled too few."""
    path, said = posts.with_suffix(".labelled.csv"), posts.with_suffix(".said.csv")
    if not path.exists():
        subprocess.run([tweetsent, "-q", "predict", posts, "-l", lang, "-o", said], check=True)
        write(path, ["text", "label"], ([row["text"], row["prediction"]] for row in read(said)))
        said.unlink()
    return path
