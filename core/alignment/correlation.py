"""Alignment by one shift: cross-correlation and circulant temporal encoding (Gupta 2016, section 4.3.1)."""

from dataclasses import dataclass

import numpy as np
import scipy.fft

from ..arrays import Floats
from .methods import Correlation


@dataclass(frozen=True)
class Template:
    """What is slid along a take: (frames, dimensions), scaled so that the query itself responds with 1."""

    rows: Floats
    query_length: int
    margin: int
    """How far the rows reach before and after the query."""


def make_template(query: Floats, rule: Correlation) -> Template:
    """The query itself, or with its spectrum V divided by |V|² + λ, once for takes of every length."""
    margin = 0 if rule.regulariser is None else len(query)
    rows = padded = np.pad(query, ((margin, margin), (0, 0)))
    if rule.regulariser is not None:
        spectrum = scipy.fft.rfft(padded, axis=0)
        rows = scipy.fft.irfft(spectrum / (np.abs(spectrum) ** 2 + rule.regulariser), len(padded), axis=0)
    own_response = max(float(np.vdot(rows, padded)), 1e-12)
    return Template((rows / own_response).astype(np.float32), len(query), margin)


def shift_costs(templates: list[Template], takes: Floats) -> Floats:
    """(templates, shifts, lanes): 1 minus the response at each shift of (frames, lanes, dimensions) takes.

    Shift s lays the query's last frame on take frame s, so the shifts are all those with any overlap.
    """
    first = templates[0]
    size = scipy.fft.next_fast_len(len(takes) + len(first.rows) - 1, real=True)
    filters = np.stack([scipy.fft.rfft(template.rows[::-1], size, axis=0) for template in templates], axis=-1)
    responses = scipy.fft.irfft(scipy.fft.rfft(takes, size, axis=0) @ filters, size, axis=0)
    overlapping = responses[first.margin : first.margin + len(takes) + first.query_length - 1]
    return 1 - np.moveaxis(overlapping, -1, 0)
