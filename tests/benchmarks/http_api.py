"""Latency, batch rate and endurance of `tweetsent serve`.

python tests/benchmarks/http_api.py POSTS.csv --lang en

One post: 3,000 in turn on one connection, after 200 to warm up. The aim is under 5 ms at the 99th percentile.
Batches: 5,000 posts that were read once before; the median of seven turns, from encoding the request to the
answer's last byte. The aim is 70% of `Predictor.predict`'s rate.
Endurance: 50 clients for five minutes, with no error and flat memory.
"""

import argparse
import http.client
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from urllib.parse import urlsplit

import numpy as np
import psutil

from tweetsent_core import Predictor
from tweetsent_core.reading import read_all

COMMAND = [sys.executable, "-c", "from tweetsent_core.cli.main import main; main()", "serve", "--port", "0"]
CLIENTS, BATCH, ROUNDS, WARM_UP = 50, 5_000, 7, 200


def client(port):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def predict(body):
        connection.request("POST", "/predict", json.dumps(body).encode())
        response = connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise http.client.HTTPException(answer)
        return answer

    return predict


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def latency(port, texts, requests):
    predict = client(port)
    times = [seconds(predict, {"text": text}) for text in islice(cycle(texts), WARM_UP + requests)]
    median, high = 1000 * np.quantile(times[WARM_UP:], [0.5, 0.99])
    print(f"One post: median {median:.2f} ms, 99th percentile {high:.2f} ms (target: under 5)")


def batches(port, texts, lang):
    """The two take turns on the same posts, having both read them once."""
    posts, predictor = list(islice(cycle(texts), BATCH)), Predictor(lang)
    predictor.predict(posts)
    predict = client(port)
    expected = predictor.predict(posts).labels
    assert json.loads(predict({"texts": posts}))["prediction"] == expected
    rounds = [(seconds(predictor.predict, posts), seconds(predict, {"texts": posts})) for _ in range(ROUNDS)]
    python, served = BATCH / np.median(rounds, axis=0)
    print(f"Batches: {served:,.0f} posts/s, {served / python:.0%} of Python's {python:,.0f} (target: 70%)")


def endurance(port, texts, duration, server):
    client(port)({"texts": texts})
    end = time.monotonic() + duration

    def work(number):
        predict, answers, errors = client(port), 0, 0
        while time.monotonic() < end:
            try:
                predict({"text": texts[(answers * CLIENTS + number) % len(texts)]})
                answers += 1
            except (OSError, http.client.HTTPException):
                predict, errors = client(port), errors + 1
        return answers, errors

    with ThreadPoolExecutor(CLIENTS) as threads:
        results, megabytes = threads.map(work, range(CLIENTS)), []
        for _ in range(10):
            time.sleep(duration / 10)
            megabytes.append(round(server.memory_info().rss / 2**20))
        answers, errors = np.sum(list(results), axis=0)
    print(f"{CLIENTS} clients for {duration} s: {answers:,} answers, {errors} errors")
    print(f"The server's megabytes after each tenth: {megabytes}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts")
    parser.add_argument("--lang", default="auto")
    parser.add_argument("--requests", type=int, default=3_000)
    parser.add_argument("--seconds", type=int, default=300)
    given = parser.parse_args()
    texts = read_all([given.posts]).texts[:20_000]
    with psutil.Popen([*COMMAND, "--lang", given.lang], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().strip()).port or sys.exit("The server didn't start.")
            latency(port, texts, given.requests)
            batches(port, texts, given.lang)
            endurance(port, texts, given.seconds, server)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
