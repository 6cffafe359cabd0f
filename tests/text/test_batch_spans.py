import random

import numpy as np
import pytest

from tweetsent import Predictor

PIECES = [
    "not",
    "good,bad",
    "#SoHappyToday",
    "can't",
    "😀😡",
    "𝐛𝐨𝐥𝐝",
    "l0ve",
    "h a t e",
    "&amp;",
    "\u200b",
    "@zed",
]
PIECES += ["http://a.b/c", "gooood!!!", "\ud83d", "\x00", "> quoted", "fed up", "5/5", "é"]


@pytest.mark.parametrize("posts", [1, 40, 100])
def test_spans_are_those_of_the_traced_pieces(posts, monkeypatch):
    monkeypatch.setattr("tweetsent_core.text.vocabulary.FEWEST_IN_BULK", 100)
    chance, analyzer = random.Random(posts), Predictor("en").model_for("en").analyzer
    pieces, gaps = (
        PIECES if posts < 100 else PIECES[:13],
        [" ", " ", "  ", "\n", "\xa0", "\u3000", "\x1c", ""],
    )
    texts = [
        "".join(chance.choice(gaps) + chance.choice(pieces) for _ in range(chance.randrange(8)))
        for _ in range(posts)
    ]
    batch, traced = analyzer(texts), []
    for text in texts:
        traced += [piece[:2] for piece in analyzer.chain.trace(text) for _ in piece.tokens]
        traced.append((len(text), len(text)))
    expected = np.array(traced)[batch.origins, [0, 1]]
    assert np.array_equal(batch.spans, expected)
    assert np.array_equal(batch.spans_of(some := np.arange(len(expected))[::3], some), expected[::3])
