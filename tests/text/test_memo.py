import pytest
from hypothesis import given
from hypothesis import strategies as st

from tweetsent_core.text import vocabulary
from tweetsent_core.text.vocabulary import Memo


@given(st.lists(st.lists(st.text("abc", max_size=2))))
def test_each_key_is_worked_out_once(calls):
    asked = []
    upper = Memo(lambda keys: asked.extend(keys) or map(str.upper, keys), {})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vocabulary, "KEYS_AT_ONCE", 3)
        for keys in calls:
            assert upper(keys) == [key.upper() for key in keys]
    assert asked == list(dict.fromkeys(key for keys in calls for key in keys))
    assert len(upper) == len(asked)
