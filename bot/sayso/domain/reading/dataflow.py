"""Reads what the code after one `interrupt()` expects. `read` is the way into this package."""

import ast
from dataclasses import replace

from sayso.domain.reading import Reading, guards, syntax
from sayso.domain.reading.conclusion import conclude
from sayso.domain.reading.evaluator import Evaluator
from sayso.domain.reading.flow import Flow
from sayso.domain.reading.guesses import with_guesses
from sayso.domain.reading.scopes import Downstream, Scope
from sayso.domain.reading.tracked import WHOLE


def read(call: ast.expr, scope: Scope, downstream: Downstream) -> Reading:
    """Returns how the result of `call` is read. Its tree must come from `syntax.parse`."""
    evaluator = Evaluator()
    if any(isinstance(outer, ast.While) for _, outer in syntax.ancestry(call)):
        evaluator.record("in_loop", WHOLE)

    flow = Flow(evaluator, downstream, call)
    agreement = None
    try:
        flow.follow(call, WHOLE, scope)
        # Code that tests `approved` or `decision` may test the answer's truth too.
        if any(use.tests_a_verdict_key for use in evaluator.uses):
            agreement = guards.compare(
                flow.values_by_scope(), evaluator.dict_checks, names_a_no=evaluator.names_a_no
            )
    except RecursionError:
        return Reading("other", guess="The code is nested too deeply to be read.")
    if agreement == "disagree":
        evaluator.record("replaced", WHOLE)  # which keeps a no from being sent

    reading = with_guesses(conclude(evaluator.uses), evaluator.uses)
    if agreement == "truth_decides":
        return replace(reading, by_truth=True)
    return reading
