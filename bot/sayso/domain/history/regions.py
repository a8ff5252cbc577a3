"""Finds simple sets of arguments that people have often approved, and never refused.

Such a set is called a region, and becomes the condition of a suggested rule. An example is
"`currency` is USD, `amount` is from 1 to 20, and `order_id` is anything".
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from sayso.domain.history.arguments import COMMAND, MAX_VALUES, Value, bound_for, is_unit

MIN_SUPPORT = 100
"""The fewest approvals that a region needs. The approvals within a region are its support."""
_MIN_FOR_A_VALUE = 5
"""The fewest approvals that one combination of exact values needs, to be part of a region."""
_MAX_COMMANDS = 10
"""The most shell commands that one region lists."""
_MAX_REGIONS = 3

Point = dict[str, Value]
"""A point is one gate's arguments, each as a `Value`: a summary with its literal and its number."""
Part = list[Point]
"""A part is some approvals that agree in every argument that is bounded by exact values."""


class Range(NamedTuple):
    """A range includes both of its ends."""

    low: Decimal
    high: Decimal


@dataclass(frozen=True)
class Region:
    """A region bounds some arguments by exact values and some by a range, and names the rest."""

    values: dict[str, list[Value]]
    ranges: dict[str, Range]
    unbounded: list[str]
    support: list[Point]
    """The approvals that lie within it."""


def find_regions(action: str, approved: Sequence[Point], against: Sequence[Point]) -> list[Region]:
    """Returns the regions with the most approvals, none of which holds a point of `against`.

    `against` are the gates that a rule must not approve, such as those that people rejected or
    edited. Gates are compared only with those whose arguments have the same names.
    """
    by_names: dict[frozenset[str], list[Point]] = defaultdict(list)
    for point in approved:
        by_names[frozenset(point)].append(point)
    regions: list[Region] = []
    for names, points in by_names.items():
        alike = [point for point in against if point.keys() == names]
        if len(points) >= MIN_SUPPORT:
            regions += _Search(action, points, alike).regions()
    return sorted(regions, key=lambda region: -len(region.support))[:_MAX_REGIONS]


class _Search:
    """A search splits approvals by their exact values, gives each part ranges, and joins parts."""

    def __init__(self, action: str, approved: list[Point], against: list[Point]) -> None:
        self._approved = approved
        self._against = against
        bounds = {
            name: bound_for(action, name, [point[name] for point in approved])
            for name in sorted(approved[0])
        }
        self._exact_names = [name for name, bound in bounds.items() if bound == "values"]
        self._ranged_names = [name for name, bound in bounds.items() if bound == "range"]
        self._unbounded = [name for name, bound in bounds.items() if bound == "none"]

    def regions(self) -> Iterator[Region]:
        """Yields the best supported region, then the best among the remaining parts, and so on."""
        parts = sorted(self._parts(), key=len, reverse=True)
        for _ in range(_MAX_REGIONS):
            choices = [(self._region(joined), joined) for joined in self._ways_to_join(parts)]
            if not choices:
                return
            best, used = max(choices, key=lambda choice: len(choice[0].support))
            if len(best.support) < MIN_SUPPORT:
                return
            yield best
            parts = [part for part in parts if part not in used]

    def _parts(self) -> Iterator[Part]:
        """Yields, for each combination of exact values, the approvals that nothing contradicts."""
        against = self._by_values(self._against)
        for values, points in self._by_values(self._approved).items():
            if not all(self._can_write(name, points[0][name]) for name in self._exact_names):
                continue
            points = self._uncontradicted(points, against.get(values, []))
            for name in self._ranged_names:
                points = _without_outliers(name, points)
            if len(points) >= _MIN_FOR_A_VALUE:
                yield points

    def _uncontradicted(self, approved: list[Point], against: list[Point]) -> list[Point]:
        """Returns the most approvals that one range sets apart from every point of `against`.

        All of these points have the same exact values, so only a range can tell them apart.
        """
        if not self._ranged_names:
            return [] if against else approved
        runs = [_longest_run(name, approved, against) for name in self._ranged_names]
        return max(runs, key=len)

    def _by_values(self, points: list[Point]) -> dict[tuple[str | None, ...], list[Point]]:
        grouped = defaultdict(list)
        for point in points:
            grouped[_literals(point, self._exact_names)].append(point)
        return grouped

    def _can_write(self, name: str, value: Value) -> bool:
        """Returns whether the value is short and simple enough to be written into a rule."""
        return bool(value.pattern if name == COMMAND else value.literal)

    def _ways_to_join(self, parts: list[Part]) -> Iterator[list[Part]]:
        """Yields each part alone, and each group of parts that may become one region.

        The parts of a group differ in only one argument. Joining (UK, card) with (US, cash) would
        let in (UK, cash), which nobody has approved.
        """
        for part in parts:
            yield [part]
        for varying in self._exact_names:
            if is_unit(varying):
                continue  # amounts in different currencies can share neither range nor total
            others = [name for name in self._exact_names if name != varying]
            alike = defaultdict(list)
            for part in parts:
                alike[_literals(part[0], others)].append(part)
            most = _MAX_COMMANDS if varying == COMMAND else MAX_VALUES
            for group in alike.values():
                for size in range(2, min(len(group), most) + 1):
                    yield group[:size]

    def _region(self, parts: list[Part]) -> Region:
        """Returns the region of these parts. Each range is the overlap of the parts' own ranges."""
        ranges = {}
        for name in self._ranged_names:
            numbers_of_parts = [_numbers(name, part) for part in parts]
            low = max(min(numbers) for numbers in numbers_of_parts)
            high = min(max(numbers) for numbers in numbers_of_parts)
            ranges[name] = Range(low, high)
        support = [point for part in parts for point in part if _is_within(point, ranges)]
        values = {
            name: list(dict.fromkeys(part[0][name] for part in parts)) for name in self._exact_names
        }
        return Region(values, ranges, self._unbounded, support)


def _literals(point: Point, names: list[str]) -> tuple[str | None, ...]:
    return tuple(point[name].literal for name in names)


def _numbers(name: str, points: list[Point]) -> list[Decimal]:
    numbers = [point[name].number for point in points]
    return [number for number in numbers if number is not None]


def _is_within(point: Point, ranges: dict[str, Range]) -> bool:
    for name, span in ranges.items():
        number = point[name].number
        if number is None or not span.low <= number <= span.high:
            return False
    return True


def _longest_run(name: str, approved: list[Point], against: list[Point]) -> list[Point]:
    """Returns the largest group of approvals whose range of `name` holds no point of `against`.

    With approvals at 1, 2, 3 and 9, and a rejection at 5, it returns those at 1, 2 and 3.
    """
    contrary = set(_numbers(name, against))
    cuts = sorted(contrary)
    runs = defaultdict(list)
    for point in approved:
        number = point[name].number
        if number is not None and number not in contrary:
            cuts_below = bisect_left(cuts, number)
            runs[cuts_below].append(point)
    return max(runs.values(), key=len, default=[])


def _without_outliers(name: str, points: list[Point]) -> list[Point]:
    """Leaves out the rare huge, zero or negative number, which would stretch a range by itself.

    The usual range is that of the middle 90%. A number may be up to twice its upper end. If the
    usual numbers are positive, any smaller positive number stays, and otherwise a number may be
    down to twice the lower end.
    """
    numbers = sorted(_numbers(name, points))
    if not numbers:
        return []
    rare = len(numbers) // 20  # the lowest and the highest 5%
    usual = Range(numbers[rare], numbers[-1 - rare])
    low = 2 * usual.low
    if usual.low > 0:
        low = min(number for number in numbers if number > 0)
    high = max(2 * usual.high, usual.high)  # doubling a negative end would narrow the range
    return [point for point in points if _is_within(point, {name: Range(low, high)})]
