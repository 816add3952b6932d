"""From the signal image to the four activity images."""

import numpy as np
import scipy.fft
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from bodycue.skeleton import JOINT_COUNT

FRAMES, SIGNALS = 159, 75
TRANSFORMS = ("dft", "fft", "dct", "dst")
#: An activity image keeps this many of its 159 rows, up to 15 cycles a clip. The faster ones hold the tracker's jitter.
KEPT_ROWS = 30


def _tensor(matrix: ArrayLike) -> Tensor:
    return torch.tensor(np.ascontiguousarray(matrix), dtype=torch.float32)


def _bases(size: int, kept: int) -> Tensor:
    """The `kept` lowest frequencies of the orthonormal transforms, (4, kept, size).

    They are the real and imaginary DFT with frequency 0 in the middle, the DCT and the DST.
    """
    identity = np.eye(size)
    fourier = scipy.fft.fft(identity, axis=0, norm="ortho")[np.arange(kept) - kept // 2]
    cosine, sine = (transform(identity, axis=0, norm="ortho")[:kept] for transform in (scipy.fft.dct, scipy.fft.dst))
    return _tensor([fourier.real, fourier.imag, cosine, sine])


def _centred(rows: Tensor) -> Tensor:
    """The signal image, from the mean place of the person's hips and, if the rows have them, their partner's."""
    centre = rows.mean(1).reshape(-1, rows.shape[2] // SIGNALS, SIGNALS)[..., :3].mean(1)
    return rows[..., :SIGNALS] - centre.repeat(1, JOINT_COUNT)[:, None]


class ActivityImages(nn.Module):
    """Rows of either `signal` feature set to (batch, 3, KEPT_ROWS, 75): the DFT's log magnitude, the DCT and the DST.

    The FFT is an algorithm for the DFT, so both branches read the first image. The transforms are matrix products,
    which every ONNX runtime has. The mean image of the rows `typical` is taken out. All of an image's pixels are
    divided by one number: a number for each would make the jitter as loud as the movement.
    """

    over_time: Tensor
    over_signals: Tensor
    mean: Tensor
    spread: Tensor

    def __init__(self, typical: Tensor) -> None:
        super().__init__()
        self.paired = typical.shape[2] > SIGNALS
        self.register_buffer("over_time", _bases(FRAMES, KEPT_ROWS))
        self.register_buffer("over_signals", _bases(SIGNALS, SIGNALS).mT.contiguous())
        unscaled = self._unscaled(typical)
        self.register_buffer("mean", unscaled.mean(0))
        self.register_buffer("spread", (unscaled - self.mean).std((0, 2, 3))[:, None, None] + 1e-3)

    def spectra(self, signals: Tensor) -> Tensor:
        """The three transforms of (batch, 159, 75), before any scaling."""
        real, imaginary, cosine, sine = (self.over_time @ signals[:, None]).unbind(1)
        by_real, by_imaginary, by_cosine, by_sine = self.over_signals
        power = (real @ by_real - imaginary @ by_imaginary) ** 2 + (real @ by_imaginary + imaginary @ by_real) ** 2
        return torch.stack([power.sqrt(), cosine @ by_cosine, sine @ by_sine], 1)

    def _unscaled(self, rows: Tensor) -> Tensor:
        spectra = self.spectra(_centred(rows))
        return torch.cat([(1 + spectra[:, :1]).log(), spectra[:, 1:]], 1)

    def forward(self, rows: Tensor) -> Tensor:
        # Sixteen bits cannot hold a millimetre beside a distance of metres.
        with torch.autocast(rows.device.type, enabled=False):
            return (self._unscaled(rows) - self.mean) / self.spread
