import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tweetsent_core import InputError, Predictor, UsageError, evaluate, explain, predict, predict_files
from tweetsent_core.model.results import Predictions


@pytest.mark.parametrize(
    "wrap", [list, pd.Series, lambda v: pd.Series(v, dtype="string", index=[9, 7, 5, 3, 1])]
)
def test_missing_values_get_an_empty_prediction(wrap):
    result = predict(wrap(["I love this so much", None, float("nan"), " ", "NaN"]), "en")
    assert result.labels == ["positive", "", "", "", "neutral"]
    assert pd.DataFrame(result.columns())["p_neutral"].isna().tolist() == [False, True, True, True, False]


def test_each_post_is_read_in_its_own_language():
    result = predict(["pelayanannya buruk sekali", "", "me encanta este lugar", "this is awful", "😍"])
    assert result.languages == ["id", "", "es", "en", "xx"]
    assert result.labels == ["negative", "", "positive", "negative", "positive"]


@pytest.mark.parametrize("wrap", [pa.array, lambda v: pa.chunked_array([v]), lambda v: list(pa.array(v))])
def test_an_arrow_null_is_an_empty_post(wrap):
    assert predict(wrap(["I love this so much", None]), "en", "rules").labels == ["positive", ""]


@pytest.mark.parametrize("lang", ["auto", "en"])
def test_explain_takes_a_missing_post_but_no_list(lang):
    assert [explain(post, lang, "rules").prediction for post in (None, float("nan"))] == ["", ""]
    with pytest.raises(UsageError, match="one post"):
        explain(["good"], lang, "rules")


@pytest.fixture(scope="module")
def columns():
    return predict(["I love this so much", None, "this is awful"], "en", "rules").columns()


def test_columns_go_to_json_without_nan(columns):
    for indent in (None, 2):
        found = json.loads(json.dumps(columns, allow_nan=False, indent=indent))
        assert found["prediction"] == ["positive", "", "negative"]
        assert found["p_positive"][:2] == [columns["p_positive"][0], None]


def test_columns_go_to_pandas(columns):
    for frame in (pd.DataFrame(columns), pd.DataFrame(index=[7, 3, 5]).assign(**columns)):
        assert frame["prediction"].tolist() == ["positive", "", "negative"]
        assert frame["p_positive"].isna().tolist() == [False, True, False]


def test_columns_go_to_polars(columns):
    pl = pytest.importorskip("polars")
    for frame in (pl.DataFrame(columns), pl.DataFrame({"id": [1, 2, 3]}).with_columns(**columns)):
        assert frame["prediction"].to_list() == ["positive", "", "negative"]
        assert (frame["prediction_lang"].dtype, frame["p_positive"].dtype) == (pl.String, pl.Float64)
    assert predict(pl.Series(["awful", None]), "en", "rules").labels == ["negative", ""]


def test_a_generator_of_overrides_reaches_every_language():
    posts, settings = ["this is really BAD", "la comida está HORRIBLE"], ["score.capitals=3"]
    found = predict(posts, model="rules", overrides=iter(settings)).probabilities
    np.testing.assert_array_equal(found, predict(posts, model="rules", overrides=settings).probabilities)
    assert (found[:, 0] > predict(posts, model="rules").probabilities[:, 0]).all()


def test_no_posts_give_no_predictions():
    assert predict([]).labels == predict([], "en").labels == []


@pytest.mark.parametrize(
    "wrong", [pd.DataFrame({"text": ["a"]}), pa.table({"text": ["a"]}), [b"bytes"], [["a"]]]
)
def test_what_is_not_a_list_of_posts_is_refused(wrong):
    with pytest.raises(UsageError):
        predict(wrong, "en")


def test_wrong_choices_say_what_to_do(linear_model):
    with pytest.raises(UsageError, match="Valid names: en, es, id"):
        Predictor("english")
    with pytest.raises(UsageError, match="is for 'en', not 'es'"):
        Predictor("es", linear_model)
    with pytest.raises(UsageError, match="must be trained first"):
        Predictor("en", "linear")
    with pytest.raises(InputError, match="Did you mean 'rules'"):
        Predictor("en", "rule")


def test_processes_give_the_same_file(large_pool, tmp_path):
    for jobs in (1, 2):
        counts = predict_files([large_pool], tmp_path / f"{jobs}.csv", Predictor("en"), jobs=jobs)
    assert counts.total() == 90_000
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()


def test_evaluation_of_a_small_case():
    said = np.eye(3)[[0, 1, 1, 2, 2, 0, 1]] * 0.7 + 0.1
    result = evaluate(Predictions(said, ["en"] * 7), ["neg", "neg", "neu", "pos", "pos", "pos", ""])
    assert (result.posts, result.left_out) == (6, 1)
    assert result.confusion["positive"] == {"negative": 1, "neutral": 0, "positive": 2}
    assert [c.f1 for c in result.classes.values()] == pytest.approx([50, 200 / 3, 80])
    assert (result.macro_f1, result.f1_pn) == pytest.approx(((130 + 200 / 3) / 3, 65))
    assert (result.macro_recall, result.accuracy) == pytest.approx(((150 + 200 / 3) / 3, 200 / 3))
    assert (result.polarity_accuracy, result.calibration_error) == pytest.approx((60, 80 - 200 / 3))
