"""Adds up an argument over the gates of one run, for the rules that have `total_above`.

A total keeps an agent from getting under a limit by splitting one large action into small ones.
"""

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property, partial

from sayso.domain.gate import Gate
from sayso.domain.rules import Case, action_key, as_number


class Totals:
    """Adds up arguments over the approved and pending gates that `load` returns.

    `load` is called only if a rule needs a total. By default there are no other gates.
    """

    def __init__(self, load: Callable[[], Iterable[Gate]] = tuple) -> None:
        self._load = load
        self._sums: dict[tuple[str, str], _Sum] = {}

    def case(self, gate: Gate) -> Case:
        """Returns the gate as a `Case`, which is all that rules are matched against.

        A form's field and an argument of its action may have the same name. So there are two
        variants of the arguments, in which each of those wins once.
        """
        fixed = gate.question.fixed_args
        # The stored results of rules' conditions are for the original arguments, so an edit voids
        # them.
        known = None if gate.edit.values else gate.routing.known
        return Case(
            gate.graph,
            gate.question.action,
            variants=(fixed | gate.args, gate.args | fixed),
            others=partial(self._others, gate),
            requested_by=gate.requested_by,
            masked=True,
            known=known or {},
            beside=gate.question.beside_args,
        )

    def without(self, gate_ids: set[str]) -> "Totals":
        """Returns totals that leave these gates out."""
        return Totals(lambda: [gate for gate in self._gates if gate.id not in gate_ids])

    @cached_property
    def _gates(self) -> list[Gate]:
        return [gate for gate in self._load() if gate.status in ("pending", "approved")]

    def _others(self, gate: Gate, name: str) -> Decimal | None:
        """Returns the argument's sum over the other gates of the same action."""
        action = action_key(gate.question.action)
        if (action, name) not in self._sums:
            alike = [other for other in self._gates if action_key(other.question.action) == action]
            self._sums[action, name] = _Sum(alike, name)
        return self._sums[action, name].without(gate.id)


class _Sum:
    """A sum of one argument is worked out once, so that a batch of any size takes linear time."""

    def __init__(self, gates: list[Gate], name: str) -> None:
        self._numbers: dict[str, Decimal] = {}
        self._unreadable: set[str] = set()
        for gate in gates:
            number = as_number((gate.args | gate.question.fixed_args).get(name))
            if number is None:
                self._unreadable.add(gate.id)
            else:
                # A negative value must not make room for the others.
                self._numbers[gate.id] = max(number, Decimal(0))
        self._total = sum(self._numbers.values(), Decimal(0))

    def without(self, gate_id: str) -> Decimal | None:
        """Returns the sum over the other gates, or None if one of their values is not a number."""
        if any(unreadable_id != gate_id for unreadable_id in self._unreadable):
            return None
        return self._total - self._numbers.get(gate_id, Decimal(0))
