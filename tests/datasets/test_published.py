import pickle
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from bodycue.errors import InputError
from bodycue.formats import read_recording
from bodycue.skeleton import Joint
from bodycue_training.datasets import CLASSES, check_samples, cut_clips, load_dataset, pku_mmd_split
from formats import writers as w


@pytest.fixture(scope="module")
def load(data):
    return cache(lambda name: load_dataset(name, data / name))


@pytest.mark.parametrize(
    ("name", "samples", "clips", "subjects", "labels", "fps"),
    [
        ("kard", 540, 540, 10, 18, 30),
        ("florence3d", 215, 215, 10, 9, 10),
        ("utkinect", 20, 199, 10, 10, 15),
        ("msr-action3d", 557, 557, 10, 20, 15),
        ("utd-mhad", 861, 861, 8, 27, 15),
        ("nw-ucla", 1197, 1197, 8, 10, 10),
        ("msr-daily-activity3d", 256, 256, 8, 16, 30),
        ("walking-kinect2", 38, 38, 10, 1, 30),
        ("pku-mmd", 109, 871, 37, 8, 30),
        ("msrc-12", 240, 2471, 20, 12, 30),
    ],
)
def test_counts_rates_and_axes(load, name, samples, clips, subjects, labels, fps):
    cut = cut_clips(load(name))
    counts = len(load(name)), len(cut), len({clip.subject for clip in cut}), len({clip.label for clip in cut})
    assert counts == (samples, clips, subjects, labels)
    recordings = [pickle.loads(pickle.dumps(clip)).load() for clip in cut[:: len(cut) // 12]]
    assert 1 / np.median(np.concatenate([np.diff(each.times) for each in recordings])) == pytest.approx(fps, rel=0.03)
    joints = np.concatenate([each.joints for each in recordings])
    assert 0.45 < np.nanmedian(joints[:, Joint.Head, 1] - joints[:, Joint.SpineBase, 1]) < 0.9
    assert np.nanmedian(joints[:, Joint.ShoulderRight, 0] - joints[:, Joint.ShoulderLeft, 0]) > 0.03


@pytest.mark.parametrize(
    ("name", "label"), [("kard", "high_arm_wave"), ("msr-action3d", "hammer"), ("utd-mhad", "wave")]
)
def test_the_right_hand_does_the_work(load, name, label):
    heights = [clip.load().joints[..., 1].max(0) for clip in load(name) if clip.label == label]
    assert np.mean([height[Joint.HandRight] > height[Joint.HandLeft] for height in heights]) > 0.85


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("kard", "*_realworld.txt"),
        ("msr-action3d", "a1[0-2]*3D.txt"),
        ("utkinect", "joints_*.txt"),
        ("pku-mmd", "skeleton/*.txt"),
        ("msrc-12", "*.csv"),
        ("nw-ucla", "*.json"),
    ],
)
def test_an_uploaded_file_is_read_as_its_data_set_reads_it(data, load, name, pattern):
    paths = sorted((data / name).rglob(pattern))
    for path in paths[:: len(paths) // 10]:
        expected = next(sample for sample in load(name) if sample.name in path.name).load()
        recording = read_recording(path.read_bytes())[0]
        np.testing.assert_allclose(recording.joints, expected.joints, atol=1e-5)
        np.testing.assert_allclose(recording.times, expected.times - expected.times[0], atol=1e-5)


def test_utkinects_label_faults(load):
    spans = {sample.name: {span.label: span for span in sample.spans} for sample in load("utkinect")}
    assert spans["s03_e01"]["push"].start * 60 == pytest.approx(3556)
    assert spans["s09_e01"]["push"].end == spans["s09_e01"]["pull"].start
    assert "carry" not in spans["s10_e02"]


def test_pku_mmds_splits(data, load):
    names = {sample.name for sample in load("pku-mmd")}
    train, test = pku_mmd_split(data / "pku-mmd", "cross-subject")
    assert (len(names & train), len(names & test)) == (85, 24)
    assert {name[-1] for name in pku_mmd_split(data / "pku-mmd", "cross-view")[1]} == {"M"}


def test_msrc12s_action_points_lie_in_its_segments(data, load, tmp_path):
    sample = load("msrc-12")[0]
    for suffix in "csv", "tagstream":
        (tmp_path / f"{sample.name}.{suffix}").write_bytes((data / f"msrc-12/data/{sample.name}.{suffix}").read_bytes())
    (official,) = load_dataset("msrc-12", tmp_path)
    for tagged, segment in zip(official.spans, sample.spans, strict=True):
        assert segment.start < tagged.start + 1.4 < segment.end + 0.04


def test_a_recording_is_read_once_for_all_its_clips(load):
    sample, reads = load("utkinect")[0], []
    clips = cut_clips([replace(sample, load=lambda: reads.append(1) or sample.load())])
    assert not reads
    assert [clip.load().times[0] * 60 for clip in clips[:2]] == pytest.approx([252, 572])
    assert len(reads) == 1


def test_ntu_keeps_the_performers_and_leaves_out_empty_clips(tmp_path):
    people = w.pair()
    people[:, 0] = people[0, 0]
    people[:3] = np.nan
    clips = {"S001C002P003R002A023": people, "S001C001P003R001A058": w.pair(), "S001C001P004R001A001": people[:3]}
    for name, joints in (clips | {"S002C001P005R001A001": people}).items():
        (tmp_path / f"{name}.skeleton").write_bytes(w.ntu(joints))
    (tmp_path / "NTU_RGBD_samples_with_missing_skeletons.txt").write_text("Ignore these:\nS002C001P005R001A001\n")
    both, one = load_dataset("ntu-rgbd", tmp_path)
    assert (one.label, one.subject, one.view, one.trial) == ("hand_waving", "3", "2", 2)
    assert (len(one.load()), one.load().bodies()) == (40, [w.IDS[1]])
    w.assert_same(one.load(), people[3:, 1])
    assert (both.label, sorted(both.load().bodies())) == ("handshaking", list(w.IDS))


def test_class_names_are_distinct():
    assert [len(set(CLASSES[name].values())) for name in ("pku-mmd", "ntu-rgbd")] == [51, 120]


def test_a_wrong_folder_or_a_damaged_file_is_a_clear_error(tmp_path):
    with pytest.raises(InputError, match="no files of kard"):
        load_dataset("kard", tmp_path)
    (tmp_path / "a01_s01_e01_realworld.txt").write_text("1 2 3\n4 5")
    with pytest.raises(InputError, match="a01_s01_e01 is not as it was published"):
        check_samples(load_dataset("kard", tmp_path))


def test_importing_needs_no_torch():
    code = "import sys, bodycue_training.datasets; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
