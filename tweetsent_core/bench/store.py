"""Runs fits in parallel and keeps their answers in a folder, from which a later run resumes."""

import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from tweetsent_core.bench.fits import Answers, Fit, run_task
from tweetsent_core.bench.provenance import digest
from tweetsent_core.errors import OutputError
from tweetsent_core.io.atomic import output_errors
from tweetsent_core.progress import log, stage
from tweetsent_core.workers import Workers

FITS_FOLDER = ".tweetsent-fits"


class Store:
    def __init__(self, folder: Path, versions: Mapping[str, str]) -> None:
        self._folder, self._versions = folder.resolve() / FITS_FOLDER, digest(dict(versions))[:16]
        self.fits: dict[str, Fit] = {}
        self.reused = 0

    def complete(self, title: str, fits: Iterable[Fit], workers: Workers) -> None:
        new = {fit.key: fit for fit in fits if fit.key not in self.fits}
        left = [fit for fit in new.values() if self._saved(fit) is None]
        self.fits |= new
        self.reused += len(new) - len(left)
        if not left:
            return
        with output_errors(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
        if any(file != self._file(fit) for fit in left for file in self._folder.glob(f"{fit.key[:32]}-*")):
            log.info("The code or a package has changed since the last run, so its fits are made again.")
        with stage(title, len(new)) as advance:
            advance(len(new) - len(left))
            for local in (False, True):
                group = [fit for fit in left if fit.learner.uses_all_cores == local]
                tasks = (fit.task(self._file(fit)) for fit in group)
                for fit, error in zip(group, workers.map(run_task, None, tasks, local), strict=True):
                    if error is not None:
                        raise type(error)(f"{fit.title}: {error}")
                    advance(1)

    def answers(self, fit: Fit) -> Answers:
        saved = self._saved(fit)
        if saved is None:
            raise OutputError(f"{self._file(fit)} was removed or changed during the run. Run it again.")
        return saved

    def _saved(self, fit: Fit) -> Answers | None:
        """None for a damaged file too, so that it is made again."""
        try:
            with self._file(fit).open("rb") as file, np.load(file) as saved:
                return Answers(saved["probabilities"], int(saved["trained_on"]), saved["warnings"].tolist())
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None

    def _file(self, fit: Fit) -> Path:
        return self._folder / f"{fit.key[:32]}-{self._versions}.npz"
