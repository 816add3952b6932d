"""Storing and running the CNNs in eight bits."""

import copy
import logging
import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from torch import Tensor, nn

from bodycue.arrays import Floats
from bodycue_training.papers.branches import LAST_MAP, Branches

# Pooling drops odd edges, so only this much of an image reaches the last map.
_READ = tuple(8 * size + 14 for size in LAST_MAP)


class WideFeatures(nn.Module):
    """The same numbers as `JoinedFeatures`, from CNNs that each take four channels and ignore three.

    ONNX Runtime's fast eight-bit convolution needs channels in fours: with one, the first layer takes twice as long.
    """

    def __init__(self, branches: Branches) -> None:
        super().__init__()
        self.images, self.each = branches.images, nn.ModuleList()
        for branch in branches.each:
            wide = copy.deepcopy(branch.cnn)
            first = wide.get_submodule("0")
            first.weight = nn.Parameter(first.get_parameter("weight") * torch.eye(4)[branch.image, :, None, None])
            self.each.append(wide)

    def forward(self, rows: Tensor) -> Tensor:
        images = self.images(rows)[..., : _READ[0], : _READ[1]]
        channels = torch.cat([images, images[:, :1]], 1)
        return torch.cat([cnn(channels) for cnn in self.each], 1)


class _Calibration(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, rows: Floats) -> None:
        self._remaining = iter(rows)

    def get_next(self) -> dict[str, Floats] | None:
        return next(({"rows": each[None]} for each in self._remaining), None)


def quantize_cnns(graph: onnx.ModelProto, typical: Floats) -> onnx.ModelProto:
    """Fix the ranges of the CNNs of `WideFeatures` on the rows `typical`, not anew for each input."""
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
                nodes_to_quantize=[node.name for node in graph.graph.node if "/each." in node.name],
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
