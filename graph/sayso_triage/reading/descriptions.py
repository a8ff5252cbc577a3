"""Recognises a clause that only describes the goods, such as "the lid came with a crack in it".

`plain.py` lets a refund be paid without a person only if the reason given is such a clause. A
clause that may tell of an injury or a danger must therefore not be recognised.

Set phrases are taken out of the clause, and then every word that is left must be in the lists of
`vocabulary.py`. Clauses come in lower case, with SUM for an amount and ORDER for an order number.
"""

import re
from itertools import pairwise
from typing import Literal

from sayso_triage.reading.vocabulary import (
    FAULTS,
    FUNCTIONS,
    GOODS,
    HAZARDS,
    LINKS,
    PARTS,
    RISKY_GOODS,
    SAFETY_GOODS,
    VESSELS,
)

Description = Literal["detail", "fault", "undelivered", "part"]
"""A clause can tell of a harmless detail, of a fault, of goods that never came, or of only a part
of the order."""


def _phrases(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_COUNT = r"(?:about |just |only )?(?:an?|a few|a couple of|one|two|three|five|ten|\d\d?)"
_NOT = r"(?:(?:do|does|did|will|would|can|could) )?(?:not|never|no longer|barely)"
_STEMS = "|".join(verb.removesuffix("e") for verb in sorted(FUNCTIONS))
# Any form of a verb for what goods do: "work", "closes", "spinning".
_DOES = rf"(?:{_STEMS})(?:e|e?s|[a-z]?(?:ed|ing))?"

_UNDELIVERED = _phrases(
    rf"(?:(?:i|we) )?(?:still )?(?:(?:has|have) )?(?:still )?{_NOT} "
    r"(?:arrived?|came|come|(?:show|turn)(?:ed)? up|(?:been )?delivered|received?|got)",
    r"nothing (?:has )?(?:arrived|came|come)|lost in the (?:post|mail)",
)
# Something was not in the parcel: "the lid is missing", "it came without the cable".
_LEFT_OUT = _phrases(r"missing|without|not (?:in|inside|included)|^not(?= the)")
# Faults that take several words to say: "stopped working", "not as described", "fell apart".
_FAILURES = _phrases(
    rf"(?:{_NOT}(?: even| really| be)?|stopped|stops|quit|(?:refuses|fails|failed) to) {_DOES}"
    r"(?: (?:(?:a|any|its) charge|at all|properly|anything|any ?more|me|lit|closed))*",
    rf"(?:i|we) can not (?:even )?(?:put|{_DOES})|can not be put|no (?:use|good)",
    r"(?:not|nothing like) (?:as (?:described|pictured|shown|advertised)|the right)",
    r"(?:not|nothing like) (?:in )?the (?:photos?|pictures?|listing)|(?:poor|bad) quality",
    r"not (?:what|the quality) (?:i|we) (?:ordered|expected|was expecting|hoped for)",
    r"no (?:sound|power|light|suction|scent|heat)|nothing (?:happens|gets|comes)",
    r"too(?= [a-z])|runs? (?:\w+ )?(?:small|big|large)|keeps?(?= \w+ing)|only(?= \w+s )",
    rf"(?:in|to|into) (?:{_COUNT} |several )?(?:pieces|bits)|in (?:half|two)\b(?! \w+s\b)",
    r"(?:fell|falls|falling|fallen|came|comes|coming|come|popped|hanging) "
    r"(?:right |straight )?(?:apart|off|undone|away|out(?! of the))",
)
# A customer who ordered one thing and got another has a fault, though no word of it says so.
_MIX_UP = _phrases(
    r"you sent|^(?:i |we )?(?:was|were) sent|^(?:got|received)",
    r"says?|said|(?:described|advertised|listed|sold) as",
)
# What a customer ordinarily does with goods.
_HANDLED = (
    r"(?:ordered|bought|purchased|received|got(?! \w+ed\b)|opened|unboxed|unpacked|unwrapped|tried"
    r"|used?|wore|washed|filled|closed?|noticed|found|followed|expected|wanted|chose|picked"
    r"|(?:took|pulled)(?= .*out)|(?:plugged|turned|switched|charged) (?:it|them))"
)
_CIRCUMSTANCES = _phrases(
    # What the customer and the shop ordinarily do.
    r"(?:(?:as soon as|the (?:first time|moment|minute)|before|after) )?(?:i|we)"
    rf"(?: (?:have|had|just|first|even|recently))* {_HANDLED}|^(?:just )?{_HANDLED}",
    r"when (?:you|i) (?:pull|press|push|use|open|close|fill|turn|plug|pour|wear)|no matter how",
    r"(?:was|were) sent|you (?:sent|shipped)(?: me| us)?|(?<=[a-z] )sent$|from you",
    rf"(?:showed|turned) up|even with|{_COUNT} different|your(?= (?:site|page|p\w+s))",
    # When and where.
    r"today|yesterday|this (?:morning|afternoon|evening|week)|last (?:week|night)|right away",
    rf"on [a-z]{{3,6}}day|{_COUNT} days? ago|(?:from|since) day one|every few|by the time",
    rf"(?:after|within|in|on|during|from|for) (?:{_COUNT}|(?:the |its )?(?:very )?first) "
    r"(?:second|minute|hour|day|week|use|wash|wear|time|try)(?:e?s)?(?: of use)?",
    r"(?:during|upon) (?:shipping|delivery|transit|arrival)|on the way here",
    r"(?:(?<=ed )|(?<=broken ))in the (?:post|mail)|over(?= the (?:inside|box|packaging))",
    # Words that are harmless only here.
    r"one(?= (?:side|end|corner|edge|lens|wheel|leg|arm|ear|earbud|handle|strap|sleeve|hinge)\b)",
    r"(?<=[a-z]{3} )ones?$|(?<=the )glass|glass(?= (?:jar|lid|vase|bottle|bowl|top))|power bank",
    r"(?<=the )SUM(?= [a-z])|\d+(?:st|nd|rd|th)|ORDER",
)
# Parts of goods that are also parts of a body. "The leg is broken" is accepted, but not in a clause
# with a word of `_OWN_BODY`, such as "my leg is broken".
_ALSO_OF_A_BODY = _phrases(
    r"(?:leg|arm|face|ear|head|neck|foot|feet|toe|heel|shoulder|chest)s?",
    r"(?:armpit|back|body|lip|nail|spine|tongue|waist)s?",
)
# "The dog bowl" is goods, and "the dog" is not.
_USER_OF_GOODS = re.compile(r"\b(?:adult|bird|cat|dog|kids|kitten|pet|puppy) (?=(\S+))")
_OWN_BODY = _phrases("my|our|me|got")
# "The other two are lovely", which shows that only a part of the order is at fault.
_THE_REST = re.compile(
    r"(?:everything else|(?:the )?(?:rest|others?)(?: \w+)?|(?:two|three|four|five) [\w ]+) "
    r"(?:is|are|was|were|arrived) (?:all )?(?:fine|great|good|ok|okay|perfect|lovely|safely)"
)
# Whatever arrives broken, or comes from an order, is goods, even if the vocabulary lacks its name.
_NAME_OF_GOODS = re.compile(
    r"(?:(?:the|my|our) )?((?:[a-z-]+ ){1,3}?)"
    r"(?=(?:arrived|came) (?:broken|damaged|cracked|with a)|from ORDER|i (?:ordered|bought))"
)
_NOT_A_NAME = _phrases(r"re\w+(?:ed|ment|turn)|refund|second|last|if|no\w*", *LINKS, *PARTS)
# These verbs are known by themselves. The five left out are accepted only in a set phrase such as
# "does not work". Alone, they say that all is well, or tell of money or an injury.
_MOVEMENTS = FUNCTIONS - {"work", "function", "fit", "charge", "cut"}
_DOES_NOT_STOP = _phrases(rf"{_NOT} (?:stop|(?:turn|switch|shut)(?: it| itself)? off)")
# The goods do not work, or are not what was ordered, which is no danger even in risky goods.
_DEAD_OR_WRONG = _phrases(
    rf"(?:{_NOT}|stopped)(?: even)? {_DOES}",
    r"dead|died|wrong|blank|missing",
)
_LEAK = _phrases(r"leak(?:s|ed|ing|y)?")
_SHATTERED_IN_TRANSIT = _phrases(r"(?:(?<=arrived )|(?<=came ))shattered")
# Harmless phrases that contain a word for risky goods or safety equipment.
_NO_HAZARD = _phrases(r"oven (?:glove|mitt)s?", r"alarm clocks?", r"(?:new|fresh) batteries")
_COMES_APART = _phrases(r"apart|pieces|bits|in half|(?:fell|falls|came|comes|hanging) (?:off|out)")
# A small number, or any single letter but "i", which would be the customer.
_INITIAL_OR_COUNT = re.compile(r"\d\d?|[a-hj-z]")


def describe(clause: str) -> set[Description]:
    """Returns what the clause tells of, or an empty set if any of it is not recognised."""
    # "Shattered" and "leaks" count as hazards, except of goods that arrived so, or of a cup or a
    # jug.
    clause = _SHATTERED_IN_TRANSIT.sub("broken", clause)
    if _forms_in(clause) & VESSELS:
        clause = _LEAK.sub("broken", clause)
    if _may_tell_of_a_hazard(clause):
        return set()
    if _THE_REST.fullmatch(clause):
        # The pattern has already vouched for the last word, such as "lovely".
        words = clause.removeprefix("everything else").split()[:-1]
        return {"part"} if all(map(is_known, words)) else set()
    name = _NAME_OF_GOODS.match(clause)
    if name and not _NOT_A_NAME.search(name[1]):
        descriptions = _describe_by_vocabulary(f"it {clause[name.end() :]}")
        if descriptions and "detail" not in descriptions:
            return descriptions
    return _describe_by_vocabulary(clause)


def names_risky_goods(text: str) -> bool:
    """Returns whether the text names goods that are dangerous if damaged, such as a charger."""
    return bool(_forms_in(text.lower()) & RISKY_GOODS)


def tells_of_damage(text: str) -> bool:
    """Returns whether the goods are said to be damaged, and not just wrong or not working."""
    text = text.lower()
    damage = FAULTS - {"blank", "dead", "died", "wrong"}
    return bool(_forms_in(text) & damage or _COMES_APART.search(text))


def _forms_in(clause: str) -> set[str]:
    """Returns the clause's words, with each singular that they could have."""
    text = _NO_HAZARD.sub("", clause).replace("power bank", "powerbank")
    forms: set[str] = set()
    for word in re.findall("[a-z]+", text):
        forms |= _singulars(word)
    return forms


def _may_tell_of_a_hazard(clause: str) -> bool:
    forms = _forms_in(clause)
    if forms & HAZARDS or _DOES_NOT_STOP.search(clause):
        return True
    if _UNDELIVERED.search(clause):
        return False
    if forms & SAFETY_GOODS:
        return True
    is_only_dead_or_wrong = _DEAD_OR_WRONG.search(clause) and not tells_of_damage(clause)
    return bool(forms & RISKY_GOODS) and not is_only_dead_or_wrong


def _describe_by_vocabulary(clause: str) -> set[Description]:
    """Returns what the clause tells of, if each word outside its set phrases is known."""
    # Each step takes a kind of set phrase out of the clause. `subn` also counts them.
    rest = clause.replace("'s ", " ")
    rest, undelivered = _UNDELIVERED.subn("", rest)
    rest, left_out = _LEFT_OUT.subn("", rest)
    rest, failures = _FAILURES.subn("", rest)
    rest = _CIRCUMSTANCES.sub("", rest)
    rest = _USER_OF_GOODS.sub(_drop_if_before_goods, rest)
    if not _OWN_BODY.search(clause):
        rest = _ALSO_OF_A_BODY.sub("", rest)
    words = rest.split()
    if _goods_did_damage(words) or not all(map(is_known, words)):
        return set()

    descriptions: set[Description]
    if undelivered:
        descriptions = {"undelivered"}
    elif failures or left_out or any(map(_is_fault, words)) or _MIX_UP.search(clause):
        descriptions = {"fault"}
    else:
        descriptions = {"detail"}
    if left_out or PARTS.intersection(words):
        descriptions.add("part")
    return descriptions


def _drop_if_before_goods(match: re.Match[str]) -> str:
    next_word = match[1]
    return "" if _singulars(next_word) & GOODS else match[0]


def _goods_did_damage(words: list[str]) -> bool:
    """Recognises "it stained the carpet", which tells of damage by the goods and not to them."""
    return any(
        _is_fault(word) and next_word in ("the", "my", "our", "me")
        for word, next_word in pairwise(words)
    )


def _is_fault(word: str) -> bool:
    return bool(_singulars(word) & FAULTS)


def is_known(word: str) -> bool:
    """Returns whether the word, in any of its forms, may be part of a description."""
    forms = _singulars(word)
    if word in LINKS or word in PARTS or forms & GOODS or forms & FAULTS:
        return True
    stem = re.sub("(?:ed|ing)$", "", word)
    # The three guesses give "bend" for "bending", "close" for "closed" and "spin" for "spinning".
    verbs = forms if stem == word else {stem, f"{stem}e", stem[:-1]}
    return bool(verbs & _MOVEMENTS or _INITIAL_OR_COUNT.fullmatch(word))


def _singulars(word: str) -> set[str]:
    return {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
