from typing import Annotated

from typer import Argument, Option

from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_json, print_tables
from tweetsent_core.errors import UsageError
from tweetsent_core.io.terminal import printable
from tweetsent_core.progress import log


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

    given = [each for each in (post, text) if each is not None]
    if len(given) != 1 or not given[0].strip():
        raise UsageError('Give one post, as in: tweetsent explain "not bad at all"')
    result = Predictor(lang, model, words or (), overrides or (), targeter).explain(given[0], target)
    if not result.prediction:
        log.warning(no_answer_notice({result.language: 1}))
    if as_json:
        print_json(result)
        return
    if result.target and not result.mentions:
        print(f"The post doesn't name {printable(result.target)}. Read whole, it is:")
    print(printable(result.verdict()))
    print_tables(result.tables(top))
