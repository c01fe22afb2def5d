import io
import zipfile

import numpy as np
import pytest

from motrellis.core.array_files import open_arrays
from motrellis.core.comparison.motion_files import read_motion
from motrellis.core.court.calibration_file import read_calibration
from motrellis.core.errors import FileError
from motrellis.core.people.tracks import load_tracks
from motrellis.core.recognition.model_file import load_model

READERS = [load_tracks, load_model, read_motion, lambda path: read_calibration(path, np.arange(3.0))]


@pytest.mark.parametrize("kind", ["<f8", "<U0"])
@pytest.mark.parametrize("read", READERS)
def test_a_header_s_claim_sizes_no_allocation(tmp_path, read, kind):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": kind, "fortran_order": False, "shape": (10**13,)})
    with zipfile.ZipFile(path := tmp_path / "claim.npz", "w") as archive:
        for name in ("people", "boxes", "keypoints", "names", "times", "frame", "positions", "version"):
            archive.writestr(f"{name}.npy", header.getvalue())
    with pytest.raises(FileError, match="damaged"):
        read(path)


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path):
    np.savez_compressed(path := tmp_path / "zeros.npz", zeros=np.zeros(10**5))
    with pytest.raises(FileError, match="unpacks to over"), open_arrays(path, 1e-4, "damaged"):
        pass
    with open_arrays(path, 1e-3, "damaged") as arrays:
        assert arrays["zeros"].shape == (10**5,)
