from functools import partial

import numpy as np
import pytest
import torch

from bodycue.recognition import load_model
from bodycue.sources.synthetic import perform
from bodycue_training import run as runs
from bodycue_training.datasets import Sample
from bodycue_training.run import Run
from bodycue_training.stream import fit_live, live
from bodycue_training.stream.fitting import export, new_network
from bodycue_training.stream.marks import COUNTED, SUSTAINED
from bodycue_training.stream.network import WINDOW, first_state

RULES = {"kick": COUNTED, "wave": SUSTAINED}
SAMPLES = [Sample("own", move, "", partial(perform, [move]), move) for move in RULES]


def test_fine_tuning_starts_from_the_very_weights_of_the_file(tmp_path):
    base = load_model("everyday")
    labels = list(reversed(base.info.labels))
    export(new_network(labels, Run(), base.path), tmp_path / "copy.onnx", labels, [])
    rows = np.random.default_rng(0).normal(0, 0.3, (1, 30, base.features.width)).astype(np.float32)
    ours, theirs = (model.step([model.new_memory()], rows) for model in (load_model(tmp_path / "copy.onnx"), base))
    np.testing.assert_allclose(ours[..., ::-1], theirs, atol=1e-5)


def test_a_score_depends_on_its_window_alone():
    network = new_network(["a", "b"], Run(), None).eval()
    rows = torch.randn(1, WINDOW + 10, 129)
    changed = rows.clone()
    changed[:, 3] += 5
    with torch.no_grad():
        differs = (network(rows, first_state(1))[0] != network(changed, first_state(1))[0]).any(-1)[0]
    assert differs[3]
    assert not differs[:3].any()
    assert not differs[3 + WINDOW :].any()


def test_an_interrupted_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    fit_live(SAMPLES, RULES, tmp_path / "whole.onnx", Run(seed=1), 6)
    monkeypatch.setattr(runs, "CHECKPOINT_EVERY_S", 0)
    scene, calls = live.Director.scene, []

    def failing(*arguments):
        calls.append(None)
        if len(calls) == (8 + 3) * live.SCENES + 1:
            raise KeyboardInterrupt
        return scene(*arguments)

    monkeypatch.setattr(live.Director, "scene", failing)
    resume = partial(fit_live, SAMPLES, RULES, tmp_path / "resumed.onnx", Run(seed=1, checkpoints=tmp_path / "run"), 6)
    with pytest.raises(KeyboardInterrupt):
        resume()
    resume()
    assert len(calls) == (8 + 3 + 8 + 3) * live.SCENES + 1
    assert (tmp_path / "resumed.onnx").read_bytes() == (tmp_path / "whole.onnx").read_bytes()
