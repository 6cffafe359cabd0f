"""Times `predict` toward a target, with a codebook's model and with a large model, as Markdown.

python tests/benchmarks/options.py DATA --sizes 1000 100000

The posts are airline tweets, spliced where there are too few. The large model is a mock that answers at once.
"""

import argparse
import http.client
import json
import sys
import tempfile
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from inputs import read, spliced, write
from run import TWEETSENT, header, serving, show
from timing import timed

CODEBOOK = """question: What went wrong?
classes: {delay: the flight is late, baggage: a bag is lost or damaged, service: staff are rude or unhelpful}
"""
TARGET = "United=@united"
# The encoder is slow, and the server takes few posts at a time for it.
MOST_ENCODED, POSTS_PER_REQUEST = 10_000, 500
IN_PYTHON = """
import csv, json, sys, time, tweetsent
texts, given = [row["text"] for row in csv.DictReader(open(sys.argv[1], newline=""))], json.loads(sys.argv[2])
start = time.perf_counter()
llm = tweetsent.LargeModel("mock", given["llm-url"], given["llm-posts"]) if "llm" in given else None
tweetsent.predict(texts, model=given.get("model"), targets=given.get("target"), llm=llm)
print(time.perf_counter() - start, time.process_time())
"""


class Mock(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        body = json.dumps({"choices": [{"message": {"content": '{"label": "neutral"}'}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def over_http(texts, given):
    models = ["--model", given["model"]] if "model" in given else []
    with (
        serving(TWEETSENT, "auto", *models) as (port, _, _),
        closing(http.client.HTTPConnection("127.0.0.1", port)) as connection,
    ):
        start = time.perf_counter()
        for at in range(0, len(texts), POSTS_PER_REQUEST):
            body = {"texts": texts[at : at + POSTS_PER_REQUEST], "target": given.get("target")}
            connection.request("POST", "/predict", json.dumps(body).encode())
            response = connection.getresponse()
            if (answer := response.read()) and response.status != 200:
                sys.exit(f"/predict failed: {answer}")
        return time.perf_counter() - start


def main(data, sizes, work, url):
    real = [row["text"] for row in read(data / "monitor/airlines.csv")]
    posts, codebook = work / "posts.csv", work / "codebook.yaml"
    write(posts, ["text"], ([text] for text in real[:1_000]))
    codebook.write_text(CODEBOOK)
    timed([TWEETSENT, "-q", "bootstrap", posts, "-l", "en", "--codebook", codebook, "-o", work / "taught"])
    header("Seconds", "Posts", "Command", "Python", "HTTP")
    for size in sizes:
        asked = max(size // 50, 200)
        for name, count, given in (
            ("No option", size, {}),
            ("`--target`", size, {"target": TARGET}),
            ("A codebook's model", min(size, MOST_ENCODED), {"model": str(work / "taught")}),
            (
                f"`--llm`, {asked:,} requests",
                size,
                {"model": "shipped", "llm": "mock", "llm-url": url, "llm-posts": asked},
            ),
        ):
            texts = real[:count] if count <= len(real) else list(spliced(real, count))
            write(posts, ["text"], ([text] for text in texts))
            options = [f"--{option}={value}" for option, value in given.items()]
            command = timed([TWEETSENT, "-q", "predict", posts, *options, "-o", work / "out.csv"])
            python = timed([sys.executable, "-c", IN_PYTHON, posts, json.dumps(given)], times_itself=True)
            served = "" if "llm" in given else f"{over_http(texts, given):.2f}"
            show(name, f"{count:,}", f"{command.seconds:.2f}", f"{python.seconds:.2f}", served)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has monitor/airlines.csv")
    parser.add_argument("--sizes", nargs="+", type=int, default=[1_000, 100_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadingHTTPServer(("127.0.0.1", 0), Mock) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        main(arguments.data, arguments.sizes, Path(folder), f"http://127.0.0.1:{server.server_port}/v1")
