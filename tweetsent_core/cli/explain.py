from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_json, print_table
from tweetsent_core.errors import UsageError
from tweetsent_core.io.terminal import printable
from tweetsent_core.progress import log

if TYPE_CHECKING:
    from tweetsent_core.model.results import Contributions


def explain(
    post: Annotated[str | None, Argument(metavar="TEXT", help="The post.")] = None,
    text: Annotated[str | None, Option("--text", help="The post, as predict takes it.")] = None,
    lang: o.Lang = "auto",
    model: o.ModelName = None,
    target: o.Target = None,
    targeter: o.TargeterName = None,
    words: o.WordFiles = None,
    overrides: o.Overrides = None,
    top: Annotated[int, Option(min=1, help="How many of a trained model's contributions to list.")] = 15,
    as_json: o.Json = False,
) -> None:
    """Show why a post gets its label: each word's score, the rules that changed it, and a model's weights."""
    from tweetsent_core.model.results import no_answer_notice
    from tweetsent_core.predictor import Predictor

    if (post is None) == (text is None) or not (post or text or "").strip():
        raise UsageError('Give one post, as in: tweetsent explain "not bad at all"')
    result = Predictor(lang, model, words or (), overrides or (), targeter).explain(
        post or text or "", target
    )
    if not result.prediction:
        log.warning(no_answer_notice({result.language: 1}))
    if as_json:
        print_json(result)
        return
    if not result.prediction:
        print(f"no answer; language {result.language}")
        return
    shares = ", ".join(f"{label} {share:.2f}" for label, share in result.probabilities.items())
    if result.target and not result.mentions:
        print(f"The post doesn't name {printable(result.target)}. Read whole, it is:")
    toward = printable(f" toward {result.target}, named as {', '.join(result.mentions)}") * bool(
        result.mentions
    )
    print(f"{result.prediction} ({shares}){toward}; language {result.language}\n")
    rows = []
    for word in result.words:
        entry = word.entry + (f" (via {', '.join(word.normalizers)})" if word.normalizers else "")
        rules = ", ".join(f"{rule} → {score:+.2f}" for rule, score in word.rules)
        rows.append((word.text, entry, f"{word.listed:+.2f}", rules, f"{word.score:+.2f}"))
    total = ("rule total", "", "", "", f"{result.rule_total:+.2f}")
    print_table(["word", "lexicon entry", "listed", "rules", "score"], [*rows, total], right=[2, 4])
    for linear in result.linear:
        print()
        _print_contributions(linear, top)


def _print_contributions(linear: "Contributions", top: int) -> None:
    parts = sorted(linear.parts, key=lambda part: min(part[1]) - max(part[1]))
    if rest := [values for _, values in parts[top:]]:
        parts[top:] = [(f"{len(rest)} smaller ones", [sum(column) for column in zip(*rest, strict=True)])]
    rows = [
        (name, *(f"{value:+.2f}" for value in values)) for name, values in [*parts, ("score", linear.scores)]
    ]
    print_table(
        [linear.title or "contribution", *linear.classes], rows, right=range(1, len(linear.classes) + 1)
    )
