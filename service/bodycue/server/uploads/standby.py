"""A worker process that stays for the next upload, since starting one takes longer than a few minutes' recording."""

import asyncio
import pickle
from asyncio.subprocess import PIPE, Process
from typing import BinaryIO

from bodycue.server.uploads import limits, worker
from bodycue.server.uploads.jobs import Job
from bodycue.server.uploads.worker_process import end_process, start_process, worker_failed


class StandbyWorker:
    """Event loop only. It takes one job at a time, and goes when it has long been idle, or a job has taken long."""

    def __init__(self) -> None:
        self.busy = False
        self._process: Process | None = None
        self._retiring: asyncio.Task[None] | None = None

    async def run(self, job: Job, upload: BinaryIO, result: BinaryIO) -> None:
        """As `run_alone`."""
        self.busy, now = True, asyncio.get_running_loop().time
        began, process = now(), self._take_process()
        try:
            process = process or await start_process(stdin=PIPE, stdout=PIPE)
            refusal = await _ask(process, job, upload, result)
            if now() - began < limits.STANDBY_JOB_S:
                self._process, self._retiring, process = process, asyncio.create_task(self._retire(process)), None
        finally:
            self.busy = False
            if process:
                await end_process(process)
        if refusal:
            raise refusal

    async def close(self) -> None:
        if process := self._take_process():
            await end_process(process)

    def _take_process(self) -> Process | None:
        if self._retiring:
            self._retiring.cancel()
        process, self._process, self._retiring = self._process, None, None
        return process if process and process.returncode is None else None

    async def _retire(self, process: Process) -> None:
        await asyncio.sleep(limits.STANDBY_IDLE_S)
        self._process = self._retiring = None
        await end_process(process)


async def _ask(process: Process, job: Job, upload: BinaryIO, result: BinaryIO) -> Exception | None:
    assert process.stdin
    assert process.stdout
    upload.seek(0)
    try:
        process.stdin.write(pickle.dumps((job, await asyncio.to_thread(upload.read))))
        await process.stdin.drain()
        while piece := await _read_piece(process.stdout):
            await asyncio.to_thread(result.write, piece)
        refusal: Exception | None = pickle.loads(await _read_piece(process.stdout))
    except ConnectionError, asyncio.IncompleteReadError:
        raise worker_failed(await process.wait()) from None
    return refusal


async def _read_piece(stream: asyncio.StreamReader) -> bytes:
    (length,) = worker.LENGTH.unpack(await stream.readexactly(worker.LENGTH.size))
    return await stream.readexactly(length)
