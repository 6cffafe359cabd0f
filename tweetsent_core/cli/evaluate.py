from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_json, print_table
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
    as_json: o.Json = False,
) -> None:
    """Measure a model on labelled posts."""
    from tweetsent_core.model.metrics import TITLES, Metric
    from tweetsent_core.predictor import Predictor
    from tweetsent_core.workflows.evaluate import evaluate_files

    predictor = Predictor(lang, model, words or (), overrides or (), targeter)
    result = evaluate_files(
        files, predictor, reading, o.label_mapping(labels), o.one_target(target, reading.target_column)
    )
    if as_json:
        print_json(result)
        return
    reasons = "no text, no label or no mention of the target" if target else "no text or no label"
    left_out = f"; {result.left_out:,} more had {reasons}" if result.left_out else ""
    if unanswered := sum(result.unanswered.values()):
        left_out += f"; {unanswered:,} more got no answer, and no figure includes them"
    print(f"{result.posts:,} posts{left_out}\n")
    shown: list[Metric] = ["accuracy", "macro_f1", "macro_recall", "f1_pn", "polarity_accuracy"]
    figures = {TITLES[name]: getattr(result, name) for name in shown}
    figures["calibration error"] = result.calibration_error
    measures = [(name, f"{value:.1f}") for name, value in figures.items() if value is not None]
    print_table(["measure", "%"], measures, right=[1])
    print()
    rows = [
        (n, f"{c.precision:.1f}", f"{c.recall:.1f}", f"{c.f1:.1f}", c.posts)
        for n, c in result.classes.items()
    ]
    print_table(["class", "precision", "recall", "F1", "posts"], rows, right=range(1, 5))
    print()
    confusion = [(gold, *said.values()) for gold, said in result.confusion.items()]
    print_table(["label \\ prediction", *result.confusion], confusion, right=range(1, len(confusion) + 1))
