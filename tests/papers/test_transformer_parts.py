import numpy as np
import pytest
import torch

from bodycue.features import relative, track_rows
from bodycue.skeleton import Joint
from bodycue.sources.synthetic import perform
from bodycue_training.datasets import Sample
from bodycue_training.datasets.turning import turn
from bodycue_training.papers.clip_bodies import load_clip_bodies, rows_of
from bodycue_training.papers.transformer import HEADS, EncoderLayer
from bodycue_training.papers.windows import Progress, WindowExamples


def test_a_row_has_the_papers_features():
    joints = np.zeros((2, 25, 3), np.float32)
    joints[:, Joint.Head] = (0, 1, 0)
    joints[:, Joint.HandRight] = (1, 0, 0), (0, 1, 0.5)
    row = rows_of(relative.FEATURES, joints + np.float32([0.3, 0.1, 2]))[1]
    hand = relative.JOINTS.index(Joint.HandRight)
    positions, distances, angles, code = np.split(row, [90, 120, 150])
    np.testing.assert_allclose(positions.reshape(2, 15, 3)[:, hand], [(0, 0, 0.5), (0, 1, 0.5)], atol=1e-6)
    np.testing.assert_allclose(distances.reshape(2, 15)[:, hand], [0.5, 1.25**0.5], atol=1e-6)
    np.testing.assert_allclose(angles.reshape(2, 15)[:, hand], np.pi / 2, atol=1e-5)
    assert code.reshape(15, 3)[hand].tolist() == [-1, 1, 1]
    assert np.count_nonzero(code) == 3


def test_a_layer_is_torchs_post_norm_layer():
    ours = EncoderLayer(20).eval()
    theirs = torch.nn.TransformerEncoderLayer(20, HEADS, 40, activation="gelu", batch_first=True).eval()
    theirs.load_state_dict(dict(zip(theirs.state_dict(), ours.state_dict().values(), strict=True)))
    tokens = torch.randn(3, 7, 20)
    torch.testing.assert_close(ours(tokens), theirs(tokens))


def test_training_reads_the_rows_that_the_service_does():
    recording = perform(["wave"], fps=24)
    (track,) = load_clip_bodies([Sample("test", "wave", "", lambda: recording, "wave")], relative.FEATURES)
    served = track_rows(relative.FEATURES, recording, recording.ids[0])
    np.testing.assert_allclose(rows_of(relative.FEATURES, track.joints), served, atol=1e-6)


def test_turning_keeps_heights_and_the_centre():
    joints = np.float32([[1, 0, 3], [-1, 2, 3], [np.nan] * 3])
    np.testing.assert_allclose(turn(joints, 90), [[0, 0, 2], [0, 2, 4], [np.nan] * 3], atol=1e-6)


def test_only_windows_over_the_movement_hold_it():
    joints = np.zeros((90, 25, 3), np.float32)
    joints[:, Joint.HandLeft, 1] = np.clip(np.arange(90) - 40, 0, 10) / 10
    held = Progress.of(joints, 15).held(30)
    assert held[[0, 39, 85, -1]] == pytest.approx(0, abs=0.01)
    assert held[[55, 69]] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("seconds", [0, 0.2, 9])
def test_clips_of_any_length_give_windows_and_none(seconds):
    recording = perform(["wave", "wave", "wave"]).between(1, 1 + seconds)
    tracks = load_clip_bodies([Sample("test", "wave", "", lambda: recording, "wave")], relative.FEATURES)
    examples = WindowExamples(tracks, relative.FEATURES, 20)
    rows, places = examples.draw(np.random.default_rng(0), 100)
    assert examples.labels == ("none", "wave")
    assert rows.shape == (100, 20, 195)
    assert np.isfinite(rows).all()
    assert 15 < places.sum() < 85
