"""The colour of an error, the same in the figure, the tables and the plot."""

import numpy as np
import pyqtgraph as pg

from ....core.arrays import Floats, Ints

SCALES = {
    "mpjpe_mm": ("Distance", 300, "mm"),
    "pa_mpjpe_mm": ("Distance after alignment", 200, "mm"),
    "angle_error_deg": ("Joint angle", 45, "°"),
}
"""For each measure that joints have: its title, the error that gets the last colour, and the unit.

The scales are fixed, so that a good attempt does not look as bad as a poor one.
"""

# Without viridis's darkest part, which would vanish on the dark theme.
SHADES: Ints = pg.colormap.get("viridis").getLookupTable(0.18, 1.0, nPts=256, alpha=False)


def shade(errors: Floats, measure: str) -> Ints:
    """(..., 3) RGB."""
    return np.asarray(SHADES[(255 * np.nan_to_num(errors / SCALES[measure][1]).clip(0, 1)).astype(int)])
