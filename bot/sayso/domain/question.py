"""What a paused graph asks: as it arrives (a pause), and as people are shown it (a question).

Graphs pass payloads of many shapes, called dialects, to `interrupt()`. The code in `dialects/`
turns each `Pause` into one or more `Question`s, which is all that cards and rules need to know.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from sayso.domain.reading import Reading
from sayso.domain.values import JsonObject

Decision = Literal["approve", "edit", "reject", "respond"]
DECISIONS: tuple[Decision, ...] = ("approve", "edit", "reject", "respond")


@dataclass(frozen=True)
class Conversation:
    """A conversation is the end of an agent's chat, as it was when the agent paused."""

    request: str = ""
    """The last message in the user's role, which a parent agent may have written."""
    model_text: str = ""
    """The model's text beside its tool calls."""
    calls: list[JsonObject] = field(default_factory=list)
    """The tool calls that have no result yet."""


@dataclass(frozen=True)
class Pause:
    """A pause is one call of `interrupt()`. A batch of tool calls is one with several questions."""

    id: str
    payload: Any
    response_schema: JsonObject | None = None
    conversation: Conversation = field(default_factory=Conversation)
    answers: JsonObject | None = None
    """The graph's literal resume values, from the rules file."""
    call_id: str | None = None
    """The tool call that it was asked from, if a tool asked."""
    reading: Reading = field(default_factory=lambda: Reading("other"))
    """What the node's source code does with the answer. It matters if the payload does not say."""
    user_request: str = ""
    """The user's message in the run's input."""
    tool_schemas: dict[str, JsonObject] = field(default_factory=dict)
    """The JSON Schemas of the tools that the conversation's calls name."""


@dataclass(frozen=True)
class Question:
    """A question is what one gate asks, in the same form whichever dialect it came in.

    It is stored as JSON, so a new field needs a default, and no old one may change.
    """

    text: str = ""
    rationale: str = ""
    context: JsonObject = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    alternatives: list[str] = field(default_factory=list)
    action: str | None = None
    args: JsonObject = field(default_factory=dict)
    fixed_args: JsonObject = field(default_factory=dict)
    """The action's own arguments, where `args` are the fields of a form that answers it."""
    extras: JsonObject = field(default_factory=dict)
    """The action's other values, such as a null, which are shown but are not in a verdict."""
    payload_keys: list[str] = field(default_factory=list)
    """The labels in `context` that were keys of the payload itself. See `beside_args`."""
    schema: JsonObject = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=lambda: ["approve", "reject"])
    """What the graph can receive. Without "reject", a no cancels the run."""
    listed: list[Decision] | None = None
    """The decisions that the payload alone would allow, if the node's source code allows fewer.

    The fingerprint uses these. So a release that reads the same code better does not make the
    question seem changed.
    """
    form: bool = False
    """Whether it asks for values, not for permission. `args` are then the fields and defaults."""
    defaults: JsonObject = field(default_factory=dict)
    """The other fields that the graph's schema fills in on a yes."""
    hears_note: bool = True
    """Whether the note of a no reaches the graph."""
    guess: str = ""
    """Why the graph may not understand Sayso's answer as a yes, as a sentence for the card."""
    call_id: str | None = None
    """The tool call that a yes lets run, whose result shows whether it worked."""
    fingerprint: str = ""
    """One hash of the question and its arguments. Database formats 0001 and 0002 have no other."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """A hash of each part that must not change between the card and the resume, by its name."""
    unmasked: "Question | None" = field(default=None, compare=False, repr=False)
    """The real question, if this one has masks. Rules read it, and a gate never holds it."""

    @property
    def neutral_title(self) -> str:
        """Returns a title that quotes nothing but the action's name."""
        if self.form:
            return "The agent needs an answer"
        if self.action:
            return f"Run {self.action}?"
        return "May the agent go on?"

    @property
    def beside_args(self) -> JsonObject:
        """Returns the payload's own keys, such as `price` or `body`.

        The code may act on them, so they are part of the action, although they cannot be edited.
        """
        return {label: self.context[label] for label in self.payload_keys if label in self.context}

    @property
    def fixed_values(self) -> JsonObject:
        """Returns the values of the action that cannot be edited, which are all but `args`."""
        values: JsonObject = {}
        for part in (self.fixed_args, self.extras, self.beside_args):
            for name, value in part.items():
                is_taken = name in values or (name in self.args and not self.form)
                label = f"{name} (payload)" if is_taken else name
                values[label] = value
        return values | {f"{name} (default)": value for name, value in self.defaults.items()}
