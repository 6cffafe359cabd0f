"""Runs the shipped encoder on ONNX Runtime. tools/shipped makes its files."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, Final

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.packs.folder import RESOURCES

# Stored models name this folder, so another encoder must get another one.
SHIPPED_ENCODER: Final = "multilingual-1"
GRAPH, TOKENIZER, HEADS = "encoder.onnx", "tokenizer.json", "heads.json"
# A long post is read by its opening and its end.
OPENING_PIECES, CLOSING_PIECES = 64, 32
LONGEST_SENTENCE = 2_000
POSTS_PER_TASK = 16


class Network:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        # For a program that loaded it before tweetsent, and for the builds that ignore the environment.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(folder / GRAPH), options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._unknown = self._tokenizer.token_to_id("<unk>")
        self._width = self._session.get_outputs()[0].shape[1]
        self.heads: dict[str, Any] = json.loads((folder / HEADS).read_bytes())

    def vectors(self, sentences: Sequence[str]) -> Floats:
        """A row for each sentence. It is NaN where most of the sentence is in a script with no pieces."""
        rows = {sentence: row for row, sentence in enumerate(dict.fromkeys(sentences))}
        distinct = list(rows)
        tasks = [distinct[start : start + POSTS_PER_TASK] for start in range(0, len(rows), POSTS_PER_TASK)]
        if len(tasks) > 1:
            from loky import cpu_count

            with ThreadPoolExecutor(cpu_count()) as threads:
                parts = list(threads.map(self._vectors, tasks))
        else:
            parts = [self._vectors(distinct)]
        found: Floats = np.concatenate(parts)[[rows[sentence] for sentence in sentences]]
        return found

    def _vectors(self, sentences: list[str]) -> Floats:
        """One at a time: int8 scales are set for each run, so a batch would let posts sway each other."""
        found = np.full((len(sentences), self._width), np.nan, np.float32)
        for row, sentence in enumerate(sentences):
            if len(sentence) > LONGEST_SENTENCE:
                sentence = f"{sentence[: LONGEST_SENTENCE // 2]} {sentence[-LONGEST_SENTENCE // 2 :]}"
            encoded = self._tokenizer.encode(sentence)
            pieces = encoded.ids
            if self._unknown in pieces and self._is_mostly_unknown(sentence, encoded):
                continue
            pieces[OPENING_PIECES:-CLOSING_PIECES] = []
            inputs = {
                "pieces": np.array([pieces], np.int64),
                "places": np.arange(len(pieces), dtype=np.int64)[None],
            }
            found[row] = self._session.run(None, inputs)[0]
        return found

    def _is_mostly_unknown(self, sentence: str, encoded: Any) -> bool:
        spans = (
            span for piece, span in zip(encoded.ids, encoded.offsets, strict=True) if piece == self._unknown
        )
        unknown = sum(letter.isalpha() for start, end in spans for letter in sentence[start:end])
        return unknown > max(sum(map(str.isalpha, sentence)) / 2, 3)


@cache
def network(name: str) -> Network:
    """Every language's model shares it."""
    return Network(RESOURCES / "encoders" / name)
