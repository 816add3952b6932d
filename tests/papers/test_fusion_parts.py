import numpy as np
import pytest
import scipy.fft
import torch

from bodycue.features import signal
from bodycue_training.papers.branches import Branches, JoinedFeatures
from bodycue_training.papers.fitting import export_scores
from bodycue_training.papers.images import ActivityImages
from bodycue_training.papers.svm import SvmScores, fit_svm


@pytest.fixture(scope="module")
def rows():
    return torch.randn(4, 159, 75, generator=torch.Generator().manual_seed(0))


def test_the_images_are_the_slow_rows_of_scipys_transforms(rows):
    image = rows[0].numpy()
    expected = [
        np.abs(scipy.fft.fftshift(scipy.fft.fft2(image, norm="ortho")))[79 - 15 : 79 + 15],
        scipy.fft.dctn(image, norm="ortho")[:30],
        scipy.fft.dstn(image, norm="ortho")[:30],
    ]
    np.testing.assert_allclose(ActivityImages(rows).spectra(rows)[0], expected, atol=1e-4)


@pytest.mark.parametrize("points", [25, 50])
def test_the_place_in_the_room_changes_no_image(points):
    rows = torch.randn(4, 159, 3 * points, generator=torch.Generator().manual_seed(0))
    images, elsewhere = ActivityImages(rows), rows + torch.tensor([1.5, -0.4, 3]).repeat(points)
    torch.testing.assert_close(images(elsewhere), images(rows), atol=5e-3, rtol=0)


def test_an_image_shows_on_which_side_the_partner_stands_unless_they_are_far_off(rows):
    def image(partner_x):
        body = rows[0].numpy().reshape(1, 159, 25, 3)
        samples = np.concatenate([body, body + np.float32([partner_x, 0, 0])], 2)
        paired = torch.from_numpy(signal.WITH_PARTNER.compute(np.concatenate([samples[:, :1], samples], 1), None))
        return ActivityImages(rows)(paired)

    assert (image(1) - image(-1)).abs().max() > 10
    torch.testing.assert_close(image(4), ActivityImages(rows)(rows[:1]), atol=1e-3, rtol=0)


def test_the_fusion_joins_the_features_of_both_people(rows):
    both = torch.cat([rows[:2], rows[2:]], 2)
    joined = JoinedFeatures(Branches(ActivityImages(both), 2))
    assert joined(both).shape == (2, 1024)
    torch.testing.assert_close(joined(both)[:, 512:], joined(both.roll(75, 2))[:, :512])


def test_jitter_stays_quiet_beside_the_movement(rows):
    movement = rows[:, :1] * torch.linspace(0, 0.3, 159)[:, None]
    jittering = movement + 0.003 * rows
    images = ActivityImages(jittering)
    assert (images(jittering) - images(movement)).std() < 0.05 * images(jittering).std()


def test_the_cnns_have_the_papers_layers_and_muon_moves_the_hidden_ones(rows):
    branches = Branches(ActivityImages(rows), 5).eval()
    weights = [tuple(each.shape) for name, each in branches.each[0].named_parameters() if name.endswith("weight")]
    assert weights == [(32, 1, 3, 3), (64, 32, 3, 3), (128, 64, 3, 3), (128, 128 * 2 * 7), (5, 128)]
    assert [tuple(branches.get_parameter(name).shape) for name in branches.hidden_weights()] == weights[1:4] * 4
    assert JoinedFeatures(branches)(rows).shape == (4, 512)


@pytest.mark.parametrize("labels", [2, 3, 9])
def test_the_exported_svm_predicts_as_scikit_learn_does_even_when_votes_tie(labels):
    import onnxruntime

    rng = np.random.default_rng(labels)
    # Random labels leave the one-against-one decisions contradicting each other.
    pipeline = fit_svm(rng.normal(3, 2, (300, 90)).astype(np.float32), np.arange(300) % labels)
    features = torch.tensor(rng.normal(3, 2, (400, 90)), dtype=torch.float32)
    svm = SvmScores(pipeline)
    if labels > 2:
        assert ((svm.margins(features) > 0).sum(2).amax(1) < labels - 1).any()
    session = onnxruntime.InferenceSession(export_scores(svm, features[:8]).SerializeToString())
    scores = session.run(None, {"rows": features.numpy()})[0]
    np.testing.assert_array_equal(scores.argmax(1), pipeline.predict(features.double().numpy()))
    np.testing.assert_allclose(scores.sum(1), 1, atol=1e-5)
