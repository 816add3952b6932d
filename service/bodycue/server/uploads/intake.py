"""Takes in uploads within limits, and has them worked on away from the event loop."""

import asyncio
import gzip
import io
import tempfile
import zlib
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import replace
from typing import BinaryIO, cast

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from bodycue.errors import InputError, LimitError
from bodycue.server.events.metrics import Metrics
from bodycue.server.uploads import limits
from bodycue.server.uploads.jobs import Job
from bodycue.server.uploads.request_body import RawBody, open_body
from bodycue.server.uploads.standby import StandbyWorker
from bodycue.server.uploads.worker_process import run_alone


class Uploads:
    """Event loop only. Its files have no name or are deleted on closing, so not even a kill leaves one behind."""

    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._slots: Counter[str] = Counter()
        self._threads = ThreadPoolExecutor(limits.WORKERS, "upload")
        self._workers = asyncio.Semaphore(limits.WORKERS)
        self._standby = StandbyWorker()
        self._deadlines: set[asyncio.Timeout] = set()
        self._aborted = False
        metrics.open_uploads.set_function(lambda: self._slots["uploads"])

    async def abort(self) -> None:
        """Answer all that are under way with a 503."""
        self._aborted = True
        for deadline in self._deadlines:
            self._move(deadline, 0)
        await self._standby.close()

    @asynccontextmanager
    async def process(self, request: Request, job: Job, limit: int) -> AsyncIterator[BinaryIO]:
        """Give the job's result for a request of at most `limit` bytes. The upload keeps its slot until the end."""
        async with AsyncExitStack() as held:
            outcome = "refused"
            try:
                held.enter_context(self._slot("uploads", limits.MAX_UPLOADS))
                result = await self._work(request, job, limit, held)
                outcome = "done"
            except OSError as error:
                raise HTTPException(503, f"the upload could not be stored or worked on ({error.strerror})") from None
            finally:
                self._metrics.uploads.labels(outcome).inc()
            result.seek(0)
            yield result

    async def _work(self, request: Request, job: Job, limit: int, held: AsyncExitStack) -> BinaryIO:
        body = open_body(request.headers.get("content-type", ""))
        _check_size(int(request.headers.get("content-length", 0)), limit)
        async with self._deadline() as deadline:
            upload = await self._receive(self._pieces(request, body, limit, deadline), held)
            job = _completed(job, body)
            if isinstance(upload, bytes):
                result: BinaryIO = io.BytesIO()
                await asyncio.get_running_loop().run_in_executor(self._threads, job.run, upload, result)
                return result
            result = _temporary_file(held)
            # Nobody is left to answer once the client has gone, so that ends the work too.
            watch = asyncio.ensure_future(request.receive())
            watch.add_done_callback(lambda _: self._move(deadline, 0))
            held.callback(watch.cancel)
            async with self._workers:
                fits_standby = upload.tell() <= limits.STANDBY_UPLOAD_BYTES and not self._standby.busy
                await (self._standby.run if fits_standby else run_alone)(job, upload, result)
            return result

    async def _receive(self, pieces: AsyncIterator[bytes], held: AsyncExitStack) -> bytes | BinaryIO:
        buffer, file = bytearray(), None
        async for piece in pieces:
            buffer += piece
            if len(buffer) > limits.SHORT_UPLOAD_BYTES:
                file = file or self._spool(held)
                await asyncio.to_thread(file.write, buffer)
                buffer = bytearray()
        if file is None and not (buffer.startswith(b"\x1f\x8b") and await asyncio.to_thread(_unpacks_large, buffer)):
            return bytes(buffer)
        file = file or self._spool(held)
        await asyncio.to_thread(file.write, buffer)
        return file

    def _spool(self, held: AsyncExitStack) -> BinaryIO:
        held.enter_context(self._slot("large uploads", limits.MAX_LARGE_UPLOADS))
        return _temporary_file(held)

    async def _pieces(
        self, request: Request, body: RawBody, limit: int, deadline: asyncio.Timeout
    ) -> AsyncIterator[bytes]:
        """Each byte buys time, but no more than the patience can be saved up."""
        now = asyncio.get_running_loop().time
        size, due = 0, now() + limits.UPLOAD_PATIENCE_S
        self._move(deadline, due)
        async for chunk in request.stream():
            size += len(chunk)
            _check_size(size, limit)
            due = min(due + len(chunk) / limits.MIN_UPLOAD_BYTES_PER_S, now() + limits.UPLOAD_PATIENCE_S)
            self._move(deadline, due)
            yield body.feed(chunk)
        self._move(deadline, None)
        body.finish()

    def _move(self, deadline: asyncio.Timeout, when: float | None) -> None:
        if deadline in self._deadlines and not deadline.expired():
            deadline.reschedule(0 if self._aborted else when)

    @asynccontextmanager
    async def _deadline(self) -> AsyncIterator[asyncio.Timeout]:
        try:
            async with asyncio.timeout(None) as deadline:
                self._deadlines.add(deadline)
                try:
                    yield deadline
                finally:
                    self._deadlines.remove(deadline)
        except TimeoutError, ClientDisconnect:
            close = {"Connection": "close"}
            if self._aborted:
                raise HTTPException(503, "the service is stopping; send the recording again later", close) from None
            raise HTTPException(408, "the upload stalled or was too slow; send it again", close) from None

    @contextmanager
    def _slot(self, kind: str, limit: int) -> Iterator[None]:
        if self._slots[kind] >= limit:
            detail = f"{limit} {kind} are under way, which is the limit; try again shortly"
            raise HTTPException(429, detail, {"Retry-After": "2"})
        self._slots[kind] += 1
        try:
            yield
        finally:
            self._slots[kind] -= 1


def _completed(job: Job, body: RawBody) -> Job:
    """With what only the body tells."""
    if body.table is None:
        return replace(job, name=body.name)
    if job.options.table:
        raise InputError("table is given both in the address and in the form; keep one")
    return replace(job, name=body.name, options=replace(job.options, table=body.table.decode(errors="replace")))


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise LimitError(f"the upload is over {limit // limits.MB:,} MB, which is the limit; split the recording")


def _unpacks_large(upload: bytearray) -> bool:
    """A few gzipped bytes can hold any amount of work."""
    try:
        with gzip.open(io.BytesIO(upload)) as unpacked:
            return len(unpacked.read(limits.SHORT_UPLOAD_BYTES + 1)) > limits.SHORT_UPLOAD_BYTES
    except gzip.BadGzipFile, EOFError, zlib.error:
        return False


def _temporary_file(held: AsyncExitStack) -> BinaryIO:
    file = cast(BinaryIO, tempfile.TemporaryFile(prefix="bodycue-"))  # noqa: SIM115
    # Freeing a gigabyte takes the file system a while.
    held.push_async_callback(asyncio.to_thread, file.close)
    return file
