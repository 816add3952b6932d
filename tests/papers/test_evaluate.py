import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bodycue.errors import BodycueError, InputError
from bodycue.formats.jsonl import write_recording
from bodycue.recognition import load_model
from bodycue.sources.synthetic import perform
from bodycue_training.commands.training_stack import training_stack
from bodycue_training.datasets import load_data, load_dataset
from bodycue_training.evaluation.protocols import Evaluation, Recipe, markdown
from bodycue_training.evaluation.protocols import clips as clips_module
from bodycue_training.evaluation.protocols.catalogue import PUBLISHED
from bodycue_training.kinds import Trainer
from bodycue_training.papers import fit_fusion
from bodycue_training.run import Run

MOVES = ("wave", "kick", "bow")


def bodycue(*arguments):
    command = [sys.executable, "-m", "bodycue", "evaluate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def manifest(tmp_path):
    rows = ["file,label,subject"]
    for move in MOVES:
        for person in (1, 2, 3):
            write_recording(perform([move], seed=person), tmp_path / f"{move}{person}.jsonl")
            rows.append(f"{move}{person}.jsonl,{move},{person}")
    (tmp_path / "clips.csv").write_text("\n".join(rows))
    return tmp_path / "clips.csv"


@pytest.fixture
def ntu(tmp_path):
    """People 1 and 2 train in NTU's own split, and person 3 is tested. Each camera's copy stands elsewhere."""
    for person in (1, 2, 3):
        for action, move in ((23, "wave"), (24, "kick")):
            joints = perform([move], seed=person).joints
            for camera in (1, 2, 3):
                lines = [str(len(joints))]
                for pose in joints + np.array([0.1 * camera, 0, 0]):
                    lines += ["1", "72057594037931101 0 1 1 1 1 0 0.02 0.1 2", "25"]
                    lines += [f"{x:.4f} {y:.4f} {z:.4f} 270 190 1030 500 0.2 0 0.9 0 2" for x, y, z in pose]
                name = f"S00{person}C00{camera}P00{person}R001A0{action}.skeleton"
                (tmp_path / name).write_text("\n".join(lines))
    return load_dataset("ntu-rgbd", tmp_path)


def test_the_command_runs_folds_in_parallel_and_writes_its_reports(manifest, tmp_path):
    out = tmp_path / "out"
    done = bodycue(manifest, "--kind", "transformer", "--effort", 0.1, "--jobs", 2, "--turns", "0,90", "--out", out)
    assert done.returncode == 0, done.stderr
    stem = out / "clips-transformer-new-person"
    (row,) = json.loads(stem.with_suffix(".json").read_text())["rows"]
    assert (row["accuracy"], row["spread"], row["new_people"]) == (100, 0, True)
    assert (row["labels"], row["confusion"]) == (sorted(MOVES), (3 * np.eye(3)).tolist())
    assert list(row["variants"]) == ["turned 90"]
    assert "| New person | 3 | 9 | 100.0 (sd 0.0) |" in done.stdout
    assert stem.with_suffix(".md").read_text().strip() == done.stdout.strip()
    assert stem.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


def test_a_second_run_trains_only_what_is_missing_or_changed(manifest, tmp_path):
    evaluation = Evaluation(Recipe(Trainer("transformer"), effort=0.02), jobs=1)

    def trained(evaluation):
        before = set(tmp_path.glob("folds/*/model.onnx"))
        stamps = [path.stat().st_mtime_ns for path in before]
        results = evaluation.run(load_data([str(manifest)]), manifest, tmp_path)
        assert stamps == [path.stat().st_mtime_ns for path in before]
        return results, set(tmp_path.glob("folds/*/model.onnx")) - before

    first, models = trained(evaluation)
    assert len(models) == 3
    lost = models.pop()
    for path in lost.parent.iterdir():
        path.unlink()
    assert trained(evaluation) == (first, {lost})
    write_recording(perform(["wave"], seed=7), tmp_path / "wave1.jsonl")
    assert len(trained(evaluation)[1]) == 2
    assert len(trained(replace(evaluation, recipe=replace(evaluation.recipe, seed=1)))[1]) == 3


def test_stream_is_evaluated_too(manifest, tmp_path):
    evaluation = Evaluation(Recipe(Trainer("stream"), effort=0.1), "odd-even", turns=[180], jobs=1)
    (row,) = evaluation.run(load_data([str(manifest)]), manifest, tmp_path).rows
    assert (row.accuracy, row.variants) == (100, {"turned 180": 100})


def test_ntu_has_thirteen_rows_from_ten_models_and_is_read_lazily(ntu, tmp_path, monkeypatch):
    monkeypatch.setattr(clips_module, "KEPT_BYTES", 0)
    assert [clip.sample for clip in clips_module.read_clips(ntu)[0]] == ntu
    results = Evaluation(Recipe(Trainer("transformer"), effort=0.01), jobs=1).run(ntu, tmp_path, tmp_path)
    assert [(row.name, row.published) for row in results.rows] == list(PUBLISHED["ntu-rgbd"].items())
    sizes = [(row.folds[0].training_clips, row.folds[0].test_clips) for row in results.rows]
    assert sizes == [(12, 6)] * 3 + [(6, 6)] * 6 + [(12, 6)] + [(4, 2)] * 3
    assert len(list(tmp_path.glob("folds/*"))) == 10
    assert markdown(results).startswith("Rows marked * are not for new people")


def test_fusion_stands_beside_each_transform_alone(ntu, tmp_path):
    (tmp_path / f"{ntu[0].name}.skeleton").write_text("5\n1\ncut off")
    results = Evaluation(Recipe(Trainer("fusion"), effort=0.05), "cross-subject", jobs=1).run(ntu, tmp_path, tmp_path)
    (row,) = results.rows
    assert list(row.variants) == ["dft", "fft", "dct", "dst"]
    assert row.accuracy == 100
    assert "| DFT alone | FFT alone | DCT alone | DST alone |" in markdown(results)
    assert [problem.partition(":")[0] for problem in results.left_out] == [ntu[0].name]


def test_a_live_fusion_knows_none_and_its_window(manifest, tmp_path):
    fit_fusion(load_data([str(manifest)]), tmp_path / "m.onnx", Run(effort=0.004), live=True, counted=["kick"])
    info = load_model(tmp_path / "m.onnx").info
    assert (info.labels, info.counted) == (("bow", "kick", "none", "wave"), ("kick",))
    assert (info.window, info.hop, set(info.decoder.lead_s)) == (90, 6, set(MOVES))


def test_a_model_that_has_seen_the_data_cannot_be_started_from():
    with pytest.raises(InputError, match="has seen the test clips"):
        Recipe(Trainer("stream", start_from=load_model("everyday").path)).pretrained_on("kard")


def test_an_unknown_row_is_refused_with_the_known_ones(manifest, tmp_path):
    with pytest.raises(InputError, match="the rows are New person"):
        Evaluation(Recipe(Trainer("transformer")), rows=["Gestures"]).run(load_data([str(manifest)]), Path(), tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "give --model M"),
        (["--model", "fusion", "--protocol", "new-person"], "tests a model as it is"),
        (["--kind", "stream", "--turns", "nan"], "--turns takes degrees"),
    ],
)
def test_wrong_options_get_one_line(options, message):
    done = bodycue("clips.csv", *options)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert message in done.stderr


def test_a_missing_library_names_the_extra():
    with pytest.raises(BodycueError, match="`train` extra"), training_stack():
        raise ModuleNotFoundError(name="torch")
