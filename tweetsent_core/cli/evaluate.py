from pathlib import Path
from typing import Annotated

from typer import Option

from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_json, print_tables
from tweetsent_core.io.options import ReadOptions


@o.reads_posts("label", "target")
def evaluate(
    reading: ReadOptions,
    files: o.Files,
    lang: o.Lang = "auto",
    model: o.ModelName = None,
    target: o.Target = None,
    targeter: o.TargeterName = None,
    words: o.WordFiles = None,
    overrides: o.Overrides = None,
    labels: o.LabelMap = None,
    disagreements: Annotated[
        Path | None, Option(help="Write the rows whose answer is not their label to this file, surest first.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Measure a model on labelled posts, or against reviews' stars."""
    from tweetsent_core.predictor import Predictor
    from tweetsent_core.workflows.evaluate import RatedEvaluation, evaluate_files

    predictor = Predictor(lang, model, words or (), overrides or (), targeter)
    name, protected = (
        o.one_target(target, reading.target_column),
        o.named_files(*(model or ()), *(words or ())),
    )
    result = evaluate_files(
        files, predictor, reading, o.label_mapping(labels), name, disagreements, protected
    )
    if as_json:
        print_json(result)
        return
    reasons = "no text, no label or no mention of the target" if target else "no text or no label"
    left_out = f"; {result.left_out:,} more had {reasons}" if result.left_out else ""
    if unanswered := sum(result.unanswered.values()):
        left_out += f"; {unanswered:,} more got no answer, and no metric includes them"
    print(f"{result.posts:,} posts{left_out}")
    print_tables(result.tables())
    if isinstance(result, RatedEvaluation):
        print(
            f"\nPosts whose text reads as the opposite of their rating: {result.opposed:,}. "
            + (
                f"They are the first in {disagreements}."
                if disagreements
                else "--disagreements FILE saves them."
            )
            + "\nThese figures are agreement with ratings. Nobody has checked what each text says, so a "
            "disagreement need not be the model's mistake."
        )
