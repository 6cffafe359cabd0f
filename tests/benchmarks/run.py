"""Speed and memory beside an older checkout and other systems, as Markdown. docs/speed.md gives the method.

python tests/benchmarks/run.py DATA --commands predict monitor --langs en --sizes 100000 --interfaces cli
"""

import argparse
import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import astuple
from functools import cache, partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from inputs import REAL_POSTS, labelled_file, posts_file, read, real_posts
from timing import Cost, started, timed

TWEETSENT = Path(sys.executable).with_name("tweetsent")
RIVALS, CALLS = Path(__file__).with_name("rivals.py"), Path(__file__).with_name("calls.py")
COMMANDS = ["predict", "normalize", "explain", "evaluate", "train", "bootstrap", "monitor", "shares"]
INTERFACES = ["cli", "python", "http"]
SERVED, NEED_LABELS = {"predict", "normalize", "explain"}, {"evaluate", "train"}
OUTPUT_SUFFIX = {"predict": ".csv", "normalize": ".csv", "shares": ".csv", "train": ".tweetsent"}
OUTPUT_SUFFIX |= {"bootstrap": "", "monitor": ""}
# `explain` takes one post at a time, and on the command line one post a process.
MOST_EXPLAINED = {"cli": 1, "python": 1_000, "http": 1_000}
POSTS_PER_REQUEST = 5_000


def show(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names):
    print()
    show(*names)
    show(*["---"] * len(names))


@cache
def has_command(tweetsent, command):
    return subprocess.run([tweetsent, command, "--help"], capture_output=True).returncode == 0


@contextmanager
def serving(tweetsent, lang, *options):
    with started([tweetsent, "-q", "serve", "--port", "0", "--lang", lang, *options]) as (server, cost):
        try:
            port = urlsplit(server.stdout.readline().strip()).port or sys.exit("The server didn't start.")
            yield port, psutil.Process(server.pid), cost
        finally:
            server.terminate()


class Benchmark:
    def __init__(self, given, work, outputs):
        self.given, self.work, self.outputs = given, work, outputs
        self.has_fasttext = find_spec("fasttext") is not None

    def jobs(self):
        given, found = self.given, []
        for command, interface, lang, size in product(
            given.commands, given.interfaces, given.langs, given.sizes
        ):
            if interface != "http" or command in SERVED:
                count = min(size, MOST_EXPLAINED[interface]) if command == "explain" else size
                found.append((command, interface, lang, count))
        return list(dict.fromkeys(found))

    def source(self, command, lang, size):
        posts = posts_file(self.given.data, self.work, lang, size)
        return labelled_file(posts, lang, TWEETSENT) if command in NEED_LABELS else posts

    def cli(self, tweetsent, command, source, lang):
        with tempfile.TemporaryDirectory(dir=self.outputs) as folder:
            arguments = [f"--text={next(read(source))['text']}" if command == "explain" else source]
            if command in OUTPUT_SUFFIX:
                arguments += ["-o", Path(folder, "out" + OUTPUT_SUFFIX[command])]
            return timed([tweetsent, "-q", command, *arguments, "--lang", lang])

    def python(self, tweetsent, command, source, lang):
        return timed([tweetsent.with_name("python"), CALLS, command, source, lang], times_itself=True)

    def http(self, tweetsent, command, source, lang):
        """One client of a new server, whose start is not timed. CPU time and memory are the server's."""
        texts = [row["text"] for row in read(source)]
        starts = range(0, len(texts), POSTS_PER_REQUEST)
        batches = ({"texts": texts[start : start + POSTS_PER_REQUEST]} for start in starts)
        with (
            serving(tweetsent, lang) as (port, server, cost),
            closing(http.client.HTTPConnection("127.0.0.1", port)) as connection,
        ):
            start, used = time.perf_counter(), sum(server.cpu_times()[:2])
            for body in ({"text": text} for text in texts) if command == "explain" else batches:
                connection.request("POST", f"/{command}", json.dumps(body).encode())
                response = connection.getresponse()
                answer = json.load(response)
                if response.status != 200:
                    sys.exit(f"/{command} failed: {answer}")
            return Cost(time.perf_counter() - start, sum(server.cpu_times()[:2]) - used, cost.megabytes)

    def rival(self, name, source):
        """Those that learn do so from English posts, whatever they are timed on."""
        model, training = self.work / f"{name}.model", self.given.data / "en/semeval-all-train.csv"
        if name != "vader" and not model.exists():
            timed([sys.executable, RIVALS, name, "train", model, training])
        return [sys.executable, RIVALS, name, "predict", model, source, self.outputs / "out.csv"]

    def systems(self, command, interface, source, lang):
        """How to run each system that can do this job."""
        given, lang = self.given, lang if self.given.name_language else "auto"
        found = {"new": partial(getattr(self, interface), TWEETSENT, command, source, lang)}
        if given.old and has_command(given.old, "serve" if interface == "http" else command):
            found["old"] = partial(getattr(self, interface), given.old, command, source, lang)
        if interface == "cli" and command in ("predict", "normalize") and not given.no_rivals:
            names = ["vader", "fasttext"] if self.has_fasttext and command == "predict" else ["vader"]
            found |= {name: partial(timed, self.rival(name, source)) for name in names}
        return found

    def prepare(self):
        """Only makes the input files and the rivals' models."""
        for command, interface, lang, size in self.jobs():
            self.systems(command, interface, self.source(command, lang, size), lang)

    def speed(self):
        """Systems take turns, so that a busy spell on a shared machine doesn't fall on one alone."""
        ours = ["Seconds", "CPU seconds", "Peak MB"]
        old = [f"Old: {name}" for name in ours]
        header("Command", "Through", "Language", "Posts", "Posts/s", *ours, *old, "× VADER", "× fastText")
        for command, interface, lang, size in self.jobs():
            systems = self.systems(command, interface, self.source(command, lang, size), lang)
            rounds = [[astuple(run()) for run in systems.values()] for _ in range(self.given.rounds)]
            costs = {
                name: Cost(*map(statistics.median, zip(*runs, strict=True)))
                for name, runs in zip(systems, zip(*rounds, strict=True), strict=True)
            }
            seconds = costs["new"].seconds
            cells = [f"`{command}`", interface, lang, f"{size:,}", f"{size / seconds:,.0f}"]
            for cost in map(costs.get, ("new", "old")):
                cells += map(format, astuple(cost), (".2f", ".2f", ",.0f")) if cost else [""] * 3
            rivals = map(costs.get, ("vader", "fasttext"))
            show(*cells, *(f"{cost.seconds / seconds:.2f}" if cost else "" for cost in rivals))

    def accuracy(self):
        test, out = self.given.data / "en/tweeteval-test.csv", self.outputs / "out.csv"
        systems = {
            f"tweetsent {model}": [TWEETSENT, "-q", "predict", test, "-l", "en", "-m", model, "-o", out]
            for model in ("shipped", "rules", "accurate")
        }
        rivals = ["vader", *["fasttext"] * self.has_fasttext, "tfidf"]
        systems |= {name: self.rival(name, test) for name in rivals}
        header("System", "Macro-recall, TweetEval", "Posts", "Posts/s", "Peak MB")
        for name, command in systems.items():
            cost, is_right = timed(command), {}
            for gold, said in zip(read(test), read(out), strict=True):
                is_right.setdefault(gold["label"], []).append(said["prediction"] == gold["label"])
            recall = 100 * statistics.mean(map(statistics.mean, is_right.values()))
            posts = sum(map(len, is_right.values()))
            show(
                name, f"{recall:.1f}", f"{posts:,}", f"{posts / cost.seconds:,.0f}", f"{cost.megabytes:,.0f}"
            )

    def latency(self):
        import http_api
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        from tweetsent_core import Predictor

        header("One post", "tweetsent", "Yardstick", "Ratio")
        imports = [sys.executable, "-c", "import numpy, pyarrow"]
        for lang in ("en", "auto"):
            command = [
                TWEETSENT,
                "predict",
                "-l",
                lang,
                "--text",
                "The crew was lovely, but my bag never came",
            ]
            runs = [[timed(each).seconds for each in (command, imports)] for _ in range(7)]
            ours, theirs = map(statistics.median, zip(*runs, strict=True))
            show(
                f"`predict --text --lang {lang}`", f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.1f}"
            )

        # Warmed on other posts than those that are timed.
        texts = random.Random(0).sample(real_posts(self.given.data, "en"), 105_000)
        predictor, vader = Predictor("en"), SentimentIntensityAnalyzer().polarity_scores
        predictor.predict(texts[5_000:])
        for title in ("`Predictor.predict`, a new post", "`Predictor.predict`, all its words seen before"):
            times = []
            for call in (lambda text: predictor.predict([text]).labels, vader):
                start = time.perf_counter()
                for text in texts[:5_000]:
                    call(text)
                times.append((time.perf_counter() - start) / 5_000 * 1e6)
            show(title, *(f"{micros:.0f} µs" for micros in times), f"{times[0] / times[1]:.1f}")

        print("\nOver HTTP:", flush=True)
        with serving(TWEETSENT, "auto") as (port, _, _):
            http_api.latency(port, texts, 1_000)
            http_api.batches(port, texts, "auto")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("data", type=Path, help="has a folder of posts for each language")
    option("--parts", nargs="+", choices=["prepare", "speed", "latency", "accuracy"], default=["speed"])
    option("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    option("--langs", nargs="+", choices=REAL_POSTS, default=list(REAL_POSTS))
    option("--sizes", nargs="+", type=int, default=[1_000, 100_000, 1_000_000])
    option("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    option("--old", type=lambda path: Path(path).absolute(), help="an older checkout's tweetsent command")
    option("--rounds", type=int, default=1, help="take the median of this many turns")
    option("--name-language", action="store_true", help="give --lang, in place of detection")
    option("--no-rivals", action="store_true", help="leave VADER and fastText out")
    option("--one-core", action="store_true")
    option("--work", type=Path, help="keep the input files here, for the next run")
    given = parser.parse_args()
    if given.one_core:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory(prefix="tweetsent-benchmark-") as folder:
        work = given.work or Path(folder)
        work.mkdir(parents=True, exist_ok=True)
        benchmark = Benchmark(given, work, Path(folder))
        for part in given.parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
