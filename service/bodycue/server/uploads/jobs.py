"""What is done with an upload, on a thread or in a worker process. Nothing here imports the web framework."""

import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

import msgspec

from bodycue.formats import Detected, ReadOptions, describe_table, read_recording
from bodycue.formats.jsonl import HEADER, encode_frame
from bodycue.formats.spreadsheet import csv_bytes
from bodycue.recognition import Summary
from bodycue.recognition.summary_table import COLUMNS, table_rows
from bodycue.server.uploads.thinning import Thinning
from bodycue.skeleton import Recording


@dataclass(frozen=True)
class UploadJob:
    """`answer` turns the recording into the bytes of the result. It must be picklable. `name` is the file's."""

    options: ReadOptions
    answer: Callable[[Recording, Detected], Iterator[bytes]]
    name: str = ""

    def run(self, upload: bytes | BinaryIO, result: BinaryIO) -> None:
        result.writelines(self.answer(*read_recording(upload, self.options, self.name)))


@dataclass(frozen=True)
class DescribeJob:
    """Drafts a table's description, which needs no recording to come of it."""

    options: ReadOptions
    name: str = ""

    def run(self, upload: bytes | BinaryIO, result: BinaryIO) -> None:
        result.write(msgspec.json.encode({"table": describe_table(upload, self.options, self.name)}))


Job = UploadJob | DescribeJob
type Summarize = Callable[[Recording], Summary]


def recognize(summarize: Summarize, recording: Recording, detected: Detected) -> Iterator[bytes]:
    yield msgspec.json.encode(msgspec.structs.asdict(summarize(recording)) | {"detected": detected})


def recognize_as_csv(name: str, summarize: Summarize, recording: Recording, detected: Detected) -> Iterator[bytes]:
    yield csv_bytes([COLUMNS, *table_rows(name, summarize(recording))])


def convert(max_fps: float | None, recording: Recording, detected: Detected) -> Iterator[bytes]:
    """Our `.jsonl`."""
    yield HEADER + b"\n"
    thinning = Thinning(max_fps)
    yield from (encode_frame(frame) + b"\n" for frame in recording if thinning.keeps(frame.time))


def hand_over(cut_down: Callable[[Recording], Recording], recording: Recording, detected: Detected) -> Iterator[bytes]:
    """A part of the recording, for the service to unpickle. `cut_down` bounds its size, or refuses it."""
    yield pickle.dumps(cut_down(recording))
