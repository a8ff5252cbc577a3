"""Works out, from a graph's source, what kind of answer the code after one `interrupt()` expects.

Sayso needs that to know what to send for a yes, and whether a no can be sent or must cancel the
run. `read` is the way into this package. `Flow` follows the answer through the code, `Evaluator`
records each use of it, and `conclude` sums up those uses as a `Reading`.
"""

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
    """Returns what the code expects as the result of `call`, a node from `syntax.parse`.

    `scope` is the function that the call is in, and `downstream` is the part of the graph that can
    run after it.
    """
    evaluator = Evaluator()
    if any(isinstance(outer, ast.While) for _, outer in syntax.ancestry(call)):
        evaluator.record("in_loop", WHOLE)  # WHOLE is the answer itself, and not a key of it

    flow = Flow(evaluator, downstream, call)
    agreement = None
    try:
        flow.follow(call, WHOLE, scope)
        # Code that tests `approved` or `decision` may test the answer's truth too. A no is false,
        # so in `if answer and not answer["approved"]` it never reaches the test meant for it.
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
