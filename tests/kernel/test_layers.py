from collections import ChainMap

import pytest

from proofcheck.kernel.layers import Layers


def test_layers_answer_as_a_chain_map_does():
    ours, plain = (kind({"a": 1, "b": 2}).new_child({"a": 3}) for kind in (Layers, ChainMap))
    assert type(ours) is Layers
    with pytest.raises(KeyError, match="c"):
        ours["c"]
    for key in "abc":
        assert (key in ours, ours.get(key), ours.get(key, 0)) == (
            key in plain,
            plain.get(key),
            plain.get(key, 0),
        )
        assert ours.setdefault(key, 9) == plain.setdefault(key, 9) == ours[key]
    assert ours.maps == plain.maps
