"""Runs an experiment file: comparisons, grid searches, ablations and learning curves."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from tweetsent_core.bench.plan import Plan
from tweetsent_core.bench.provenance import versions
from tweetsent_core.bench.report import RESULT_FILES, write_results
from tweetsent_core.bench.results import ExperimentResults
from tweetsent_core.bench.running import Store, run_plan
from tweetsent_core.bench.scoring import summarise
from tweetsent_core.bench.spec import ExperimentSource, load_spec
from tweetsent_core.io.results import results_folder
from tweetsent_core.progress import log
from tweetsent_core.workers import Workers


def experiment(
    source: ExperimentSource,
    output: str | Path | None = None,
    *,
    data: str | Path | None = None,
    studies: Sequence[str] = (),
    jobs: int | None = None,
) -> ExperimentResults:
    """`source` is a YAML file, a shipped experiment's name or a mapping. `data` is its data's folder.

    With `output`, the results are written to that folder, and the fits finished there before are reused.
    """
    import loky

    # Workers would wait for many items before starting processes, but two fits are already worth them.
    workers = Workers(loky.cpu_count() if jobs is None else jobs)
    plan, used = Plan(load_spec(source, data, studies)), versions()
    with (
        tempfile.TemporaryDirectory(prefix="tweetsent-")
        if output is None
        else results_folder(output, plan.inputs(), RESULT_FILES, command="experiment")
    ) as staging:
        store = Store(Path(staging if output is None else output), used)
        log.info("Fits: at most %s.", f"{plan.most_fits():,}")
        with workers:
            finished = run_plan(plan, store, workers)
        results = summarise(plan, finished, store, used)
        if output is not None:
            write_results(results, Path(staging))
    for note in results.notes:
        log.warning("%s", note)
    return results


def check_experiment(
    source: ExperimentSource, *, data: str | Path | None = None, studies: Sequence[str] = ()
) -> int:
    """Checks the file, its recipes and its data as `experiment` does. Returns the most fits that it takes."""
    return Plan(load_spec(source, data, studies)).most_fits()
