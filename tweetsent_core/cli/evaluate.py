from tweetsent_core.cli import options as o
from tweetsent_core.cli.terminal import print_json, print_tables
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.views import Table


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
    disagreements: o.Disagreements = None,
    as_json: o.Json = False,
    llm: o.Llm = None,
    llm_url: o.LlmUrl = None,
    llm_posts: o.LlmPosts = None,
) -> None:
    """Measure a model on labelled posts, or against reviews' stars."""
    from tweetsent_core.model_choice import local_model
    from tweetsent_core.predictor import Predictor
    from tweetsent_core.workflows.evaluate import RatedEvaluation, evaluate_files

    large = o.large_model(llm, llm_url, llm_posts)
    predictor = Predictor(lang, local_model(model, large), words or (), overrides or (), targeter)
    name, kept = o.one_target(target, reading.target_column), o.named_files(*(model or ()), *(words or ()))
    result = evaluate_files(
        files,
        predictor,
        reading,
        o.label_mapping(labels),
        target=name,
        disagreements=disagreements,
        other_inputs=kept,
        llm=large,
    )
    if as_json:
        print_json(vars(result))
        return
    if trial := result.llm:
        print(trial.verdict)
        print_tables([trial.table()])
        print("\nThe local model alone, on all the labels:")
    reasons = "no text, no label or no mention of the target" if target else "no text or no label"
    left_out = f"; {result.left_out:,} more had {reasons}" if result.left_out else ""
    if unanswered := sum(result.unanswered.values()):
        left_out += f"; {unanswered:,} more got no answer, and no metric includes them"
    print(f"{result.posts:,} posts{left_out}")
    tables = result.tables()
    if not isinstance(result, RatedEvaluation):
        print_tables(tables)
        return
    by_rating = [(rating, *said.values()) for rating, said in result.by_rating.items()]
    print_tables([*tables[:2], Table(["rating \\ prediction", *result.classes], by_rating, range(1, 4))])
    print(
        "\nThese figures are agreement with the writers' ratings: nobody has checked the texts, and "
        "a middle rating is more often mixed than neutral.\n"
        f"Posts that read as the opposite of their rating: {result.opposed:,}. --disagreements saves all."
    )
    if surest := [(*about, " ".join(text.split())[:200]) for *about, text in result.surest_opposed]:
        print_tables([Table(["post", "rating", "prediction", "start of the text"], surest, [0, 1])])
