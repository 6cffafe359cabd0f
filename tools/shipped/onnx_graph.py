"""Writes an ONNX graph step by step. A traced one would not be sure to use ONNX Runtime's fused steps."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from tweetsent_core.arrays import Floats

# With all eight bits, sums overflow on processors that lack VNNI.
LARGEST_WEIGHT = 63
FUSED = ("MatMulIntegerToFloat", "MultiHeadAttention", "BiasGelu")


class Graph:
    def __init__(self, nodes: list[Any] | None = None, constants: list[Any] | None = None) -> None:
        self.nodes, self.constants = nodes or [], constants or []

    def step(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node and gives its output's name. An input is such a name, or an array."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain, output = "com.microsoft" if operator in FUSED else "", f"step{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def model(self, output: str, width: int) -> onnx.ModelProto:
        """It takes the `pieces` of posts of one length, and the `places` 0, 1, 2 and so on in one row."""
        inputs = [
            helper.make_tensor_value_info("pieces", TensorProto.INT64, ["posts", "length"]),
            helper.make_tensor_value_info("places", TensorProto.INT64, [1, "length"]),
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["posts", width])]
        return helper.make_model(
            helper.make_graph(self.nodes, "encoder", inputs, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=8,
        )

    def _constant(self, value: Any) -> str:
        value = np.asarray(value)
        value = value.astype(np.float32) if value.dtype == float else value
        self.constants.append(numpy_helper.from_array(value.copy(), f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)


def int8_weights(weights: Floats) -> tuple[Any, Floats]:
    """Whole numbers, and a scale for each column."""
    scales = np.abs(weights).max(axis=0) / LARGEST_WEIGHT
    return (weights / scales).round().astype(np.int8), scales.astype(np.float32)
