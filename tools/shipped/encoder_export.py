"""Makes the fine-tuned network small and quick: fewer word pieces, int8 weights, an ONNX graph."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from tools.shipped.encoder_training import HALVED_FROM_LAYER
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dependencies import wordfreq_zipfs

# The base model learned these beside our three, and wordfreq says which pieces they need.
OTHER_LANGUAGES = (
    "pt", "it", "fr", "de", "nl", "ca", "ro", "pl", "cs", "sk", "sl", "sv", "da", "nb", "fi", "hu", "lt",
    "lv", "tr", "ms", "vi", "ru", "uk", "bg", "el", "ar", "fa", "he", "hi", "ur", "ja", "ko", "zh",
)  # fmt: skip
MOST_PIECES = 76_000
# A piece that one of our languages uses this often, for each piece of text, is always kept.
OWN_RATE = 2e-7


def kept_pieces(tokenizer: Tokenizer, sentences: Iterable[list[str]]) -> list[int]:
    """The special pieces, those of our languages' `sentences`, and then the commonest of the others'."""
    rates: Counter[int] = Counter()
    for texts in sentences:
        uses = Counter(piece for encoded in tokenizer.encode_batch(texts) for piece in encoded.ids)
        least = OWN_RATE * uses.total()
        rates.update({piece: 1 for piece, count in uses.items() if count >= least})
    for code in OTHER_LANGUAGES:
        zipfs = wordfreq_zipfs(code)
        for encoded, zipf in zip(tokenizer.encode_batch(list(zipfs)), zipfs.values(), strict=True):
            rates.update(dict.fromkeys(encoded.ids, 10 ** (zipf - 9)))
    rates.update(dict.fromkeys(tokenizer.get_added_tokens_decoder(), 1))
    return sorted(piece for piece, _ in rates.most_common(MOST_PIECES))


def cut_tokenizer(tokenizer: Tokenizer, kept: list[int]) -> bytes:
    data = json.loads(tokenizer.to_str())
    data["model"]["vocab"] = [data["model"]["vocab"][piece] for piece in kept]
    for token in data["added_tokens"]:
        token["id"] = kept.index(token["id"])
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()


def heads(layer: Any) -> dict[str, Any]:
    """Each language's calibration is fitted later, when its fast model is there."""
    coef, intercept = (part.detach().numpy().astype(float).round(5) for part in (layer.weight, layer.bias))
    return {
        name: {
            "coef": own.tolist(),
            "intercept": bias.tolist(),
            "calibration": {ANY_LANGUAGE: [1, [0, 0, 0]]},
        }
        for name, own, bias in zip(("post", "target"), np.split(coef, 2), np.split(intercept, 2), strict=True)
    }


def int8_graph(body: Any, kept: list[int]) -> bytes:
    """One post's pieces in, their mean vector out.

    It is written out rather than traced, so that ONNX Runtime's fused steps are sure to be used.
    """
    weights = {name: value.numpy() for name, value in body.state_dict().items()}
    nodes, constants = list[Any](), list[Any]()

    def constant(value: Any) -> str:
        constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(constants)}"))
        return str(constants[-1].name)

    def step(operator: str, *inputs: Any, fused: bool = False, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else constant(each) for each in inputs]
        domain = "com.microsoft" if fused else ""
        nodes.append(helper.make_node(operator, names, [f"n{len(nodes)}"], domain=domain, **attributes))
        return str(nodes[-1].output[0])

    def add_and_norm(new: str, old: str, norm: str, bias: Any) -> str:
        scale, shift = weights[f"{norm}.LayerNorm.weight"], weights[f"{norm}.LayerNorm.bias"]
        epsilon = body.config.layer_norm_eps
        return step("SkipLayerNormalization", new, old, scale, shift, bias, fused=True, epsilon=epsilon)

    def dense(states: str, name: str) -> str:
        return step("MatMul", states, weights[f"{name}.dense.weight"].T)

    vectors = weights["embeddings.word_embeddings.weight"][kept]
    scales = np.abs(vectors).max(axis=1, keepdims=True) / 127
    rounded = step("Gather", (vectors / scales).round().astype(np.int8), "pieces")
    words = step("Mul", step("Cast", rounded, to=TensorProto.FLOAT), step("Gather", scales, "pieces"))
    places = step("Gather", weights["embeddings.position_embeddings.weight"][:128], "places")
    states = add_and_norm(words, places, "embeddings", weights["embeddings.token_type_embeddings.weight"][0])
    for number in range(len(body.encoder.layer)):
        if number == HALVED_FROM_LAYER:
            turned = step("Transpose", states, perm=[0, 2, 1])
            halved = step("AveragePool", turned, kernel_shape=[2], strides=[2], auto_pad="SAME_UPPER")
            states = step("Transpose", halved, perm=[0, 2, 1])
        layer = f"encoder.layer.{number}"
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        joined = [
            np.concatenate([weights[f"{part}.{kind}"] for part in parts]).T for kind in ("weight", "bias")
        ]
        mixed = step("Attention", states, *joined, fused=True, num_heads=body.config.num_attention_heads)
        name = f"{layer}.attention.output"
        states = add_and_norm(dense(mixed, name), states, name, weights[f"{name}.dense.bias"])
        name = f"{layer}.intermediate"
        wide = step("BiasGelu", dense(states, name), weights[f"{name}.dense.bias"], fused=True)
        name = f"{layer}.output"
        states = add_and_norm(dense(wide, name), states, name, weights[f"{name}.dense.bias"])
    mean = step("ReduceMean", states, axes=[1], keepdims=0)

    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, [1, "length"]) for n in ("pieces", "places")
    ]
    output = helper.make_tensor_value_info(mean, TensorProto.FLOAT, [1, body.config.hidden_size])
    model = helper.make_model(
        helper.make_graph(nodes, "encoder", inputs, [output], constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    with tempfile.TemporaryDirectory() as folder:
        quantize_dynamic(
            model,
            Path(folder, "int8.onnx"),
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            # With all eight bits, sums overflow on processors that lack VNNI.
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        return Path(folder, "int8.onnx").read_bytes()
