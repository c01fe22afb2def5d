import pytest

from motrellis.core.errors import FileError
from motrellis.core.motion.loading import find_takes, load_person, load_take, save_take


def test_a_person_or_part_that_cannot_be_chosen_is_refused_and_not_ignored(pristine_demo, tmp_path):
    bvh = find_takes(pristine_demo.parent / "library")[0]
    with pytest.raises(FileError, match="no part called Ann"):
        load_take(bvh, part="Ann")
    save_take(load_take(bvh), tmp_path / "a.glb")
    assert load_person(tmp_path / "a.glb", 1).frame_count > 1
    with pytest.raises(FileError, match="go by name"):
        load_person(tmp_path / "a.glb", 2)
