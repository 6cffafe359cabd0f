"""A real Dask scheduler and two worker processes, on loopback."""

import csv
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from distributed import Client

from tweetsent_core import Predictor, ReadOptions, bootstrap_files, estimate_shares_files, predict_files
from tweetsent_core.progress import showing

PLUGIN = """
from dataclasses import dataclass
from tweetsent_core import Plugin, hookimpl
from tweetsent_plugins.scorers import RuleScorer

@dataclass
class Local(RuleScorer):
    "Installed on one machine only."

@hookimpl
def tweetsent_plugins():
    return [Plugin("scorer", "local", Local)]
"""


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
        for _ in range(600):
            if file.exists() and file.read_text().endswith("}"):
                break
            time.sleep(0.1)
        self.address = json.loads(file.read_text())["address"]

    def start(self, role, *arguments):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{role}",
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        self.processes.append(
            subprocess.Popen([*command, *arguments], cwd=self.folder, stderr=subprocess.DEVNULL)
        )

    def have_two_workers(self):
        for _ in range(3 - sum(process.poll() is None for process in self.processes)):
            self.start(
                "worker", self.address, "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"
            )
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)

    def killing_a_worker_during(self, stage):
        @contextmanager
        def display(title, total):
            victim = self.processes[-1]
            yield lambda steps: title == stage and (victim.kill(), victim.wait())

        return showing(display)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(running):
    running.have_two_workers()
    return running


@pytest.mark.parametrize("kill_during", [None, "Predicting"])
def test_predict_equals_a_local_run(cluster, large_pool, english, tmp_path, kill_during):
    files = [large_pool, english.path, large_pool]
    predict_files(files, tmp_path / "local.csv", Predictor("en"), jobs=1)
    with cluster.killing_a_worker_during(kill_during):
        predict_files(files, tmp_path / "cluster.csv", Predictor("en"), scheduler=cluster.address)
    assert (cluster.processes[-1].poll() is not None) == bool(kill_during)
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_bootstrap_equals_a_local_run_when_a_worker_is_killed(cluster, large_pool, english, tmp_path):
    def run(folder, **where):
        bootstrap_files(
            [large_pool, english.path],
            tmp_path / folder,
            "en",
            "lexicon-em",
            overrides=["most_posts=5000"],
            **where,
        )
        return [(tmp_path / folder / name).read_bytes() for name in ("corpus.csv", "model.tweetsent")]

    with cluster.killing_a_worker_during("Seeding"):
        found = run("cluster", scheduler=cluster.address)
    assert cluster.processes[-1].poll() is not None
    assert found == run("local", jobs=1)


def test_the_accurate_model_targets_shares_and_default_bootstrap_equal_a_local_run(
    cluster, english, tmp_path
):
    files = [tmp_path / "first.csv", tmp_path / "second.csv"]
    for start, path in enumerate(files):
        rows = [[f"Zuvira, {text}", "Zuvira"] for text in english.texts[start::20]]
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["text", "about"], *rows])

    def run(folder, **where):
        folder.mkdir()
        toward = ReadOptions(target_column="about")
        for model in ("shipped", "accurate"):
            predictor = Predictor("auto", model)
            predict_files(files, folder / f"{model}.csv", predictor, **where)
            predict_files(files, folder / f"{model}-toward.csv", predictor, options=toward, **where)
            estimate_shares_files(files, folder / f"{model}-shares.csv", predictor, target="Zuvira", **where)
        bootstrap_files(files, folder / "out", "en", **where)
        written = [*sorted(folder.glob("*.csv")), folder / "out/corpus.csv", folder / "out/model.tweetsent"]
        return {path.name: path.read_bytes() for path in written}

    assert run(tmp_path / "cluster", scheduler=cluster.address) == run(tmp_path / "local", jobs=1)


@pytest.mark.parametrize("command", [["predict", "-m", "rules", "-o", "out.csv"], ["bootstrap", "-o", "out"]])
def test_a_worker_that_lacks_a_plugin_gives_a_clear_error(cluster, english, tmp_path, run_cli, command):
    site = tmp_path / "site"
    (site / "local-1.dist-info").mkdir(parents=True)
    (site / "local-1.dist-info/METADATA").write_text("Name: local\nVersion: 1\n")
    (site / "local-1.dist-info/entry_points.txt").write_text("[tweetsent]\nlocal = local_plugin\n")
    (site / "local_plugin.py").write_text(PLUGIN)
    arguments = [english.path, "-l", "en", "--set", "score.name=local", "--scheduler", cluster.address]
    done = run_cli(*command, *arguments, code=5, env=os.environ | {"PYTHONPATH": str(site)})
    assert "Install the same plugins and packs on every worker" in done.stderr
    assert "local_plugin" in done.stderr
