"""Wrote format-1/ when run at commit 898cdf9. See README.md."""

import csv
import json
import os
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import torch
import transformers

import tweetsent_core as ts

HERE = Path(__file__).resolve().parent / "format-1"
RESOURCES = HERE.parents[2] / "resources"
PACK = "en-zz"
POSTS = {
    "en": [
        "RT @ann: the crew wasnt friendly... but I LOVE the seats!!! :) #HappyFlyer",
        "sooo late again, terible service 😡",
        "the desk opens at 9 https://example.org",
        "not bad at all lol",
        "ur app doesn't work and I got a middle seat :(",
        "thanks, really great flight",
    ],
    "es": [
        "no me gustó nadaaa la app 😡",
        "un poco caro pero MUY bueno!!",
        "abre a las 9",
        "exelente jajaja",
    ],
    "id": [
        "paketnya gak nyampe2, kecewa bgt 😡",
        "mantappp, kurirnya ramah :)",
        "loker buka jam 9",
        "tdk jelek",
    ],
}
TINY = {"model": "tiny-encoder", "max_tokens": 32}


def read(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def sample(lang):
    rows = read(RESOURCES / "samples" / f"{lang}.csv")[:150]
    return [row["text"] for row in rows], [row["intended"] for row in rows]


def write_pack():
    pack = Path(PACK)
    pack.mkdir()
    for table in (RESOURCES / "en").glob("*.tsv"):
        lines = [line for line in table.read_text("utf-8").splitlines() if line and line[0] != "#"]
        (pack / table.name).write_text("\n".join(lines[:3]) + "\n", "utf-8")
    tables = {
        "lexicon": "love\t3\ngreat\t3\nthanks\t1.5\nfriendly\t2\nbad\t-2\nlate\t-1.5\n"
        "work\t0\t-1.5\nmiddle seat\t-2\n",
        "negators": "not\ndoesn't\nwasnt\n",
        "false_negations": "not only\n",
        "intensifiers": "really\t1.4\nso\t1.3\tbefore\n",
        "contrasts": "but\n",
        "slang": "ur\tyour\ngr8\tgreat\n",
    }
    words = Counter(word for text in sample("en")[0] for word in text.lower().split() if word.isalpha())
    tables["words"] = "".join(f"{word}\t{count}\n" for word, count in words.most_common(200))
    for name, text in tables.items():
        (pack / f"{name}.tsv").write_text(text, "utf-8")
    (pack / "pack.yaml").write_text(
        "name: Tiny English\nlabels: {negative: [grumpy]}\nrecipe: {score: {positive_above: 0.45}}\n"
    )
    return [word for word, _ in words.most_common(200)]


def write_encoder(words):
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    transformers.BertTokenizer(vocab={w: n for n, w in enumerate(vocabulary)}).save_pretrained("tiny-encoder")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=len(vocabulary), max_position_embeddings=32, **sizes)
    transformers.BertModel(config).save_pretrained("tiny-encoder")


def write_models():
    def train(lang, recipe, overrides=(), **options):
        return ts.train(*sample(lang[:2]), lang, recipe, overrides=overrides, **options)

    def bootstrap(lang, recipe, overrides=()):
        rows = read(RESOURCES / "samples" / f"{lang[:2]}.csv")
        texts, authors = ([row[name] for row in rows] for name in ("text", "author"))
        return ts.bootstrap(texts, lang, recipe, authors=authors, overrides=overrides, jobs=1).model

    small = {"features.letters.bits": 10}
    train(PACK, "linear", small).save(f"{PACK}/model.tweetsent")
    teacher = {"seed.files": ["teacher.csv"]} | {f"seed.encoder.{k}": v for k, v in TINY.items()}
    write("teacher.csv", [{"text": t, "label": label} for t, label in zip(*sample("en"), strict=True)])
    Path("words.csv").write_text("kind,term,value\nphrase,middle seat,-2\nslang,cs,customer service\n")
    encoder = {f"classify.{key}": value for key, value in TINY.items()}
    models = {
        "default": bootstrap(PACK, "default"),
        "lexicon-em": bootstrap("id", "lexicon-em"),
        "wicaksono2014": bootstrap(
            "id", "wicaksono2014", {"trust.accounts.accounts": ["meja_berita"], "seed_share": 1}
        ),
        "transfer": bootstrap(PACK, "transfer", small | teacher),
        "linear": train("en", "linear", small, word_files=["words.csv"]),
        "muniz2015": train("es", "muniz2015"),
        "ntnu2016": train(
            "en", "ntnu2016", {"features.word_ngrams.min_count": 2, "features.char_ngrams.min_count": 3}
        ),
        "opal2012": train("en", "opal2012"),
        "encoder": train(PACK, "encoder", encoder | {"classify.epochs": 3, "classify.rate": 0.01}),
        "encoder-frozen": train(PACK, "encoder", encoder | {"classify.epochs": 0, "classify.c": 10}),
        "two-classes": train(PACK, "linear", small | {"classes": ["negative", "positive"]}),
        "naive_bayes": train(PACK, {"features": {"words": {}, "pairs": {}}, "classify": "naive_bayes"}),
        "vote": train(PACK, {"features": {"words": {}}, "classify": "vote"}),
    }
    # These recipes learn nothing, so each gets a classifier over its way of reading posts.
    for name in ("base", "rules", "monitor", "optah2012"):
        models[name] = train(PACK, name, {"features": {"words": {}, "rules": {}}, "classify": "maxent"})
    Path("models").mkdir()
    for name, model in models.items():
        model.save(f"models/{name}.tweetsent")
    Path("teacher.csv").unlink()
    Path("words.csv").unlink()


def write_results():
    write("pool.csv", read(RESOURCES / "samples" / "en.csv")[:260])
    intended = {row["text"]: row["intended"] for row in read("pool.csv")}
    write("pool.csv", [{k: v for k, v in row.items() if k != "intended"} for row in read("pool.csv")])
    for note in ("first round", "second round"):
        ts.bootstrap_files(["pool.csv"], "bootstrap", "en", "lexicon-em", jobs=1)
        rows = [row | {"notes": ""} for row in read("bootstrap/to_label.csv")]
        for row in rows[:6]:
            row["label"] = intended[row["text"]]
        rows[0]["notes"], rows[7]["notes"] = note, "ask the desk about this one"
        write("bootstrap/to_label.csv", rows)
    ts.monitor_files(["pool.csv"], "monitor", "en")


def answers(predictor, lang):
    found = predictor.predict(POSTS[lang[:2]]).probabilities
    return dict(zip(POSTS[lang[:2]], found.round(6).tolist(), strict=True))


if __name__ == "__main__":
    os.chdir(HERE)
    os.environ |= {"TWEETSENT_PACKS": str(HERE / PACK), "TWEETSENT_CACHE": tempfile.mkdtemp()}
    write_encoder(write_pack())
    write_models()
    write_results()
    Path("recipes").mkdir()
    for recipe in sorted((RESOURCES / "recipes").glob("*.yaml")):
        Path("recipes", recipe.name).write_text(ts.load_recipe(recipe.stem, "en").to_yaml(), "utf-8")
    stored = {}
    for path in [
        *sorted(Path().glob("models/*")),
        Path(PACK, "model.tweetsent"),
        Path("bootstrap/model.tweetsent"),
    ]:
        model = ts.load_model(path)
        stored[path.as_posix()] = answers(model, model.about["recipe"]["lang"])
    Path("predictions.json").write_text(json.dumps(stored, ensure_ascii=False, indent=1) + "\n", "utf-8")
    shutil.rmtree(os.environ["TWEETSENT_CACHE"])
