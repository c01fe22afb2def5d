"""How well each take's labels and description agree with those of the best matches.

`places` is each take's place in the ranking, in the library's order: 0 for the best and for those marked
right, and infinite for those that have no say.
"""

import re
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, standardised, unit
from .library import Library
from .perceptual import Chunklet
from .stretches import StretchSpace, discriminants, remembered
from .words import description_words

# A vote falls by a factor of e over this many places, or over a tenth of a small library.
_VOTERS = 8.0
_MOST_ACTIONS = 3
_ACTION_RIDGE = 0.5
# Agreement well below this is taken for chance.
_CHANCE_AGREEMENT = 0.2
_LABELLED_BONUS = 1.0
_ENDING = re.compile(r"(?<=...)(ing|ed|(?<!s)s)$")
_BEFORE_ENDING = re.compile(r"(?<=(.))\1$|(?<=...)e$")


def description_agreement(library: Library, places: Floats) -> Floats:
    """Standardised: the tf-idf likeness of each description to the words that the best matches favour."""
    words = _word_weights(tuple(take.description for take in library.takes))
    votes = _votes(places, 1.0)
    favoured = (votes / max(votes.sum(), 1e-9) - 1 / len(votes)) @ words
    return standardised(words @ favoured)


def label_agreement(
    library: Library, space: StretchSpace, actions: tuple[Chunklet, ...], metric: Floats, places: Floats
) -> Floats:
    """How much each take, labelled or not, moves like the actions that stand out among the best matches."""
    holds, means = _action_facts(space, tuple(take.file for take in library.takes), actions)
    labelled, agreement = holds.any(axis=0), np.zeros(len(places))
    if not labelled.any():
        return agreement
    votes = _votes(places, float(labelled.mean()))
    # One vote more is for no action, so that labels far down the list count for little.
    shares = (holds @ votes / (labelled @ votes + 1)).clip(1e-9)
    by_chance = holds.sum(axis=1) * votes.mean() / (labelled.sum() * votes.mean() + 1)
    surprises = (shares * np.log(shares / by_chance.clip(1e-9))).clip(0)
    directions = discriminants(means, metric, _ACTION_RIDGE)
    for action in np.argsort(-surprises)[: min(_MOST_ACTIONS, np.count_nonzero(surprises))]:
        likeness = space.likeness(directions[action], metric) + _LABELLED_BONUS * holds[action]
        agreement += surprises[action] * likeness
    return np.asarray(agreement / (surprises.sum() + _CHANCE_AGREEMENT))


def _votes(places: Floats, voting_share: float) -> Floats:
    return np.asarray(np.exp(-places / min(_VOTERS / voting_share, len(places) / 10)))


@remembered(1)
def _action_facts(
    space: StretchSpace, files: tuple[str, ...], actions: tuple[Chunklet, ...]
) -> tuple[Floats, Floats]:
    """(actions, takes), 1 where the take has the label, and each action's mean vector."""
    holders = [{stretch.file for stretch in stretches} for stretches in actions]
    holds = np.array([[file in held for file in files] for held in holders], np.float32)
    return holds, unit(np.array([space.vectors(stretches).sum(axis=0) for stretches in actions]))


@lru_cache(1)
def _word_weights(descriptions: tuple[str, ...]) -> csr_array:
    """(takes, words), with rows of unit length or none."""
    numbers: dict[str, int] = {}
    pairs = [
        (take, numbers.setdefault(stem, len(numbers)))
        for take, description in enumerate(descriptions)
        for stem in sorted(set(map(_stem, description_words(description))))
    ]
    takes, words = np.array(pairs, int).reshape(-1, 2).T
    weights = np.log((len(descriptions) + 1) / np.bincount(words)[words])
    weights /= np.sqrt(np.bincount(takes, weights**2))[takes]
    return csr_array((weights, (takes, words)), shape=(len(descriptions), len(numbers)))


def _stem(word: str) -> str:
    """Makes one word of "run", "runs" and "running", or of "wave" and "waving"."""
    return _BEFORE_ENDING.sub("", _ENDING.sub("", word))
