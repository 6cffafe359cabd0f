"""Runs an experiment file: comparisons, grid searches, ablations and learning curves."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from tweetsent_core.bench.fits import Store
from tweetsent_core.bench.plan import Plan, PlanWithReplies
from tweetsent_core.bench.provenance import versions
from tweetsent_core.bench.report import RESULT_FILES, write_results
from tweetsent_core.bench.results import ExperimentResults
from tweetsent_core.bench.scoring import run_plan
from tweetsent_core.bench.spec import ExperimentSource, load_spec
from tweetsent_core.errors import InputError
from tweetsent_core.inputs import Llm
from tweetsent_core.io.results import results_folder
from tweetsent_core.llm.asking import large_model
from tweetsent_core.progress import log
from tweetsent_core.workers import Workers


def experiment(
    source: ExperimentSource,
    output: str | Path | None = None,
    *,
    data: str | Path | None = None,
    studies: Sequence[str] = (),
    jobs: int | None = None,
    llm: Llm = None,
) -> ExperimentResults:
    """Run an experiment: compare systems, search grids, ablate features and draw learning curves.

    A system that fails doesn't stop the others. It is listed in the results' `failures`.

    Args:
        source: A YAML file, a shipped experiment's name or a dict.
        output: A folder for the results, whose finished fits are reused. Without it nothing is written.
        data: The folder of its data files. By default, they are beside the YAML file.
        studies: The names of the studies to run. By default, all.
        jobs: How many processes to use. By default, one for each core.
        llm: A `LargeModel`, or a function from posts to labels, to add to each comparison.

    Example:
        >>> data = {"mine": {"lang": "en", "test": "posts.csv", "label_column": "intended"}}
        >>> trial = {"data": data, "systems": {"rules": None}}
        >>> tweetsent.experiment(trial, jobs=1).fits
        1
    """
    import loky

    # Workers would wait for many items before starting processes, but two fits are already worth them.
    workers = Workers(loky.cpu_count() if jobs is None else jobs)
    spec = load_spec(source, data, studies)
    plan = Plan(spec) if llm is None else PlanWithReplies(spec, large_model(llm))
    log.info("Fits: at most %s.", f"{plan.most_fits():,}")
    if output is None:
        with tempfile.TemporaryDirectory(prefix="tweetsent-") as temporary:
            results = run_plan(plan, Store(Path(temporary), versions()), workers)
    else:
        with results_folder(output, plan.inputs(), RESULT_FILES, command="experiment") as staging:
            results = run_plan(plan, Store(Path(output), versions()), workers)
            write_results(results, staging)
    for note in results.notes:
        log.warning("%s", note)
    return results


def check_experiment(
    source: ExperimentSource, *, data: str | Path | None = None, studies: Sequence[str] = ()
) -> int:
    """Check an experiment, its recipes and its data, and return the most fits that it will take.

    Args:
        source: A YAML file, a shipped experiment's name or a dict.
        data: The folder of its data files. By default, they are beside the YAML file.
        studies: The names of the studies to run. By default, all.

    Example:
        >>> data = {"mine": {"lang": "en", "test": "posts.csv", "label_column": "intended"}}
        >>> trial = {"data": data, "systems": {"rules": None}}
        >>> tweetsent.check_experiment(trial)
        1
    """
    plan = Plan(load_spec(source, data, studies))
    for fit in (fit for fits in plan.searches for fit in fits if fit.learner.failure):
        raise InputError(f"{fit.title}: {fit.learner.failure}")
    return plan.most_fits()
