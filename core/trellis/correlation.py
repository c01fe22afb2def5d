"""The best snippets of a whole library for many windows at once, by cross-correlation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np
import scipy.fft

from ..arrays import Floats, Ints
from ..progress import Progress, part_of
from ..retrieval.index import Index

# The library is correlated in overlapping blocks of this many samples, one FFT each.
_BLOCK = 128
_LANES_AT_ONCE = 96
_TEMPLATES_AT_ONCE = 384
# Of this many neighbouring shifts only the best is kept: the others overlap it almost wholly.
_CELL = 8
_NONE = -1e30


@dataclass(frozen=True, eq=False)
class Hits:
    """Each array is (N,), best first."""

    takes: Ints
    """Indices into `library.takes`."""
    starts: Ints
    variants: Ints
    views: Ints
    scores: Floats
    """The sum of the samples' dot products."""


def best_snippets(
    index: Index, takes: Ints, windows: Sequence[Floats], views: slice, count: int, progress: Progress
) -> list[Hits]:
    """For each (variants, samples, dimensions) window, up to `count` snippets of `takes` that do not overlap.

    A snippet is scored in its best view, against the variant of the window that suits it best.
    """
    spans = index.spans([index.library.takes[take] for take in takes])
    stops = np.cumsum(spans[:, 1] - spans[:, 0])
    batch = _TEMPLATES_AT_ONCE // len(windows[0])
    hits = []
    for first in range(0, len(windows), batch):
        some = windows[first : first + batch]
        watch = part_of(progress, first, first + len(some), len(windows))
        blocks, scores, codes = _cells(index, spans, some, views, watch)
        for window, window_scores, window_codes in zip(some, scores, codes, strict=True):
            length = window.shape[1]
            # Each snippet that is taken rules out at most this many cells, so the rest need no sorting.
            enough = min(count * (2 * length // _CELL + 4), len(window_scores))
            cells = np.argpartition(-window_scores, enough - 1)[:enough]
            cells = cells[np.lexsort((cells, -window_scores[cells]))]
            cells = cells[window_scores[cells] > _NONE]
            lanes, offsets = np.divmod(window_codes[cells].astype(int), _CELL)
            block, cell = np.divmod(cells, len(window_scores) // len(blocks))
            rows = blocks[block] + cell * _CELL + offsets
            kept = _apart(rows, length, count, stops[-1])
            found = np.searchsorted(stops, rows[kept], side="right")
            starts = rows[kept] - np.append(0, stops)[found]
            view, variant = np.divmod(lanes[kept], len(window))
            hits.append(Hits(takes[found], starts, variant, view + views.start, window_scores[cells[kept]]))
    return hits


def _cells(
    index: Index, spans: Ints, windows: Sequence[Floats], views: slice, progress: Progress
) -> tuple[Ints, Floats, Ints]:
    """With the takes laid end to end: each block's first row, and each window's best of every cell."""
    lengths = np.array([window.shape[1] for window in windows])
    variants, _, dimensions = windows[0].shape
    templates = np.zeros((lengths.max(), dimensions, variants, len(windows)), np.float32)
    for number, window in enumerate(windows):
        templates[: lengths[number], ..., number] = window.transpose(1, 2, 0)
    filters = scipy.fft.rfft(templates.reshape(len(templates), dimensions, -1), _BLOCK, axis=0).conj()

    rows = np.concatenate([np.arange(*span) for span in spans])
    left = np.repeat(spans[:, 1], spans[:, 1] - spans[:, 0]) - rows
    step = (_BLOCK - len(templates) + 1) // _CELL * _CELL
    blocks = np.arange(0, len(rows), step)
    rows, left = np.pad(rows, (0, _BLOCK)), np.pad(left, (0, _BLOCK))
    scores = np.empty((len(windows), len(blocks), step // _CELL), np.float32)
    codes = np.empty(scores.shape, np.uint8)
    view_count = views.stop - views.start
    at_once = _LANES_AT_ONCE // view_count
    for first in range(0, len(blocks), at_once):
        progress(first, len(blocks))
        some = slice(first, first + at_once)
        places = blocks[some] + np.arange(_BLOCK)[:, None]
        features = index.stored.rows[rows[places], views].astype(np.float32)
        index.stored.release()
        features /= np.sqrt(np.einsum("...d,...d", features, features) + np.float32(1e-12))[..., None]
        spectra = scipy.fft.rfft(features.reshape(_BLOCK, -1, dimensions), axis=0) @ filters
        responses = scipy.fft.irfft(spectra, _BLOCK, axis=0, overwrite_x=True)
        responses = responses.reshape(_BLOCK, places.shape[1], view_count * variants, len(windows))
        best, code = _best_of_cells(responses, left[places[:step]], lengths.astype(np.int32))
        scores[:, some], codes[:, some] = best.transpose(2, 0, 1), code.transpose(2, 0, 1)
    return blocks, scores.reshape(len(windows), -1), codes.reshape(len(windows), -1)


@numba.njit(cache=True, nogil=True)
def _best_of_cells(responses: Floats, left: Ints, lengths: Ints) -> tuple[Floats, Ints]:
    """(blocks, cells, windows) scores, and lane × cell size + offset. A snippet must end within its take."""
    shifts, blocks = left.shape
    scores = np.full((blocks, shifts // _CELL, len(lengths)), _NONE, np.float32)
    codes = np.zeros(scores.shape, np.int32)
    for shift in range(shifts):
        for block in range(blocks):
            best, best_code = scores[block, shift // _CELL], codes[block, shift // _CELL]
            room = np.int32(left[shift, block])
            for lane in range(responses.shape[2]):
                response, code = responses[shift, block, lane], np.int32(lane * _CELL + shift % _CELL)
                for window in range(len(lengths)):
                    better = (response[window] > best[window]) & (lengths[window] <= room)
                    best[window] = response[window] if better else best[window]
                    best_code[window] = code if better else best_code[window]
    return scores, codes


@numba.njit(cache=True, nogil=True)
def _apart(rows: Ints, length: int, count: int, row_count: int) -> Ints:
    """Going down `rows`, the first `count` that overlap none that was taken before."""
    kept, found = np.empty(count, np.int64), 0
    taken = np.zeros(row_count, np.bool_)
    for number, row in enumerate(rows):
        if found < count and not (taken[row] or taken[row + length - 1]):
            for covered in range(row, row + length):
                taken[covered] = True
            kept[found] = number
            found += 1
    return kept[:found]
