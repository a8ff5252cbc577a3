"""The English that `intent.py` listens for. Patterns see text that REWRITES has made plain."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    """In these patterns `~N` stands for a gap of up to N words."""
    gap = r"(?:,? [^\\s,]{1,40}){0,\1}?,? "
    choices = re.sub(" ~([0-9]+) ", gap, "|".join(patterns))
    return re.compile(rf"\b(?:{choices})\b")


_SUM = r"(?:[$€£]\d[\d.,]*|\d[\d.,]* ?(?:[$€£]|dollars|euros?|pounds|bucks|usd|eur|gbp))"
_MONEY = rf"(?:money|cash|funds|payment|deposit|amount|fee|difference|{_SUM})"

REWRITES = [
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|has|have|had|is|are|was|were|would|could|should)n'?t\b", r"\1 not"),
    (r"\b(?:(i|we)'d|(i)d(?= like))\b", r"\1\2 would"),
    (r"\b(i|we)'?ve\b", r"\1 have"),
    (r"\bi'?m\b", "i am"),
    (r"\b(where|what|how|when)'?s\b", r"\1 is"),
    (r"\b(?:pls|plz|kindly)\b", "please"),
    (r"\bwanna\b", "want to"),
    (r"\bu\b", "you"),
    (r"\b(?:reimbursement|repayment|restitution)(s?)\b", r"refund\1"),
    (r"\breimburs(?:e\b|(ed|ing)\b)", r"refund\1"),
    (r"\bmoney[ -]back guarantee", "refund policy"),
    (
        rf"\b(?:give|send|pay|put|credit|transfer) (?:(?:me|us) )?back (?:my |our |the )?{_MONEY}",
        "refund me",
    ),
    (
        rf"\b(?:give|send|pay|put|credit|transfer) (?:(?:me|us) )?(?:my |our |the )?{_MONEY} back",
        "refund me",
    ),
    (
        rf"\breturn (?:my|our|the) {_MONEY}|\b(?:pay|credit) (?:me|us) back|\brepay (?:me|us)",
        "refund me",
    ),
    (rf"(?:\b(?:my|our|the|this|that|some) )?(?:full )?{_MONEY} (?:back|returned)\b", "a refund"),
    (r"\breverse (?:the|this|that|my) (?:\w+ )?(?:charge|fee)s?", "refund the charge"),
    (r"\b(charges?|fees?) (?:be )?(?:reversed|credited back)", r"\1 refunded"),
    # Courtesy, which would otherwise read as a condition.
    (r"\bif (?:at all |that is |it is |it's |that's )?(?:possible|ok|okay)\b", ""),
    (r"\b(?:if|whether) (you|i|we) (could|can|would|might)\b(?! not)", r"\2 \1"),
]

_A_REFUND = r"(?:an?|full|partial|complete|immediate|total)(?: [^\s,]+){0,3}? refund"
_WANT = r"(?:want|need|like|love|prefer|demand|expect|require|deserve|appreciate|request)"
_SEEKING = r"(?:(?:ask|asking|looking|hoping|apply|applying) for|requesting|demanding|seeking)"
_OBTAIN = r"(?:get|have|receive|obtain|request|claim|be given|be issued|ask for|apply for)"
_GRANT = r"(?:issue|process|give|send|arrange|provide|make|initiate|approve|grant|do|start)"
_OPENING = r"(?:^|(?<=, )|(?<=: )|(?<=- ))"
_LEAD = rf"(?:{_OPENING}|please,? |just |so |and |(?:can|could|would|will) you (?:\w+ )?|you (?:to|must|should) )"

REQUEST = _any(
    rf"(?:{_WANT}|{_SEEKING}|insist on|grateful for) (?:to \w+ )?(?:{_A_REFUND}|refund)",
    rf"(?:{_WANT}|wish|trying|hoping) to ~8 (?:{_OBTAIN}|for|and) (?:{_A_REFUND}|refunded)",
    rf"(?:{_WANT}|{_SEEKING}) ~7 refunded",
    rf"(?:{_WANT}|wish) to refund",
    rf"{_LEAD}refund (?:me|us|my|our|it|them|this|that|these|those|the|order|for|in full|of|all|everything)",
    rf"(?:{_LEAD})refund (?=[$€£¥#\d]|[a-z]{{3}} ?\d|(?:\w+ ){{1,5}}(?:dollars|euros|pounds))\S+",
    r"please,? (?:\w+ )?refund(?! (?:status|policy))|refund,? (?:please|now|asap|immediately)",
    r"(?:can|could|would|will) you ~8 refund(?<!my refund)(?<!the refund)(?<!your refund)(?<!a refund)",
    r"please ~8 and refund",
    rf"{_LEAD}{_GRANT} (?:me |us )?(?:with )?{_A_REFUND}",
    rf"(?:can|could|may|how (?:do|would)) (?:i|we) ~8 (?:{_OBTAIN}|getting|for) {_A_REFUND}",
    r"(?:can|could|may|how (?:do|would)) (?:i|we|you|this|it|that|the|my) ~7 (?:be|get|have) ~5 refunded",
    rf"(?:possible|able|how|help(?: me)?) (?:to )?(?:{_OBTAIN}|getting|with) (?:{_A_REFUND}|(?:\S+ ){{0,3}}refunded)",
    r"refund (?:is|would be) (?:\w+ )?(?:appreciated|great|in order|requested)",
)

# A request that depends on something, or is one choice among several.
HEDGE = _any(
    r"if|unless|otherwise|in case|whether|suppose|before (?:i|we)|should (?:i|we|it)|maybe|might",
    r"or ~6 refund(?:ed)?|refund(?:ed)? ~8 or",
    r"(?:do|would|will) (?:i|we) (?:need|want|have to)|do (?:you|they) (?:want|need)",
    r"(?:not|never|no longer) (?:\w+ )?(?:want|need|like|expect|request|ask|asking)\w* ~2 refund",
    r"said|says|told|wrote|how long|how many|when (?:can|could|do|will)",
    r"(?:as|for|in|to) (?:a )?(?:store credit|credit note|gift card|voucher)",
    r"(?:different|another|new|other) (?:card|account)",
    r"(?:my|our) (?:own )?(?:customers?|clients?|buyers?)|tax refund",
)

SECOND_THOUGHTS = _any(
    r"never ?mind|disregard|ignore (?:that|this|my)|scratch that|forget (?:it|that)",
    r"(?:decided to|will|i'll|going to) keep (?:it|them)",
    r"(?:opened|filed|raised|started) a (?:dispute|chargeback)",
)

REFUSAL = _any(
    r"(?:not|never|no longer) (?:really |even |actually )?(?:want|need|require|expect|(?:asking|looking|hoping) for|"
    r"ask for|requesting|seeking|expecting|after|interested in) (?:to (?:get|be|have) |you to )?(?:\w+ ){0,2}refund(?:ed)?",
    rf"(?:{_OPENING}|please |so |but |and )(?:do not|never) (?:{_GRANT} (?:me )?(?:a|the|any) )?refund",
    r"no need (?:for|to) ~2 refund|refund (?:is )?(?:not|no longer) (?:needed|necessary|required)",
    r"no refund (?:is )?(?:needed|necessary|required|please)",
    r"(?:instead of|rather than|than) (?:\w+ )?(?:a|the) refund|not a refund(?! (?:in|on|yet))(?<!is not a refund)|this is not a refund",
    r"(?:cancel|withdraw|stop) (?:my|the|that) refund",
)

_THE_REFUND = r"(?:my|our|the|this|that)(?: [^\s,]+){0,2}? refund(?! policy)"
_ARRIVE = (
    r"(?:see|seen|seeing|receive|received|get|got|gotten|find|view|had|have|been|show|showing)"
)

STATUS = _any(
    rf"(?:where|when|how long|what happened|what is (?:happening|going on|taking)) ~8 {_THE_REFUND}",
    r"(?:where is|when (?:will|do|can|should|am|is)) ~5 refund(?:ed)?(?! policy)",
    r"(?:status|update|news|eta|progress|track|tracking|check|checking|chase|chasing|follow(?:ing)? up) (?:(?:of|on|about|for|regarding|me on) )?(?:(?:my|our|the|a|this) (?:\S+ )?)?refund(?! policy)",
    r"refund (?:status|update|pending|delay|delayed|missing)",
    r"(?:waiting|waited|wait|awaiting|expecting|missing) (?:\S+ (?:days|weeks|months) )?(?:for |on )?(?:\S+ ){0,2}refund",
    rf"(?:not|never|yet to|unable to) (?:yet |even |still )?{_ARRIVE} (?:(?:a|an|any|my|our|the|this|that|issued|given|full) ){{0,3}}(?:\S*\d\S* )?refund(?:ed)?",
    r"(?:no|not a|no sign of (?:a|my|the)) refund(?! policy)|not (?:yet )?refunded|yet to refund",
    rf"(?:{_THE_REFUND}|^(?:a )?refund) ~8 (?:not|never|yet|still|missing|pending|late|overdue|taking|delayed)",
    rf"(?:has|have|was|is|did) {_THE_REFUND}|(?:did|have) you (?:\w+ )?refund(?:ed)?",
    r"(?:requested|asked for|applied for|promised|issued|approved|processed|initiated|sent|owed|due|received|got|given) (?:\S+ ){0,3}refund",
    r"(?:supposed?|told|said|says|promised|confirmed) ~8 (?:be|been|was|get|getting|receive|issue) ~2 refund(?:ed)?",
    r"refund ~4 (?:was|has been|had been) (?:\w+ )?(?:issued|approved|processed|sent|promised|requested)",
    r"refund (?:that |which )?(?:i|we|you) (?:\w+ )?(?:requested|asked|promised|issued|sent|owed)",
    r"(?:was|been|got|you|already) refunded|thanks?(?: you)? for ~2 refund(?:ing)?",
    rf"(?:not|why) ~3 (?:show|showing|shown|list) ~2 refund|why ~4 {_THE_REFUND}",
)

POLICY = _any(r"polic(?:y|ies)|terms|conditions|(?:non-?)?refundable")
OWN_PURCHASE = _any(r"(?:i|we) (?:\w+ )?(?:bought|purchased|ordered|paid)|my (?:order|purchase)")

# No refund is named, but one may be what it takes.
MAY_WANT_MONEY = _any(
    r"(?:cancel\w*|revers\w+|retract|undo|stop|void) (?:\w+ ){0,3}(?:order|purchase|charge)s?",
    r"(?:order|purchase) (?:to be )?(?:cancell?ed|reversed)",
    r"(?:to|i|we|please) return (?!policy|(?:to|from|on|home|the call|my call|your)\b)\w+",
    r"(?:send|sending|sent) (?:it|them|this|these) back|returning (?:it|them|this|the|my)",
    r"(?:charged|billed|paid|debited) (?:\w+ ){0,2}(?:twice|double|two times)|(?:double|over)[ -]?(?:charged|billed)",
    r"duplicate (?:charge|payment)s?|(?:charged|billed) ~8 (?:cancell?ed|cancell?ing|by mistake|in error)",
    r"cancell?ed ~10 (?:still|again|been|was) (?:\w+ )?(?:charged|billed)",
    r"chargeback|compensat\w+|rebate|credit (?:my|our) (?:card|account)|(?:want|give me) my money",
    r"reembols\w+|rembours\w+|\w*erstatt\w+|geld (?:zurück|terug)|rimbors\w+|terugbetal\w+|devoluci\w+",
)
