import queue
import threading

from bodycue.skeleton import Frame
from bodycue.sources import Source, Status, capture
from service import wait_for


class Scripted(Source):
    """Gives, or raises, what the test puts in `script`."""

    kind = "scripted"
    lost_after_s = 0.05

    def __init__(self):
        self.script = queue.Queue()
        self.threads = set()
        self.closed = False

    def open(self):
        self.threads.add(threading.current_thread())

    def read(self):
        try:
            item = self.script.get(timeout=0.01)
        except queue.Empty:
            return None
        if isinstance(item, Exception):
            raise item
        return item

    def describe(self):
        return "fine"

    def close(self):
        self.threads.add(threading.current_thread())
        self.closed = True


def test_health_follows_the_age_of_the_last_frame(watch):
    source = Scripted()
    watcher = watch(source).until(lambda w: w.statuses == ["waiting"])
    for count in 1, 2:
        source.script.put(Frame.empty(count))
        watcher.until(lambda w, count=count: w.statuses.count("lost") == count)
    story = [item.status if isinstance(item, Status) else item.time for item in watcher.items]
    assert story == ["waiting", "live", 1, "lost", "live", 2, "lost"]


def test_a_reader_that_stalls_costs_the_oldest_frames_but_no_status(watch):
    source = Scripted()
    source.script.put(Frame.empty(-1))
    watcher = watch(source)
    wait_for(lambda: watcher.wakes == 3)
    for time in range(1000):
        source.script.put(Frame.empty(time))
    source.script.put(EOFError("over"))
    wait_for(lambda: source.closed)
    watcher.to_the_end()
    assert watcher.statuses[:3] == ["live", "lost", "live"]
    assert len(watcher.frames) < capture.QUEUE_LENGTH
    assert [frame.time for frame in watcher.frames] == list(range(1000 - len(watcher.frames), 1000))
    assert watcher.capture.dropped + len(watcher.frames) == 1001


def test_a_source_that_crashes_is_lost_and_tried_again(watch, monkeypatch):
    monkeypatch.setattr(capture, "RETRY_S", 0.01)
    source = Scripted()
    for item in Frame.empty(0), ValueError("surprise"), Frame.empty(1):
        source.script.put(item)
    watcher = watch(source).until(lambda w: len(w.frames) == 2)
    assert watcher.statuses[:3] == ["live", "lost", "live"]
    assert "surprise" in watcher.items[2].detail


def test_the_source_is_opened_and_closed_on_the_capture_thread(watch):
    source = Scripted()
    watch(source).capture.stop()
    wait_for(lambda: source.closed)
    assert [thread.name for thread in source.threads] == ["capture-scripted"]
