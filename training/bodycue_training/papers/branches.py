"""The four CNNs of the `fusion` kind, one for each activity image."""

import torch
from torch import Tensor, nn

from bodycue_training.papers.images import KEPT_ROWS, SIGNALS, TRANSFORMS, ActivityImages

FILTERS, DENSE, DROPOUT = (32, 64, 128), 128, 0.5
# What three unpadded 3 x 3 convolutions, each pooled, leave of an image.
LAST_MAP = ((KEPT_ROWS - 14) // 8, (SIGNALS - 14) // 8)
_IMAGE_OF = dict(zip(TRANSFORMS, (0, 0, 1, 2), strict=True))


class Branch(nn.Module):
    """Activity images to the features (batch, 128) of one of them. `head` makes those logits."""

    def __init__(self, transform: str, labels: int) -> None:
        super().__init__()
        self.image = _IMAGE_OF[transform]
        layers: list[nn.Module] = []
        for before, after in zip((1, *FILTERS), FILTERS, strict=False):
            layers += [nn.Conv2d(before, after, 3), nn.MaxPool2d(2), nn.ReLU()]
        dense = nn.Linear(FILTERS[-1] * LAST_MAP[0] * LAST_MAP[1], DENSE)
        self.cnn = nn.Sequential(*layers, nn.Flatten(), dense, nn.ReLU())
        self.cnn.to(memory_format=torch.channels_last)
        self.head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(DENSE, labels))

    def forward(self, images: Tensor) -> Tensor:
        features: Tensor = self.cnn(images[:, self.image : self.image + 1])
        return features


class Branches(nn.Module):
    """Signal images to logits (batch, labels, 4). The branches share no weight, so each learns as if alone."""

    def __init__(self, images: ActivityImages, labels: int) -> None:
        super().__init__()
        self.images = images
        self.each = [Branch(transform, labels) for transform in TRANSFORMS]
        self._registered = nn.ModuleList(self.each)

    def forward(self, rows: Tensor) -> Tensor:
        images = self.images(rows)
        return torch.stack([branch.head(branch(images)) for branch in self.each], 2)

    def hidden_weights(self) -> list[str]:
        """The names of those between the first convolution and the head."""
        names = (name for name, each in self.named_parameters() if each.ndim > 1 and each.shape[1] > 1)
        return [name for name in names if ".cnn." in name]

    def alone(self, transform: str) -> nn.Module:
        """One branch as a classifier of its own, from signal images to probabilities."""
        branch = self.each[TRANSFORMS.index(transform)]
        return nn.Sequential(self.images, branch, branch.head, nn.Softmax(1))


class JoinedFeatures(nn.Module):
    """Signal images to the features of all branches side by side, (batch, 512): the early fusion.

    If the rows have a partner, the partner's 512 follow.
    """

    def __init__(self, branches: Branches) -> None:
        super().__init__()
        self.images, self.each = branches.images, nn.ModuleList(branches.each)

    def forward(self, rows: Tensor) -> Tensor:
        bodies = [rows]
        if self.images.paired:
            bodies.append(torch.cat([rows[..., SIGNALS:], rows[..., :SIGNALS]], 2))
        return torch.cat([branch(images) for images in map(self.images, bodies) for branch in self.each], 1)
