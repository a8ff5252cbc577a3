"""Lets a reviewer edit a text that has masks in it, and puts the credentials back afterwards.

A text has three versions here. `live` is the graph's own, such as `TOKEN=abc123 make`. `shown` is
what the Edit form had, `TOKEN=•••••• make`. `edited` is what the reviewer submitted, such as
`TOKEN=•••••• make test`.

The form never has the credentials, and all masks look alike. So a mask is recognised by its
lead-in, which is the word and the punctuation before it: here, `TOKEN=`. An edit that moves or
copies a mask is refused, since it could send a credential somewhere else.
"""

import re
from collections.abc import Sequence

from sayso.domain.masking import MASK, mask
from sayso.domain.values import clean
from sayso.errors import SaysoError

# Made-up credentials: a word, one that needs quotes, and one that needs single quotes. `check` puts
# each in the place of the masks, and refuses an edit after which masking would no longer hide it.
_STAND_INS = ("Zq8nR3wTy1Lm5vB7", "Zq8nR3wT;y1(Lm5", "Zq8nR3wT`y1`Lm5")
# What may follow a value that has no quotes: a space, a separator, a full stop or the text's end.
_ENDS_BARE_VALUE = re.compile(r"""[\s&;|,)"']|\.(\s|$)|$""")


def check(shown: str, edited: str) -> None:
    """Raises ValueError, with the reason, unless each mask can be given its credential back."""
    origins = _origins(shown, edited)
    if shown == MASK:
        raise ValueError("A hidden value cannot be changed in part. Leave it, or replace it whole.")
    for stand_in in _STAND_INS:
        was_hidden = _stays_hidden(shown, stand_in)
        is_hidden = _stays_hidden(edited, stand_in)
        if any(was_hidden[origin] and not is_hidden[index] for index, origin in enumerate(origins)):
            raise ValueError(
                "After this edit a hidden value could be run, or be read as something else. "
                "Keep its name and its quotes, and do not pass it to another shell."
            )


def restore(live: str, shown: str, edited: str) -> str:
    """Returns the edited text, with what each mask in it stands for in the graph's own text."""
    try:
        origins = _origins(shown, edited)
    except ValueError as error:
        raise SaysoError(f"An edit cannot be applied. {error}") from error
    hidden = _hidden_parts(live, shown)
    return _fill_masks(edited, [hidden[origin] for origin in origins])


def _fill_masks(text: str, values: Sequence[str]) -> str:
    """Returns the text with one of the values in place of each mask."""
    first, *rest = text.split(MASK)
    return first + "".join(value + part for value, part in zip(values, rest, strict=True))


def _origins(shown: str, edited: str) -> list[int]:
    """Returns, for each mask in the edited text, which mask of the shown text it is.

    Raises ValueError if a mask was added, moved or altered, or cannot be told from another.
    """
    old_parts = shown.split(MASK)
    new_parts = edited.split(MASK)
    if len(new_parts) > len(old_parts):
        raise ValueError(f"A hidden value cannot be copied or moved. Remove the {MASK} you added.")
    old = _surroundings(old_parts)
    new = _surroundings(new_parts)
    altered = ValueError(
        f"A hidden value cannot be changed or moved. Leave {MASK} as it was, with the word before "
        "it and the character after it, or remove it along with its name."
    )
    # Left-over dots mean that the reviewer has typed into a mask, or deleted a part of one.
    if "".join(new_parts).count("••") > "".join(old_parts).count("••"):
        raise altered
    if not set(new) <= set(old):
        raise altered
    # A mask may be removed along with its lead-in, but the lead-in may not get another value.
    for lead_in, _ in set(old) - set(new):
        if _count_outside_masks(lead_in, new_parts) > _count_outside_masks(lead_in, old_parts):
            raise altered

    are_distinct = len(set(old)) == len(old)
    if are_distinct:
        origins = [old.index(place) for place in new]
        if origins != sorted(set(origins)):
            raise ValueError("Hidden values cannot be copied or reordered.")
        return origins
    changed = [part for part, before in zip(new_parts, old_parts, strict=False) if part != before]
    if new and (new != old or len(changed) > 1):
        raise ValueError(
            "Some hidden values here look alike, so it is unclear which is which. "
            "Keep them all, and change the text in only one place."
        )
    return list(range(len(new)))


def _surroundings(parts: Sequence[str]) -> list[tuple[str, str]]:
    """Returns, for each mask between the parts, its lead-in and any character that must follow."""
    places = []
    for index, before in enumerate(parts[:-1]):
        # The last word before the mask, with the punctuation after that word.
        lead_in = re.search(r"\w*+\W*+\Z", before[-60:])
        assert lead_in is not None
        words = lead_in[0]
        if index == 0:
            words = words.lstrip()  # Slack's clients may trim the text
        after = parts[index + 1][:2]
        is_quoted = words.endswith(("'", '"'))
        just_ends = not is_quoted and _ENDS_BARE_VALUE.match(after)
        places.append((words, "" if just_ends else after[:1]))
    return places


def _count_outside_masks(lead_in: str, parts: Sequence[str]) -> int:
    """Counts the copies of a lead-in that something other than a mask follows."""
    with_mask = sum(part.endswith(lead_in) for part in parts[:-1])
    sought = lead_in.rstrip() or MASK  # no part has a mask, so an empty lead-in is never found
    copies = sum(part.count(sought) for part in parts)
    return copies - with_mask


def _stays_hidden(text: str, stand_in: str) -> list[bool]:
    """Returns, for each mask, whether this value in its place would be hidden."""
    values = [f"{stand_in}x{index}x" for index in range(text.count(MASK))]
    masked = mask(_fill_masks(text, values))
    # Each value's end has its own number, so it shows which of the values was left visible.
    return [value[-8:] not in masked for value in values]


def _hidden_parts(live: str, shown: str) -> list[str]:
    """Returns what each mask stands for, by finding the shown text's other parts in the live text.

    The live text is not masked again, since the release that made the card may have masked it
    differently. The parts are sought from both ends, and a SaysoError is raised unless both agree.
    """
    text = clean(live)
    first, *middle, last = shown.split(MASK)
    start = len(first)
    end = len(text) - len(last)
    earliest = _positions(text, middle, start, end)
    latest = _positions_from_the_end(text, middle, start, end)
    fits = start <= end and text.startswith(first) and text.endswith(last)
    if not fits or -1 in earliest or earliest != latest:
        raise SaysoError("An edit cannot be applied, since it is unclear what its masks stand for.")

    hidden = []
    for position, part in zip(earliest, middle, strict=True):
        hidden.append(live[start:position])
        start = position + len(part)
    hidden.append(live[start:end])
    return hidden


def _positions(text: str, parts: Sequence[str], start: int, end: int) -> list[int]:
    """Returns the earliest position of each part, in order, or -1 for one that is not there."""
    positions = []
    for part in parts:
        positions.append(text.find(part, start + 1, end - 1))
        start = positions[-1] + len(part)
    return positions


def _positions_from_the_end(text: str, parts: Sequence[str], start: int, end: int) -> list[int]:
    """Returns the latest position of each part, in order, or -1 for one that is not there."""
    positions = []
    for part in reversed(parts):
        end = text.rfind(part, start + 1, end - 1)
        positions.append(end)
    return positions[::-1]
