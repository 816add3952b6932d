import numpy as np
import pytest
import scipy.fft
import torch

from bodycue_training.papers.branches import Branches, JoinedFeatures
from bodycue_training.papers.fitting import export_scores
from bodycue_training.papers.images import ActivityImages
from bodycue_training.papers.quantize import WideFeatures
from bodycue_training.papers.svm import SvmScores, fit_svm


@pytest.fixture(scope="module")
def rows():
    return torch.randn(4, 159, 75, generator=torch.Generator().manual_seed(0))


def test_the_images_are_scipys_transforms(rows):
    signal = rows[0].numpy()
    expected = [
        np.abs(scipy.fft.fftshift(scipy.fft.fft2(signal, norm="ortho"))),
        scipy.fft.dctn(signal, norm="ortho"),
        scipy.fft.dstn(signal, norm="ortho"),
    ]
    np.testing.assert_allclose(ActivityImages(rows).spectra(rows)[0], expected, atol=1e-4)


def test_the_place_in_the_room_changes_no_image(rows):
    images = ActivityImages(rows)
    torch.testing.assert_close(images(rows + torch.tensor([1.5, -0.4, 3]).repeat(25)), images(rows), atol=5e-3, rtol=0)


def test_the_cnns_have_the_papers_shape_and_widening_changes_nothing(rows):
    branches = Branches(ActivityImages(rows), 5).eval()
    weights = [tuple(each.shape) for name, each in branches.each[0].named_parameters() if name.endswith("weight")]
    assert weights == [(32, 1, 3, 3), (64, 32, 3, 3), (128, 64, 3, 3), (128, 128 * 18 * 7), (5, 128)]
    joined = JoinedFeatures(branches)(rows)
    assert joined.shape == (4, 512)
    torch.testing.assert_close(WideFeatures(branches)(rows), joined)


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
