import pickle

import numpy as np
import pytest

from bodycue.errors import InputError
from bodycue.formats import ReadOptions
from bodycue_training.datasets import Span, check_samples, cut_clips, load_data
from formats import writers as w


@pytest.fixture
def folder(tmp_path):
    files = {
        "wave/a.jsonl": w.jsonl(w.person()),
        "wave/more/b.csv": w.named_table(w.person()),
        "wave/Thumbs.db": b"\0",
        "None/c.npy": w.npy(w.person()),
        "long.jsonl": w.jsonl(w.pair(120), 500 + np.arange(120) / 30),
        "ids.json": w.kinectron(w.pair()),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return tmp_path


def manifest(folder, text):
    (folder / "list.csv").write_bytes(text.encode())
    return load_data([str(folder / "list.csv")])


def test_a_sub_folder_for_each_label(folder):
    samples = load_data([str(folder)], ReadOptions(fps=15))
    found = {sample.name: (sample.label, sample.subject) for sample in samples}
    assert found == {"None/c.npy": ("none", ""), "wave/a.jsonl": ("wave", ""), "wave/more/b.csv": ("wave", "")}
    w.assert_same(pickle.loads(pickle.dumps(samples[-1])).load(), w.person(), 15)


@pytest.mark.parametrize(
    "text",
    [
        "file,label,subject\nwave/a.jsonl,sit_down,p1\nwave/more/b.csv,sit_down,p1\n",
        "\ufeffMy study;;\r\n\r\nSubject;File Name;LABEL\r\np1;wave\\a.jsonl;sit_down\r\n"
        ";;\r\nP01;.\\wave\\more\\b.csv;Sit Down",
        'label\tnote\tpath\tsubject\nsit_down \t"a\tb"\twave/a.jsonl\tp1\n# later\nsit-down\t\twave/more/b.csv\t p1\n',
        'sep=,\n"file", "label", "subject",\n"wave/a.jsonl", sit_down, p1,\nwave/more/b.csv,sit_down,p1\n',
    ],
)
def test_manifests_as_people_save_them(folder, text):
    samples = manifest(folder, text)
    check_samples(samples)
    found = [(sample.name, sample.label, sample.subject) for sample in samples]
    assert found == [("a.jsonl", "sit_down", "p1"), ("b.csv", "sit_down", "p1")]


def test_rows_with_times_are_one_continuous_sample(folder):
    (sample,) = manifest(
        folder, "file;label;subject;start;end;body\nlong.jsonl;b;7;0:02;3,5;2\nlong.jsonl;a;7;0,5;1;\n"
    )
    assert (sample.label, sample.spans) == (None, (Span("a", 0.5, 1), Span("b", 2, 3.5, "2")))
    first, second = (clip.load() for clip in cut_clips([sample]))
    assert (len(first), first.bodies(), second.bodies()) == (16, ["1", "2"], ["2"])
    w.assert_same(second, w.pair(120)[60:106, 1])


def test_a_body_is_chosen_by_id_or_by_number(folder):
    samples = manifest(folder, f"file,label,subject,body\nids.json,a,x,{w.IDS[0]}\nids.json,b,y,2\n")
    for slot, sample in enumerate(samples):
        (body,) = sample.load().bodies()
        w.assert_same(sample.load(), w.pair()[:, slot], body=body)
    assert [sample.subject for sample in samples] == ["x", "y"]


def test_every_bad_file_and_row_is_listed_at_once(folder):
    (folder / "empty.csv").touch()
    rows = {
        "wave/a.jsonl,wave,1,,,": None,
        "wave/a.jsonl,clap,1,,,": "more than once",
        "gone.csv,wave,1,,,": "gone.csv",
        "empty.csv,wave,1,,,": "is empty",
        "None/c.npy,,1,,,": "a label",
        "long.jsonl,wave,1,0,1,": None,
        "long.jsonl,wave,1,2,1,": "not after",
        "long.jsonl,wave,1,soon,1,": "'soon'",
        "long.jsonl,wave,1,1,,": "the end is",
        "long.jsonl,wave,1,30,90,": "past the end",
        "long.jsonl,wave,1,1,2,9": "no body '9'",
        "long.jsonl,wave,1,1,5,2,5,1": "more cells",
    }
    with pytest.raises(InputError, match=r"^10 files or rows") as caught:
        check_samples(manifest(folder, "\n".join(["file,label,subject,start,end,body", *rows])))
    lines = str(caught.value).splitlines()
    for number, cause in enumerate(rows.values(), 2):
        assert [cause in line for line in lines if f"line {number}:" in line] == ([True] if cause else [])


def test_frame_numbers_are_not_ignored(folder):
    with pytest.raises(InputError, match="in seconds"):
        check_samples(manifest(folder, "file,label,start_frame,end_frame\nlong.jsonl,wave,3,40\n"))


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("C:\\clips", "no such file"),
        ("card:/data", "unknown data set 'card'"),
        ("{}/long.jsonl", "no header"),
        ("{}/None", "no sub-folder"),
    ],
)
def test_what_is_not_data(folder, spec, cause):
    with pytest.raises(InputError, match=cause):
        load_data([spec.format(folder)])
