import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tweetsent_core.topics.duplicates import lowest_linked


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=40))
def test_links_join_what_scipy_joins(pairs):
    links = np.array(pairs, int).reshape(-1, 2).T
    _, family = connected_components(sparse.coo_array((np.ones(len(pairs)), tuple(links)), (30, 30)), False)
    assert lowest_linked(links, 30).tolist() == [family.tolist().index(each) for each in family]
