"""The peer, ST-GCN++: how long one decision takes, and what it learns in the time that `stream` trains for."""

import os
import subprocess
import time
import venv
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from benchmarks.harness import Row, seconds
from benchmarks.inputs import Inputs
from bodycue.model.runtime import stretch
from bodycue.recognition import load_model
from bodycue_training.datasets import Sample, load_dataset
from bodycue_training.datasets.labelled import in_memory, labels_of
from bodycue_training.evaluation.measures import accuracy

PACKAGES = "torch>=2.16 mmcv-lite==2.1.0 mmengine onnx einops scipy importlib_metadata setuptools<80"
SHAPE = (1, 100, 25, 3)


def _peer(work: Path, *arguments: object) -> str:
    environment = work / "peer"
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (environment / "ready").exists():
        venv.create(environment, with_pip=True)
        for packages in (PACKAGES.split(), ["--no-deps", "mmaction2==1.2.0"]):
            subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
        (environment / "ready").touch()
    command = [python, "-W", "ignore", Path(__file__).with_name("stgcn.py"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@cache
def decision_s(work: Path) -> float:
    _peer(work, "export", work / "stgcn.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(work / "stgcn.onnx", options)
    clip = np.random.default_rng(0).normal(size=(1, *SHAPE)).astype(np.float32)
    return seconds(lambda: session.run(None, {"clip": clip}), 31, time.process_time)


def _as_peer_input(sample: Sample) -> np.ndarray:
    joints = sample.load().joints
    return stretch((joints - joints[0, 0]).reshape(len(joints), -1), SHAPE[1]).reshape(SHAPE)


def price(inputs: Inputs) -> Iterator[Row]:
    """Both learn UTD-MHAD's odd people from scratch on one thread, and are tested on the even ones."""
    import torch

    from bodycue_training.run import Run
    from bodycue_training.stream import fit_clips

    clips = in_memory(load_dataset("utd-mhad", inputs.data / "utd-mhad"))
    sides = {
        side: [clip for clip in clips if int(clip.subject) % 2 == odd] for odd, side in enumerate(("test", "train"))
    }
    torch.set_num_threads(1)
    ours = inputs.work / "utd-mhad.onnx"
    taken = seconds(lambda: fit_clips(sides["train"], ours, Run(effort=3)), 1, time.process_time)
    yield (
        f"UTD-MHAD accuracy after {taken:.0f} s of training: `stream`",
        f"{accuracy(load_model(ours), sides['test']):.1%}",
    )

    labels = labels_of(clips)
    arrays = {side: np.array([_as_peer_input(clip) for clip in own]) for side, own in sides.items()}
    arrays |= {f"{side}_labels": np.array([labels.index(clip.label) for clip in own]) for side, own in sides.items()}
    np.savez(inputs.work / "utd-mhad.npz", **arrays)
    right, passes = map(float, _peer(inputs.work, "train", inputs.work / "utd-mhad.npz", taken).split()[-2:])
    yield f"The same: ST-GCN++, which gets through {passes:.1f} passes", f"{right:.1%}"
