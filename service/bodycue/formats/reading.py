"""Recognising a file by its content, and handing it to its reader."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np

from bodycue.errors import InputError, LimitError
from bodycue.formats.bvh import is_bvh, read_bvh
from bodycue.formats.documents.reader import is_json, read_json
from bodycue.formats.interpret import interpret
from bodycue.formats.jsonl import is_jsonl, read_jsonl
from bodycue.formats.limits import MAX_UPLOAD_BYTES, check_count
from bodycue.formats.npy import NPY_MAGIC, read_npy
from bodycue.formats.ntu import is_ntu, read_ntu
from bodycue.formats.options import Detected, ReadOptions
from bodycue.formats.raw_recording import DESCRIBE_IT, RawRecording
from bodycue.formats.table.description import parse_description
from bodycue.formats.table.detect.draft import draft_table
from bodycue.formats.table.reader import read_table
from bodycue.formats.text import line_blocks, read_pieces
from bodycue.formats.unity import is_unity, read_unity
from bodycue.skeleton import Recording

type Text = io.TextIOWrapper[io.BufferedReader]

EXPORT = "a CSV table of joint positions whose header names the joints"
XEF = "a Kinect Studio .xef file; play it in Kinect Studio while `bodycue record OUT.jsonl` runs"

# What a file's first bytes show it to be, and what to do instead.
REFUSALS = {
    rb"EVENTS1": XEF,
    rb"....(ftyp|moov|mdat)|\x1aE\xdf\xa3|RIFF....AVI|0&\xb2u|\0\0\x01[\xba\xb3]|FLV\x01|OggS": (
        f"a video, which holds no skeletons; run a body tracker on it and export {EXPORT}"
    ),
    rb"\x80[\x02-\x05]|\([ld]p?\d*\r?\n|[\]}]q[\0\x01]|c[\w.]+\r?\n\w+\r?\n[(pq]": (
        "a Python pickle, which is never loaded because it can run code; save frames x joints x 3 with numpy.save"
    ),
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "an archive, .npz file or workbook; unpack it, or save the sheet as CSV",
    rb"MATLAB \d": f"a MATLAB file; export {EXPORT}",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text; save it as UTF-8",
    rb"\x1f\x8b": "gzipped twice; unpack it once",
    rb"[^\n]*\0": f"binary, and no recording that we know; export {EXPORT} (for .xef, use `bodycue record`)",
}


def read_recording(
    source: str | Path | bytes | BinaryIO,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    name: str = "",
) -> tuple[Recording, Detected]:
    """Read any supported file, by its content, as a stream. `name` (by default the path) begins each error.

    An open file is read from its start, and left open. Raises InputError, or its subclass LimitError.
    Lost joints are NaN, and times never fall. A `str` is a path.
    """
    source = Path(source) if isinstance(source, str) else source
    name = name or (str(source) if isinstance(source, Path) else "")
    with _opened(source, name) as text:
        return interpret(_read_raw(text, options, name), options)


def describe_table(
    source: Path | bytes | BinaryIO,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    name: str = "",
) -> str:
    """A description of a table, with what could be told about it, for a user to correct and give as `options.table`.

    Raises InputError if the file is of another kind. An open file must be seekable.
    """
    name = name or (str(source) if isinstance(source, Path) else "")
    as_read, refusal = None, ""
    with _opened(source, name) as text:
        if (kind := _kind_of(text, options, name)[0]) != "table":
            raise InputError(f"this is {kind}, not a table, and only tables have descriptions")
    try:
        as_read = parse_description(read_recording(source, options, name)[1].table or "")
    except InputError as error:
        refusal = str(error).removeprefix(f"{name}: ").removesuffix(DESCRIBE_IT).removesuffix(", or ").rstrip("; ")
    with _opened(source, name) as text:
        return draft_table(line_blocks(read_pieces(text)), options, as_read, refusal)


@contextmanager
def _opened(source: Path | bytes | BinaryIO, name: str) -> Iterator[Text]:
    """The file, unzipped. Whatever goes wrong with it in the block becomes an InputError that names it."""
    try:
        # Garbage overflows on its way to being refused.
        with ExitStack() as stack, np.errstate(all="ignore"):
            text = io.TextIOWrapper(_open(source, stack), "utf-8-sig", "replace")
            stack.callback(text.detach)
            yield text
        return
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        failure = InputError(f"the gzip data is damaged or cut off ({error}); copy the file again")
    except OSError as error:
        is_folder = isinstance(source, Path) and source.is_dir()
        failure = InputError("a folder with no recordings in it" if is_folder else error.strerror or str(error))
    except RecursionError:
        failure = LimitError("the JSON is nested too deeply to be a recording")
    except InputError as error:
        failure = error
    raise type(failure)(f"{name}: {failure}" if name else str(failure)) from None


def _open(source: Path | bytes | BinaryIO, stack: ExitStack) -> io.BufferedReader:
    if isinstance(source, Path):
        source = stack.enter_context(source.open("rb"))
    raw = io.BytesIO(source) if isinstance(source, bytes) else source
    if raw.seekable():
        check_count(raw.seek(0, io.SEEK_END), MAX_UPLOAD_BYTES, "bytes")
        raw.seek(0)
    stream: io.BufferedReader = io.BufferedReader(cast(io.RawIOBase, raw))
    stack.callback(stream.detach)  # the caller's file stays open
    if stream.peek(2).startswith(b"\x1f\x8b"):
        return stack.enter_context(io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=stream))))
    return stream


def _read_raw(text: Text, options: ReadOptions, name: str) -> RawRecording:
    kind, pieces = _kind_of(text, options, name)
    blocks = line_blocks(pieces)
    match kind:
        case "npy":
            return read_npy(text.buffer)
        case "jsonl":
            return read_jsonl(chain.from_iterable(blocks), options.tracker)
        case "json":
            return read_json(pieces)
        case "bvh":
            return read_bvh(blocks)
        case "ntu-rgbd":
            return read_ntu(chain.from_iterable(blocks))
        case "unity":
            return read_unity(chain.from_iterable(blocks))
    return read_table(blocks, options)


def _kind_of(text: Text, options: ReadOptions, name: str) -> tuple[str, Iterator[str]]:
    """Which reader a file is for, and all its text in pieces."""
    if name.lower().endswith((".xef", ".xrf")):
        raise InputError(f"this is {XEF}")
    start = text.buffer.peek(1024)[:1024]
    if start.startswith(NPY_MAGIC):
        return "npy", iter(())
    for signature, refusal in REFUSALS.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"this is {refusal}")
    pieces = read_pieces(text)
    head = next(pieces, "")
    if not head.strip():
        raise InputError("the file is empty")
    kinds = {
        "jsonl": is_jsonl(head),
        "json": is_json(head, may_be_table=options.description is not None),
        "bvh": is_bvh(head),
        "ntu-rgbd": is_ntu(head),
        "unity": is_unity(head),
    }
    return next((kind for kind, matches in kinds.items() if matches), "table"), chain([head], pieces)
