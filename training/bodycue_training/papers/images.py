"""From the signal image to the four activity images."""

import numpy as np
import scipy.fft
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

FRAMES, SIGNALS = 159, 75
TRANSFORMS = ("dft", "fft", "dct", "dst")

# Coefficients well above this many metres count by their logarithm; those below it are mostly jitter.
KNEE = 0.05
# In standard deviations. A bounded range is what lets the images be stored in eight bits.
LIMIT = 5.0


def _tensor(matrix: ArrayLike) -> Tensor:
    return torch.tensor(np.ascontiguousarray(matrix), dtype=torch.float32)


def _bases(size: int) -> Tensor:
    """Orthonormal (4, size, size) matrices: the real and imaginary DFT with frequency 0 in the middle, DCT and DST."""
    identity = np.eye(size)
    fourier = scipy.fft.fftshift(scipy.fft.fft(identity, axis=0, norm="ortho"), axes=0)
    cosine, sine = (transform(identity, axis=0, norm="ortho") for transform in (scipy.fft.dct, scipy.fft.dst))
    return _tensor([fourier.real, fourier.imag, cosine, sine])


class ActivityImages(nn.Module):
    """Signal images (batch, 159, 75) to (batch, 3, 159, 75): the DFT's magnitude, the DCT and the DST.

    The FFT is an algorithm for the DFT, so both branches read the first image. The transforms are matrix products,
    which every ONNX runtime has. Each pixel is standardised as it is in the rows `typical`. The body's mean
    position is taken out first, so that its place in the room means nothing.
    """

    over_time: Tensor
    over_signals: Tensor
    mean: Tensor
    spread: Tensor

    def __init__(self, typical: Tensor) -> None:
        super().__init__()
        self.register_buffer("over_time", _bases(FRAMES))
        self.register_buffer("over_signals", _bases(SIGNALS).mT.contiguous())
        scaled = self._scaled(typical)
        self.register_buffer("mean", scaled.mean(0))
        self.register_buffer("spread", scaled.std(0) + 0.3)

    def spectra(self, rows: Tensor) -> Tensor:
        """The three transforms, before any scaling."""
        real, imaginary, cosine, sine = (self.over_time @ rows[:, None]).unbind(1)
        by_real, by_imaginary, by_cosine, by_sine = self.over_signals
        power = (real @ by_real - imaginary @ by_imaginary) ** 2 + (real @ by_imaginary + imaginary @ by_real) ** 2
        return torch.stack([power.sqrt(), cosine @ by_cosine, sine @ by_sine], 1)

    def _scaled(self, rows: Tensor) -> Tensor:
        centre = rows.mean(1).reshape(-1, SIGNALS // 3, 3).mean(1)
        spectra = self.spectra(rows - centre.repeat(1, SIGNALS // 3)[:, None])
        return spectra.sign() * (1 + spectra.abs() / KNEE).log()

    def forward(self, rows: Tensor) -> Tensor:
        # Sixteen bits cannot hold a millimetre beside a distance of metres.
        with torch.autocast(rows.device.type, enabled=False):
            return ((self._scaled(rows) - self.mean) / self.spread).clamp(-LIMIT, LIMIT)
