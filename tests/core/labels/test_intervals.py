from hypothesis import given
from hypothesis import strategies as st

from motrellis.core.labels.actions import ACTION_KEYS, V3DR_ACTIONS, new_action
from motrellis.core.labels.intervals import covered, from_mask, subtract, to_mask, union

spans = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9)).map(lambda p: (p[0], sum(p))), max_size=6)


@given(spans, spans)
def test_the_algebra_agrees_with_frame_masks(first, second):
    mask, other = to_mask(first, 40), to_mask(second, 40)
    assert union(first, join_touching=True) == from_mask(mask)
    assert union(subtract(first, second), join_touching=True) == from_mask(mask & ~other)
    assert covered(first) == mask.sum()


def test_repetitions_that_touch_stay_apart():
    assert union([(5, 9), (0, 5), (7, 12)]) == [(0, 5), (5, 12)]


def test_new_actions_get_their_own_keys_and_colours():
    actions = list(V3DR_ACTIONS)
    while len(actions) <= len(ACTION_KEYS):
        actions.append(new_action(f"action {len(actions)}", actions))
    assert [action.key for action in actions] == [*ACTION_KEYS, ""]
    assert len({action.colour for action in actions}) == len(actions)
