"""The library of actions: examples become one model's templates."""

from pathlib import Path

from bodycue.arrays import Floats
from bodycue.errors import InputError
from bodycue.features.body_frame import FEATURES
from bodycue.labels import NONE
from bodycue.model.runtime import Model
from bodycue.recognition.actions.templates import Taught, Template
from bodycue.skeleton import Recording, bodies_by_movement
from bodycue.skeleton.identity import follow_people
from bodycue.teaching import checks
from bodycue.teaching.advice import advise
from bodycue.teaching.everyday import against_everyday
from bodycue.teaching.example_rows import performances_in, plain_template, rows_of
from bodycue.teaching.examples import ExampleLibrary
from bodycue.teaching.performer import performance
from bodycue.teaching.request import Cut, Lesson, TeachRequest, check_spelling
from bodycue.teaching.store import ExampleStore, Notes

# Of an example that holds several repetitions, so many become templates.
_MOST_REPETITIONS = 3

type Templates = tuple[Template, ...]


def make_templates(label: str, example: Recording, model: Model, notes: Notes | None = None) -> Templates:
    """From a recording of the performer alone. It is not checked, so an example that was accepted once always works."""
    notes = notes or Notes()
    performances = performances_in(rows_of(example), notes.repeated)
    templates = [plain_template(label, notes.against, rows, model) for rows in performances[:_MOST_REPETITIONS]]
    return tuple(against_everyday(templates))


class ActionLibrary(ExampleLibrary[Templates]):
    """`folder` is the set's. `taught` is replaced, never changed, and is what a Recognizer takes."""

    noun = "action"

    def __init__(self, folder: Path, model: Model) -> None:
        self.taught = Taught()
        self._model = model
        super().__init__(ExampleStore(folder / "actions"))

    def is_built_in(self, label: str) -> bool:
        return label != NONE and label in self._model.info.labels

    def check_request(self, request: TeachRequest) -> None:
        """Raises InputError, with the reason, if `add` would refuse any recording."""
        checks.check_model(self._model)
        check_spelling(request.label)
        self.refresh()
        against = request.against
        if against is not None and request.label != NONE:
            raise InputError(f"only a counter-example can be against a label: teach it as {NONE}, not {request.label}")
        if against is not None and not self.is_built_in(against) and against not in self.taught.labels:
            raise InputError(f"against: no action is called {against[:60]!r} in this set")
        if not self._with_key(request.label, request.key):
            self.check_room(request.label, request.repetitions or 1)

    def add(self, request: TeachRequest, recording: Recording) -> Lesson:
        self.check_request(request)
        return self.add_performance(request, performance(request, recording))

    def add_performance(self, request: TeachRequest, recording: Recording) -> Lesson:
        """As `add`, for a checked request and what `performance` has made of its recording."""
        label, rows = request.label, rows_of(recording)
        examples = [recording] if (request.repetitions or 1) == 1 else _cut(recording, rows, request.repetitions or 1)
        is_sustained = self.is_built_in(label) and label not in self._model.info.counted
        may_repeat = request.repetitions is None and not is_sustained
        performances = [part for example in examples for part in performances_in(rows_of(example), may_repeat)]
        for part in performances:
            checks.check_movement(part, request, self._model)
        notes = Notes(request.against, request.key, repeated=len(performances) > len(examples))
        made = [make_templates(label, example, self._model, notes) for example in examples]
        with self._lock:
            stored = self._keep(label, list(zip(examples, made, strict=True)), notes)
            earlier = {each: loaded.made for each, loaded in self._loaded.items() if loaded.made and each not in stored}
            count = len(self._examples_of(label))
        advice = advise(request, performances, [each for own in made for each in own], earlier, self._model)
        if notes.repeated and label != NONE:
            advice.warnings.insert(0, _repetitions_warning(len(performances)))
        bounds = [(round(float(each.times[0]), 3), round(float(each.times[-1]), 3)) for each in examples]
        cuts = [Cut(each.id, each.name, *own) for each, own in zip(stored, bounds, strict=False)]
        return Lesson(
            label, stored[0].id, count, advice.warnings, cuts, recording.bodies()[0], advice.unlike, advice.like
        )

    def _make(self, label: str, recording: Recording, notes: Notes) -> Templates:
        checks.check_model(self._model)
        people = follow_people(recording)
        if not people.bodies():
            raise InputError("there is no person in the example")
        return make_templates(label, people.only(bodies_by_movement(people)[0]), self._model, notes)

    def _changed(self) -> None:
        # Counter-examples share their typical movements.
        templates = dict.fromkeys(template for each in self._loaded.values() for template in each.made or ())
        self.taught = Taught(tuple(templates), dict(self._strictness))


def _cut(recording: Recording, rows: Floats, count: int) -> list[Recording]:
    origin, step_s = float(recording.track(recording.bodies()[0])[0][0]), FEATURES.step_s
    cuts = checks.requested_cuts(rows, count)
    return [recording.between(origin + first * step_s - 1e-3, origin + last * step_s + 1e-3) for first, last in cuts]


def _repetitions_warning(count: int) -> str:
    return (
        f"this example holds {count} repetitions, and each will be counted; "
        "if they are one action together, delete it and teach it with repetitions 1"
    )
