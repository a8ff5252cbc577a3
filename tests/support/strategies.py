"""Anything that a graph might put in a payload."""

from hypothesis import strategies as st

_AWKWARD = ["", " ", "\x00", "\ud800", "\n", "🎉", "<!channel> @here & <https://x.example|x>", "é"]
# These are the default characters, which Hypothesis takes seconds to find by encoding each one.
_CHARACTERS = st.characters(exclude_categories=["Cs"])
texts = st.text(_CHARACTERS, max_size=20) | st.builds(
    str.__mul__, st.sampled_from(_AWKWARD), st.sampled_from([1, 1, 80, 1500, 4000])
)
_scalars = st.one_of(
    texts,
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.decimals(),
    st.datetimes(),
    st.binary(max_size=5),
    st.frozensets(st.integers(), max_size=3),
)
values = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4),
    max_leaves=6,
)
# Each value is cut so that the payload stays within the size that Sayso takes.
_many = st.builds(
    lambda n, v: {f"{i:02}{'k' * 90}": v[:4000] for i in range(n)}, st.integers(0, 80), texts
)
arguments = st.dictionaries(texts, values, max_size=5) | _many
payloads = values | st.fixed_dictionaries(
    {},
    optional={
        "question": texts | values,
        "rationale": texts,
        "context": arguments | values,
        "links": values | st.dictionaries(texts, texts.map("https://x.example/".__add__)),
        "alternatives": values | st.lists(texts, max_size=9),
        "action": values | st.fixed_dictionaries({"name": texts, "args": arguments}),
        "decisions": st.just(["approve", "edit", "reject", "respond"]) | values,
    },
)
