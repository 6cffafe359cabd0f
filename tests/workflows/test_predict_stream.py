import io
import json
import subprocess

from tweetsent_core import Predictor
from tweetsent_core.workflows import predict_files as streaming


def test_each_line_is_answered_before_the_next_is_sent(tweetsent_command):
    command = [*tweetsent_command, "predict", "-", "--stream", "--lang", "en", "--model", "rules"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for line, field, value in [
            ('{"id": 7, "text": "lovely"}', "prediction", "positive"),
            ("{oops", "line", 2),
            ('"awful"', "prediction", "negative"),
        ]:
            print(line, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())[field] == value
    assert process.returncode == 3


def test_fields_are_kept_and_a_bad_line_stops_nothing(monkeypatch):
    monkeypatch.setattr(streaming, "MAX_CELL_CHARS", 2000)
    bad = [b"5", b'{"text": [5]}', b'{"id": 1}', b'"\xff"', b"[" * 1900, b'"' + b"a" * 5000 + b'"']
    good = b'{"id": 12345678901234567890, "Tweet": "so good \\ud83d", "prediction": "mine"}'
    predictor, sink = Predictor("en", "rules"), io.StringIO()
    assert streaming.predict_stream(io.BytesIO(b"\r\n".join([*bad, b"", good])), sink, predictor) == len(bad)
    *errors, answer = map(json.loads, sink.getvalue().splitlines())
    assert [error["line"] for error in errors] == [1, 2, 3, 4, 5, 6]
    columns = {name: values[0] for name, values in predictor.predict([answer["Tweet"]]).columns().items()}
    assert (
        answer
        == {"id": 12345678901234567890, "Tweet": "so good \ud83d", "prediction_input": "mine"} | columns
    )
