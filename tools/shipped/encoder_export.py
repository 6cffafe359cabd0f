"""Writes the encoders as ONNX graphs that multiply in int8.

The scales of the activations are fixed beforehand, so posts can share a run without swaying each other.
A few channels of a transformer are far larger than the rest, and would leave the others no bits. So part of
each channel's size is moved into the weights, as in SmoothQuant (Xiao and others 2023).
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
import transformers
from onnx import TensorProto
from onnx.external_data_helper import set_external_data

from tools.shipped.encoder_training import HALVED_FROM_LAYER, PADDING, TwoHeads, padded
from tools.shipped.onnx_graph import Graph, int8_weights
from tweetsent_core.arrays import Floats
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_plugins.classifiers.multilingual import LONGEST_WINDOW

SMALL_BASE, SMALL_FROZEN_LAYERS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 3
# The power of a channel's range that is moved into the weights.
SMOOTHING = 0.6


class Ranges(NamedTuple):
    """What each channel of a linear layer's input was seen to hold."""

    low: Floats
    high: Floats
    mean: Floats

    def smoothing(self, centre: Floats | float) -> Floats:
        reach: Floats = np.maximum(np.maximum(self.high - centre, centre - self.low), 1e-3)
        return reach**SMOOTHING


def input_ranges(body: Any, read: Callable[[Any, Any], Any], posts: Sequence[list[int]]) -> dict[str, Ranges]:
    """For each linear layer of `body`, while `read` is given the pieces and masks of the posts."""
    seen: dict[str, list[Any]] = {}

    def note(name: str, _: Any, inputs: Any) -> None:
        values = inputs[0].flatten(end_dim=1)
        seen.setdefault(name, []).append(torch.stack([values.amin(0), values.amax(0), values.mean(0)]))

    linear = ((name, module) for name, module in body.named_modules() if isinstance(module, torch.nn.Linear))
    hooks = [module.register_forward_pre_hook(partial(note, name)) for name, module in linear]
    with torch.no_grad():
        for length in sorted(set(map(len, posts))):
            read(*padded([post for post in posts if len(post) == length]))
    for hook in hooks:
        hook.remove()
    stacked = {name: torch.stack(runs).numpy() for name, runs in seen.items()}
    return {name: Ranges(s[:, 0].min(0), s[:, 1].max(0), s[:, 2].mean(0)) for name, s in stacked.items()}


class Scaled(NamedTuple):
    """A value in the graph, from which the network's own is `name * scale + shift`."""

    name: str
    scale: Floats
    shift: Floats


def sentiment_graph(network: TwoHeads, posts: Sequence[list[int]]) -> bytes:
    """Posts' pieces in, each post's mean vector out. The activations' scales are set on `posts`."""
    graph, packed, embeddings = Graph(), network.packed, network.body.embeddings
    step, layers = graph.step, Layers(graph, network.body, input_ranges(network.body, network.embed, posts))
    codes = step("Cast", step("Gather", packed.codes, "pieces"), to=TensorProto.INT32)
    levels = step("Reshape", step("Gather", packed.levels, codes), np.array([0, 0, -1]))
    words = step(
        "Mul", step("Mul", levels, step("Gather", packed.row_scales, "pieces")), packed.column_scales
    )
    # The base model counts places from just after its padding piece.
    places = embeddings.position_embeddings.weight[PADDING + 1 :] + embeddings.token_type_embeddings.weight[0]
    places = step("Gather", places.numpy()[:LONGEST_WINDOW] + packed.column_means, "places")
    states = layers.norm(step("Add", words, places), "embeddings", "encoder.layer.0.attention.self.query")
    return layers.finished(states, 0, HALVED_FROM_LAYER)


def topic_graph(small_encoder: Path, sentences: list[str]) -> bytes:
    """The small encoder's base model, which knows topics. Only its upper layers need to be stored.

    Fine-tuning left the embeddings and the lower layers as they were, so the graph points into that file.
    """
    body = transformers.AutoModel.from_pretrained(SMALL_BASE, add_pooling_layer=False).eval()
    posts = transformers.AutoTokenizer.from_pretrained(SMALL_BASE)(sentences, truncation=True)["input_ids"]
    stored = small_encoder.read_bytes()
    lower = onnx.load_from_string(stored).graph
    norms = [node.output[0] for node in lower.node if node.op_type == "SkipLayerNormalization"]
    needed, nodes = {(output := norms[2 * SMALL_FROZEN_LAYERS])}, list[Any]()
    for node in reversed(lower.node):
        if not needed.isdisjoint(node.output):
            needed.update(node.input)
            nodes.insert(0, node)
    constants = [constant for constant in lower.initializer if constant.name in needed]
    for constant in constants:
        if constant.data_type == TensorProto.INT8 and len(constant.dims) == 2:
            set_external_data(
                constant, small_encoder.name, stored.index(constant.raw_data), len(constant.raw_data)
            )
            constant.ClearField("raw_data")
    layers = Layers(Graph(nodes, constants), body, input_ranges(body, body, posts))
    width = body.config.hidden_size
    return layers.finished(Scaled(output, np.ones(width), np.zeros(width)), SMALL_FROZEN_LAYERS)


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


class Layers:
    """Adds a transformer's layers to a graph."""

    def __init__(self, graph: Graph, body: Any, ranges: dict[str, Ranges]) -> None:
        self._graph, self._config, self._ranges = graph, body.config, ranges
        self._weights = {name: value.numpy() for name, value in body.state_dict().items()}

    def finished(self, states: Scaled, first: int, halved_from: int | None = None) -> bytes:
        """The graph, with the layers from the `first` on and the mean of their output."""
        step, count = self._graph.step, self._config.num_hidden_layers
        for number in range(first, count):
            if number == halved_from:
                turned = step("Transpose", states.name, perm=[0, 2, 1])
                halved = step("AveragePool", turned, kernel_shape=[2], strides=[2], auto_pad="SAME_UPPER")
                states = states._replace(name=step("Transpose", halved, perm=[0, 2, 1]))
            layer = f"encoder.layer.{number}"
            following = f"encoder.layer.{number + 1}.attention.self.query" if number + 1 < count else None
            states = self._feed_forward(self._attention(states, layer), layer, following)
        mean = step("ReduceMean", states.name, axes=[1], keepdims=0)
        return bytes(self._graph.model(mean, self._config.hidden_size).SerializeToString())

    def _attention(self, states: Scaled, layer: str) -> Scaled:
        own, output = f"{layer}.attention.self", f"{layer}.attention.output"
        quantized = self._quantized(states, f"{own}.query")
        # Attention only averages the values, so their scale and shift pass through it.
        seen = self._ranges[f"{output}.dense"]
        scale = seen.smoothing(seen.mean)
        query, key = (self._linear(quantized, states, f"{own}.{part}") for part in ("query", "key"))
        value = self._linear(quantized, states, f"{own}.value", -seen.mean, 1 / scale)
        heads = self._config.num_attention_heads
        mixed = Scaled(
            self._graph.step("MultiHeadAttention", query, key, value, num_heads=heads), scale, seen.mean
        )
        return self._add_and_norm(mixed, states, output, f"{layer}.intermediate.dense")

    def _feed_forward(self, states: Scaled, layer: str, following: str | None) -> Scaled:
        name, step = f"{layer}.intermediate.dense", self._graph.step
        wide = self._linear(self._quantized(states, name), states, name)
        scale = self._ranges[f"{layer}.output.dense"].smoothing(0.0)
        wide = step("Mul", step("BiasGelu", wide, np.zeros_like(scale)), 1 / scale)
        return self._add_and_norm(
            Scaled(wide, scale, np.zeros_like(scale)), states, f"{layer}.output", following
        )

    def _add_and_norm(self, new: Scaled, old: Scaled, block: str, following: str | None) -> Scaled:
        name, step = f"{block}.dense", self._graph.step
        added = self._linear(self._quantized(new, name), new, name, old.shift)
        return self.norm(step("Add", added, step("Mul", old.name, old.scale)), block, following)

    def norm(self, values: str, block: str, following: str | None) -> Scaled:
        """Its output is centred and smoothed for the `following` linear layer, at no cost."""
        gain, bias = (self._weights[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias"))
        shift = self._ranges[following].mean if following else np.zeros_like(bias)
        scale = self._ranges[following].smoothing(shift) if following else np.ones_like(gain)
        epsilon = self._config.layer_norm_eps
        normed = self._graph.step(
            "LayerNormalization", values, gain / scale, (bias - shift) / scale, epsilon=epsilon
        )
        return Scaled(normed, scale, shift)

    def _quantized(self, values: Scaled, name: str) -> tuple[str, Floats, Any]:
        """The input of a linear layer in bytes, with their step and their zero."""
        seen = self._ranges[name]
        low, high = (
            ((seen.low - values.shift) / values.scale).min(),
            ((seen.high - values.shift) / values.scale).max(),
        )
        size = np.array((high - low) / 255, np.float32)
        zero = np.array(round(-low / size), np.uint8)
        return self._graph.step("QuantizeLinear", values.name, size, zero), size, zero

    def _linear(
        self, quantized: tuple[str, Floats, Any], of: Scaled, name: str, plus: Any = 0.0, times: Any = 1.0
    ) -> str:
        """The layer's output for the network's own values, `plus` one vector and then `times` another."""
        weights, (values, size, zero) = self._weights[f"{name}.weight"].T, quantized
        whole, scales = int8_weights(weights * of.scale[:, None] * times)
        # Rounding must not move the mean output.
        mean = self._ranges[name].mean
        bias = (self._weights[f"{name}.bias"] + mean @ weights + plus) * times
        bias -= (mean - of.shift) / of.scale @ (whole * scales)
        return self._graph.step("MatMulIntegerToFloat", values, whole, size, scales, zero, "", bias)
