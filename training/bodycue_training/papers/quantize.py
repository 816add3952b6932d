"""Storing and running the CNNs in eight bits."""

import logging
import tempfile
from pathlib import Path

import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from bodycue.arrays import Floats


class _Calibration(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, rows: Floats) -> None:
        self._remaining = iter(rows)

    def get_next(self) -> dict[str, Floats] | None:
        return next(({"rows": each[None]} for each in self._remaining), None)


def quantize_cnns(graph: onnx.ModelProto, typical: Floats) -> onnx.ModelProto:
    """Fix the CNNs' ranges on the rows `typical`, so that no input changes how another is rounded."""
    # The last ReLU is left out, so that the features are not rounded.
    nodes = [node for node in graph.graph.node if "/cnn/" in node.name]
    logging.getLogger().addFilter(_not_advice)
    try:
        with tempfile.TemporaryDirectory() as folder:
            plain, quantized = Path(folder, "plain.onnx"), Path(folder, "quantized.onnx")
            onnx.save(graph, plain)
            quantize_static(
                plain,
                quantized,
                _Calibration(typical),
                op_types_to_quantize=["Conv", "Relu", "MaxPool", "Gemm"],
                nodes_to_quantize=[node.name for node in nodes],
                per_channel=True,
                # Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
                reduce_range=True,
                activation_type=QuantType.QUInt8,
                weight_type=QuantType.QInt8,
            )
            return onnx.load(quantized)
    finally:
        logging.getLogger().removeFilter(_not_advice)


def _not_advice(record: logging.LogRecord) -> bool:
    """ONNX Runtime always advises a pre-processing step, which this graph does not need."""
    return "pre-processing" not in record.getMessage()
