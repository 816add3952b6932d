"""Typical everyday movements as templates. They show the progress of built-in actions, and stand up for them."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from bodycue.arrays import Floats
from bodycue.features.body_frame import FEATURES
from bodycue.features.pair import has_own_part
from bodycue.labels import mirrored_label
from bodycue.model.distance import typical_movements
from bodycue.model.runtime import Model
from bodycue.recognition.actions.bank import Bank
from bodycue.recognition.actions.decoder import Decoder
from bodycue.recognition.actions.movement import find_movement
from bodycue.recognition.actions.states import choose_states
from bodycue.recognition.actions.templates import Meaning, Template, make_template


@cache
def typical_template(place: int) -> Template:
    """Of the one of `typical_movements` at that place."""
    label, rows = typical_movements()[place]
    return make_template(
        (Meaning("typical", label), Meaning("typical", mirrored_label(label))), rows, find_movement(rows)
    )


@lru_cache(maxsize=4)
def progress_bank(model: Model) -> Bank | None:
    """The typical movements of the model's counted labels, each timed by when this model announces it."""
    if not has_own_part(model.features):
        return None
    templates = [
        _timed(typical_template(place), rows, model)
        for place, (label, rows) in enumerate(typical_movements())
        if label in model.info.counted
    ]
    return Bank(templates) if templates else None


def _timed(template: Template, rows: Floats, model: Model) -> Template:
    decoder = Decoder(model.labels, model.info.decoder, FEATURES.step_s)
    allowed = [model.info.labels.index(template.meanings[0].label)]
    scores = model.score_alone(rows).tolist()
    announced = next((row for row, own in enumerate(scores) if decoder.step(row * FEATURES.step_s, own, allowed)), None)
    states = choose_states(find_movement(rows)).rows
    if announced is None or announced <= states[2]:
        return template
    return replace(template, progress=np.minimum((states - states[0]) / (announced - states[0]), 1).astype(np.float32))
