"""Reorder a ranking by what the user knows."""

from .guidance import Guidance
from .index import Index
from .ranking import Candidate
from .words import word_filter


def steered(index: Index, candidates: list[Candidate], guidance: Guidance) -> list[Candidate]:
    """Those that pass the word filter: first the ones marked right, and last the ones marked wrong."""
    passes = word_filter(guidance.words, guidance.intervals)
    recordings = {take.file: take.copy_of or take.file for take in index.library.takes}
    places = {recordings.get(mark.file): -1 if mark.right else 1 for mark in guidance.judgements}
    kept = [found for found in candidates if passes(found.take.file, found.take.description)]
    return sorted(kept, key=lambda found: places.get(recordings[found.take.file], 0))
