"""Takes the words of a private chat out of what is shown elsewhere. The rows keep all of them.

A request that was made in private may need a yes in a channel. The card there keeps the action,
and loses the background and each value that quotes the request.
"""

import re
from dataclasses import dataclass, replace

from sayso.domain import bodies
from sayso.domain.gate import Gate
from sayso.domain.question import Question
from sayso.domain.run import Run
from sayso.domain.values import Json, JsonObject

PRIVATE_VALUE = "🔒 (private)"
PRIVATE_ERROR = "🔒 The error may quote a private chat, so it is not shown here."
PRIVATE_ANSWER = "🔒 The agent has answered in the private chat."

# A value counts as a quote if it has this many of the request's words in a row. An argument is
# allowed more, since it often repeats a few of them, such as a command, and reviewers must see it.
# The lower number is for the payload's other keys.
_WORDS_IN_A_QUOTED_ARGUMENT = 8
_WORDS_IN_A_QUOTED_KEY = 3
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


@dataclass(frozen=True)
class PublicGate:
    """A public gate is a gate as it may be shown outside its private chat."""

    gate: Gate
    shows_action: bool
    """Whether it still has all that a yes would allow."""


def public_gate(gate: Gate, request: str | None) -> PublicGate:
    """Returns the gate with its action, but without its background or any quote of the request.

    `request` is the person's private message. If it is None, because it is no longer known, every
    value is treated as a quote.
    """
    asked = gate.question
    words = None if request is None else _words(request)
    quotes = _Quotes(words, _WORDS_IN_A_QUOTED_ARGUMENT)
    public = replace(
        asked,
        rationale="",
        links={},
        alternatives=[],
        context=_Quotes(words, _WORDS_IN_A_QUOTED_KEY).hide(asked.beside_args),
        args=quotes.hide(asked.args),
        fixed_args=quotes.hide(asked.fixed_args),
        extras=quotes.hide(asked.extras),
        defaults=quotes.hide(asked.defaults),
    )
    edits = quotes.hide(gate.edit.values)
    # An edit of a private value is likely to keep some of it.
    for name in edits:
        if public.args.get(name) == PRIVATE_VALUE:
            edits[name] = PRIVATE_VALUE
    shows_action = (
        public.args == asked.args
        and public.fixed_values == asked.fixed_values
        and edits == gate.edit.values
        and not (asked.form and quotes.are_in(asked.schema))
        and not _rationale_may_be_an_argument(asked)
    )

    # Only the latest message is kept, so a later turn's question may quote one that is not known.
    if gate.turn > 1 or words is None or _adds_words_of(public, words):
        public = replace(public, text=asked.neutral_title)
    # With no arguments to show, the question itself is what a yes answers.
    is_only_a_question = asked.form or not (asked.args or asked.fixed_args)
    if is_only_a_question and public.text != asked.text:
        shows_action = False

    shown = replace(gate, question=public, edit=replace(gate.edit, values=edits))
    if gate.result.error:
        shown = shown.with_result(error=PRIVATE_ERROR)
    return PublicGate(shown, shows_action)


def public_run(run: Run) -> Run:
    if run.outcome:
        run = replace(run, outcome=PRIVATE_ANSWER)
    if run.error:
        run = replace(run, error=PRIVATE_ERROR)
    return run


def public_body(body: bodies.Body) -> bodies.Body:
    if isinstance(body, bodies.Failure):
        return replace(body, error=PRIVATE_ERROR)
    if isinstance(body, bodies.Outcome):
        text = PRIVATE_ANSWER if body.text else body.text
        error = PRIVATE_ERROR if body.error else body.error
        return replace(body, text=text, error=error)
    return body


class _Quotes:
    """Finds the values that repeat `length` of the request's words in a row, or all of them."""

    def __init__(self, request: list[str] | None, length: int) -> None:
        self._is_unknown = request is None
        self._length = min(length, len(request or ()))
        self._phrases = self._phrases_in(request or [])

    def are_in(self, value: Json) -> bool:
        if self._is_unknown:
            return True
        return not self._phrases.isdisjoint(self._phrases_in(_words(value)))

    def hide(self, values: JsonObject) -> JsonObject:
        return {
            name: PRIVATE_VALUE if self.are_in(value) else value for name, value in values.items()
        }

    def _phrases_in(self, words: list[str]) -> set[tuple[str, ...]]:
        """Returns each run of `length` consecutive words."""
        shifted = [words[offset:] for offset in range(self._length)]
        return set(zip(*shifted, strict=False))


def _adds_words_of(question: Question, request: list[str]) -> bool:
    """Returns whether the title reveals a word of the request that the action does not show."""
    in_action = _words([question.action, question.args, question.fixed_values])
    shared = set(_words(question.text)) & set(request)
    revealed = shared - set(in_action)
    return not all(map(_is_short_plain_word, revealed))


def _is_short_plain_word(word: str) -> bool:
    """Returns True for a word such as "the" or "to", which reveals nothing."""
    return len(word) <= 3 and word.isascii() and word.isalpha()


def _rationale_may_be_an_argument(question: Question) -> bool:
    """Returns whether dropping the rationale may drop a part of the action.

    A question from database format 0002, which has no `fingerprints`, may have had one of its
    action's arguments stored as its rationale.
    """
    is_flat = question.action and question.payload_keys and not question.fingerprints
    return bool(is_flat and question.rationale)


def _words(value: Json) -> list[str]:
    if isinstance(value, dict):
        return _words(list(value.values()))
    if isinstance(value, list):
        return [word for part in value for word in _words(part)]
    return [] if value is None else _WORD.findall(str(value).casefold())
