"""Holding an example against the shipped codebook of everyday movement."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from bodycue.arrays import Floats
from bodycue.labels import NONE
from bodycue.model.distance import typical_movements
from bodycue.recognition.actions.fits import best_odds, terms_of
from bodycue.recognition.actions.templates import Template
from bodycue.recognition.actions.typical import typical_template

# What people do while they idle. A few of these typical movements may be the very action, so the next one counts.
_IDLE_LABELS = ("drink", "phone_call", "check_watch", "cross_arms", "clap", "wave", "cheer")
_MAY_BE_THE_SAME = 2
# This share of how far its log odds lie above these usual ones is added to those that a match needs, up to a limit.
_USUAL_ODDS, _SHARE, _MOST_CAUTION = -3.0, 0.45, 1.0
# A counter-example that fits a built-in label's typical movement this well must beat it to rule the label out.
_NEAR_ODDS = -3.0
_LONGEST_ROWS = 50


@cache
def _terms(only: tuple[str, ...] | None) -> Floats:
    return terms_of([rows[:_LONGEST_ROWS] for label, rows in typical_movements() if only is None or label in only])


def everyday_odds(templates: Sequence[Template], only: tuple[str, ...] | None = None) -> Floats:
    """(typical movements, templates), of `only` some labels. They are done with either hand, so both sides count."""
    return best_odds([replace(each, meanings=(each.meanings[0],) * 2) for each in templates], _terms(only))


def against_everyday(templates: Sequence[Template]) -> list[Template]:
    """An action that is like what people do anyway has to be matched more closely, and a rare one less so.

    A counter-example comes with the typical movements of the built-in labels that it could wrongly rule out.
    """
    if templates[0].meanings[0].role == "not":
        odds, labels = everyday_odds(templates), [label for label, _ in typical_movements()]
        near = {label for label, own in zip(labels, odds.max(1).tolist(), strict=True) if own > _NEAR_ODDS}
        meanings = [each for each in templates[0].meanings if each]
        at_risk = {label for label in near | templates[0].alike if any(each.rules_out(label) for each in meanings)}
        return [
            *templates,
            *(typical_template(place) for place, label in enumerate(labels) if label in at_risk - {NONE}),
        ]
    common = np.sort(everyday_odds(templates, _IDLE_LABELS), axis=0)[-1 - _MAY_BE_THE_SAME]
    cautions = np.clip(_SHARE * (common - _USUAL_ODDS), -_MOST_CAUTION, _MOST_CAUTION).tolist()
    return [replace(template, caution=caution) for template, caution in zip(templates, cautions, strict=True)]
