"""The models that the service can use, what has been taught to the live one, and what each sensor announces."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from bodycue.errors import InputError, NotFoundError
from bodycue.model.info import ModelInfo
from bodycue.recognition import Model, Taught, load_model, shipped_models
from bodycue.recognition.actions.vocabulary import check_chosen, known_labels
from bodycue.recognition.poses.choice import PoseChoice
from bodycue.server.events.hub import Hub
from bodycue.server.events.messages import Labels, Teaching
from bodycue.server.sensors.settings import SensorSettings
from bodycue.teaching.sets import ExampleSet, ExampleSets

WATCH_S = 1.0


class Choice(NamedTuple):
    """The set of examples that a sensor uses, and the only `labels` that it announces, if any are chosen."""

    set: str
    labels: frozenset[str] | None


class Catalog:
    """Loads the `--model`s at once, and the other shipped ones on first use. Event loop only."""

    def __init__(self, settings: SensorSettings, hub: Hub) -> None:
        self._hub = hub
        self._loaded: dict[str, Model] = {}
        for model in map(load_model, settings.models):
            if self._loaded.setdefault(model.name, model).path != model.path:
                raise InputError(f"--model: two models are called {model.name!r}; rename one of the files")
        self._infos = {name: model.info for name, model in self._loaded.items()}
        self.live = next(iter(self._loaded.values()))
        self.sets = ExampleSets(settings.data_dir, self.live)
        #: `--set` and `--labels`, which hold for uploads and for every sensor that has no choice of its own.
        self.usual = Choice(settings.set_name, settings.labels)
        self._choices: dict[str, Choice] = {}
        self._claims = settings.claim.names if settings.claim else frozenset()
        # The sets that sensors use, and their actions and poses as subscribers last heard of them.
        self._in_use = {self.usual.set: self.sets.get(self.usual.set)}
        self._taught = {name: each.actions.taught for name, each in self._in_use.items()}
        self._only_poses = settings.poses
        self._poses = {name: self.poses_of(each) for name, each in self._in_use.items()}
        self._loading = asyncio.Lock()
        if not self.labels():
            known = ", ".join(self.known_labels())
            raise InputError(f"--labels names no label that is known or taught; choose from {known}")
        self.poses(self.usual).check_names()
        self._check_claim(self.labels(), self.pose_labels())

    def _check_claim(self, actions: Collection[str], poses: Collection[str]) -> None:
        """A claim that can never be made would lock the exhibit."""
        possible = {*actions, *poses, *(f"action:{name}" for name in actions), *(f"pose:{name}" for name in poses)}
        if unknown := self._claims - possible:
            choices = f"the poses are {', '.join(poses) or 'off'}, and the actions {', '.join(actions)}"
            raise InputError(f"--claim: no pose or action that is announced is called {min(unknown)[:80]!r}; {choices}")

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._loaded, *shipped_models()]))

    def choice(self, sensor: str) -> Choice:
        return self._choices.get(sensor, self.usual)

    def taught(self, choice: Choice) -> Taught:
        """For a sensor's choice. Sensors notice a new value by its identity."""
        return self._taught[choice.set]

    def poses(self, choice: Choice) -> PoseChoice:
        """For a sensor's choice."""
        return self._poses[choice.set]

    def poses_of(self, examples: ExampleSet) -> PoseChoice:
        """A set's poses and the built-in ones, as far as `--poses` allows."""
        return PoseChoice(self._only_poses, examples.poses.taught)

    def pose_labels(self) -> list[str]:
        """What some sensor can announce."""
        return list(dict.fromkeys(label for poses in self._poses.values() for label in poses.labels))

    def known_labels(self) -> list[str]:
        return known_labels(self.live, self.taught(self.usual))

    def labels(self) -> list[str]:
        """What some sensor can announce."""
        choices = self.usual, *self._choices.values()
        return list(dict.fromkeys(label for each in choices for label in self._announced(each, self.taught(each))))

    def _announced(self, choice: Choice, taught: Taught) -> list[str]:
        return [label for label in known_labels(self.live, taught) if choice.labels is None or label in choice.labels]

    async def choose(self, sensor: str, choice: Choice) -> None:
        """Raises InputError for a label that the set lacks. The choice outlasts the sensor's connection."""
        chosen = await self.use_set(choice.set, lambda each: each)
        if choice.labels is not None and choice.labels != self.usual.labels:
            check_chosen("labels", choice.labels, known_labels(self.live, chosen.actions.taught))
        self._check_claim(self._announced(choice, chosen.actions.taught), self.poses_of(chosen).labels)
        before = self._labels_message()
        self._choices = {name: each for name, each in self._choices.items() if name in self._hub.sensors}
        self._choices[sensor] = choice
        loaded = self._in_use | {choice.set: chosen}
        self._in_use = {each.set: loaded[each.set] for each in (self.usual, *self._choices.values())}
        self._publish(before, [choice.set])

    async def use_set[Result](self, name: str, use: Callable[[ExampleSet], Result]) -> Result:
        """Run `use` on a thread with the set as it is now, and then let sensors and subscribers know of any change."""
        try:
            return await asyncio.to_thread(lambda: use(self.sets.get(name)))
        finally:
            self._publish(self._labels_message(), self.sets.take_changes())

    async def watch_library(self) -> None:
        """Keep up with the examples that other programs add to the data folder, or delete."""
        while True:
            await asyncio.sleep(WATCH_S)
            with suppress(OSError):  # a shared folder may be away for a while
                await asyncio.to_thread(self.sets.refresh, set(self._in_use))
            self._publish(self._labels_message(), self.sets.take_changes())

    def _labels_message(self) -> Labels:
        return Labels(self.labels(), self.pose_labels())

    def _publish(self, labels_before: Labels, changed_sets: list[str]) -> None:
        self._taught = {name: each.actions.taught for name, each in self._in_use.items()}
        self._poses = {name: self.poses_of(each) for name, each in self._in_use.items()}
        if (labels := self._labels_message()) != labels_before:
            self._hub.publish(labels)
        for name in changed_sets:
            self._hub.publish(Teaching(name))

    async def info(self, name: str) -> ModelInfo:
        """Of one of `names`. Listing a model does not keep it in memory."""
        async with self._loading:
            if name not in self._infos:
                self._infos[name] = await asyncio.to_thread(lambda: load_model(name).info)
        return self._infos[name]

    async def model(self, name: str | None) -> Model:
        """The live model by default. A name from a request is never taken for a path."""
        name = name or self.live.name
        if name not in self._loaded:
            if name not in shipped_models():
                raise NotFoundError(f"no model {name[:80]!r}; use one of {', '.join(self.names())}")
            async with self._loading:
                if name not in self._loaded:
                    self._loaded[name] = await asyncio.to_thread(load_model, name)
        return self._loaded[name]
