"""Streams files through a predictor: one row out for each row in."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tweetsent_core.inputs import ArrowTexts
from tweetsent_core.io.options import DEFAULT_OPTIONS, ReadOptions
from tweetsent_core.model.results import no_answer_notice
from tweetsent_core.model.targets import Targets, not_naming_notice
from tweetsent_core.predictor import Predictor
from tweetsent_core.progress import log, stage
from tweetsent_core.workers import Workers

UNANSWERED, NOT_NAMING = "unanswered", "without the target"


def predict_files(
    paths: Sequence[str | Path],
    output: str | Path | None,
    predictor: Predictor | None = None,
    *,
    target: str | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int | None = None,
    scheduler: str | None = None,
    other_inputs: Sequence[str | Path] = (),
) -> Counter[str]:
    """Returns how many posts got each label. `other_inputs` are never replaced.

    "" counts the empty posts, and "unanswered" those in a language that no model read.
    Labels are toward `target`, or else toward each row's cell in `options.target_column`, if given.
    """
    predictor = predictor or Predictor()
    counts: Counter[str] = Counter()
    unanswered: Counter[str] = Counter()
    not_naming = 0
    waiting: deque[Any] = deque()
    with Workers(jobs, scheduler) as workers:
        predictor.expect(paths, workers)
        # Imported here, so that Arrow loads while the workers start.
        from tweetsent_core.io.writers import table_writer, with_columns
        from tweetsent_core.packs.posts import read_posts

        def texts() -> Iterator[tuple[ArrowTexts, Targets | None]]:
            for posts in read_posts(paths, options):
                waiting.append(posts.table)
                yield ArrowTexts(posts.text_array), posts.column("target") if target is None else target

        protected = options.protected([*paths, *other_inputs])
        with table_writer(output, protected) as writer, stage("Predicting") as advance:
            for predictions in predictor.predict_parts(texts(), workers):
                columns = predictions.columns()
                writer.write(with_columns(waiting.popleft(), columns, warn=not counts))
                counts.update(columns["prediction"].tolist())
                unanswered += predictions.unanswered
                not_naming += predictions.not_naming
                advance(len(predictions))
    if unanswered:
        log.warning(no_answer_notice(unanswered))
    blank = Counter({UNANSWERED: unanswered.total(), NOT_NAMING: 0 if target is None else not_naming})
    if not_naming:
        log.warning(not_naming_notice(not_naming, target))
    return counts - Counter({"": blank.total()}) + blank
