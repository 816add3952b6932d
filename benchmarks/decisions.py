"""The cost of a decision, in the Recognizer alone and in the whole service."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks import peer
from benchmarks.harness import Row, running_service, seconds
from benchmarks.inputs import Inputs
from benchmarks.live import Traffic, service_cpu_s
from bodycue.recognition import Model, Recognizer, Taught, load_model
from bodycue.recognition.poses.choice import ALL_POSES, PoseChoice
from bodycue.recognition.poses.taught import pose_templates
from bodycue.skeleton import Recording
from bodycue.teaching.held_shape import held_shape
from bodycue.teaching.library import make_templates


def _decision_s(
    model: Model, recording: Recording, taught: Taught | None = None, poses: PoseChoice = ALL_POSES, runs: int = 5
) -> float:
    """All CPU time of feeding frame by frame, divided by people x seconds x 10."""
    frames = [[frame] for frame in recording]

    def feed() -> None:
        recognizer = Recognizer(model, taught, poses=poses)
        # As in a service of which nobody has asked for pointers.
        recognizer.pointing = False
        for frame in frames:
            recognizer.feed(frame)

    return seconds(feed, runs, time.process_time) / (len(recording.ids) * recording.duration * 10)


def decisions(inputs: Inputs) -> Iterator[Row]:
    model, theirs = load_model("everyday"), peer.decision_s(inputs.work)
    yield "One decision: ST-GCN++, network only", f"{theirs * 1e3:.1f} ms"
    actions = (make_templates(label, example, model) for label, example in inputs.action_examples)
    shapes = ((label, held_shape(example)) for label, example in inputs.pose_examples)
    taught = Taught(tuple(each for templates in actions for each in templates))
    poses = PoseChoice(None, tuple(each for label, limbs in shapes if limbs for each in pose_templates(label, limbs)))
    six = partial(inputs.people, 6, stagger=True)
    with running_service() as service:
        paced = service_cpu_s(service, Traffic([six(30)], 1)) / (6 * 30 * 10)
        flat_out = service_cpu_s(service, Traffic([six(120)], 1, paced=False)) / (6 * 120 * 10)
    for name, ours in (
        ("one person", _decision_s(model, inputs.people(1, 120))),
        ("six who entered on different frames", _decision_s(model, six(120))),
        (
            "those six, with hands, and 20 actions and 8 poses taught",
            _decision_s(model, six(120, hands=True), taught, poses),
        ),
        ("those six through the frames socket at full speed, all the service's CPU time", flat_out),
        ("the same at 30 frames a second", paced),
    ):
        yield f"One decision: `everyday`, {name}", f"{ours * 1e6:.0f} µs, {theirs / ours:,.0f} times the peer"
    for name in ("transformer", "fusion"):
        share = _decision_s(load_model(name), inputs.people(6, 20), runs=3) * 60
        yield f"`{name}` live with six people", f"{share:.0%} of a core"
