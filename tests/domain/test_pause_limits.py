"""A schema whose unions would take too long to read is refused."""

import pytest

from sayso.domain.dialects.limits import check_branches
from sayso.errors import SaysoError

NARROW = [{"type": "object"}]
WIDE = [{"const": number} for number in range(2000)]


@pytest.mark.parametrize(
    "schema",
    [
        {"anyOf": WIDE},
        {"oneOf": WIDE},
        {"anyOf": WIDE, "oneOf": NARROW},
        {"anyOf": NARROW, "oneOf": WIDE},
    ],
)
def test_the_widest_union_is_measured_under_either_keyword(schema):
    check_branches(schema, {"ids": [1]})
    with pytest.raises(SaysoError, match="a union of 2,000 branches"):
        check_branches(schema, {"ids": list(range(500))})
