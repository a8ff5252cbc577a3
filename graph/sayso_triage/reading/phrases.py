"""Holds the patterns by which `intent.py` tells whether an English ticket asks for a refund.

The patterns see lower-case text to which `REWRITES` has been applied, so "give me my money back"
reaches them as "refund me". In a pattern, `~N` is our own shorthand for a gap of up to N words:
"want ~3 refunded" matches "want the blue mug refunded".
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    """Compiles a pattern that matches any of these as whole words, with each `~N` written out."""
    # " ~3 " becomes up to three words, each of which may follow a comma, and then a space.
    choices = re.sub(" ~([0-9]+) ", r"(?:,? [^\\s,]{1,40}){0,\1}?,? ", "|".join(patterns))
    return re.compile(rf"\b(?:{choices})\b")


_UNIT = r"(?:[$€£]|dollars|euros?|pounds|bucks|usd|eur|gbp)"
_SUM = rf"(?:[$€£]\d[\d.,]{{0,12}}|\d[\d.,]{{0,12}} ?{_UNIT})"
_MONEY = rf"(?:\b(?:money|payment|deposit|amount|fee|difference)s?\b|{_SUM})"
_GIVE = r"\b(?:give|send|pay|put|credit|transfer) (?:me |us )?"
_THE = r"(?:\b(?:my|our|the|this|that|some) )?(?:full )?"

# Each entry of these two lists is a pattern and its replacement. They are applied in order.
CONTRACTIONS = [
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|has|have|had|is|are|was|were|would|could|should)n'?t\b", r"\1 not"),
    (r"\b(?:(i|we)'d|(i)d(?= like))\b", r"\1\2 would"),
    (r"\b(i|we)'?ve\b", r"\1 have"),
    (r"\bi'?m\b", "i am"),
    (r"\b(where|what|how|when|there)'?s\b", r"\1 is"),
    (r"\b(?:pls|plz|kindly)\b", "please"),
    (r"\bwanna\b", "want to"),
    (r"\bu\b", "you"),
    (r"\bit's\b", "it is"),
    (r"\b(you|they|we)'re\b", r"\1 are"),
]
REWRITES = [
    *CONTRACTIONS,
    # Every way of getting money back becomes "refund". Talk of refunds in general becomes the
    # made-up word "refundpolicy", which `POLICY` matches and `REQUEST` does not.
    (r"\b(?:reimbursement|restitution)(s?)\b", r"refund\1"),
    (r"\breimburs(?:e\b|(ed|ing)\b)", r"refund\1"),
    (r"\b(?:money[ -]back|refunds?) (?:guarantee|polic\w+|terms|rules|window)", "refundpolicy"),
    (r"\brefund (?:info|information|form|button|page|feature|support|api)s?\b", "refundpolicy"),
    (r"\bmy cash\b", "my money"),  # "cash back" alone is a reward
    (rf"{_GIVE}(?:back {_THE}{_MONEY}|{_THE}{_MONEY} back)", "refund me"),
    (rf"\breturn (?:my|our|the) {_MONEY}|\b(?:pay|credit) (?:me|us) back|\brepay me", "refund me"),
    (rf"\breturned {_THE}{_MONEY}|\b(?:given|sent|paid) (?:me )?{_THE}{_MONEY} back", "refunded"),
    (rf"{_THE}{_MONEY} (?:back|returned)\b", "a refund"),
    (r"\breverse (?:the|this|that|my) (?:\w+ )?(?:charge|fee)s?", "refund the charge"),
    (r"\b(charges?|fees?) (?:be )?(?:reversed|credited back)", r"\1 refunded"),
    # Courtesy, which would otherwise read as a condition.
    (r"\bif (?:at all |that is |it is |that's )?(?:possible|ok|okay)\b", ""),
    (r"\b(?:if|whether) (you|i|we) (could|can|would|might)\b(?! not)", r"\2 \1"),
]

_ADJECTIVES = r"(?: (?!(?:the|my|a|of|on|about|for|to)\b)[^\s,]+){0,3}?"
_A_REFUND = rf"(?:an?|full|partial|complete|immediate|total){_ADJECTIVES} refund"
_THE_REFUND = rf"(?:my|our|the|this|that){_ADJECTIVES} refund"
_WANT = r"(?:want|need|like|love|prefer|demand|expect|require|deserve|appreciate|request|wish)"
_SEEKING = r"(?:(?:ask|asking|looking|hoping|apply|applying) for|requesting|demanding|seeking)"
_OBTAIN = r"(?:get|getting|have|receive|obtain|request|claim|be given|be issued|ask for|apply for)"
_GRANT = r"(?:issue|process|give|send|arrange|provide|make|initiate|approve|grant|do|start)"
_CAN_I = r"(?:can|could|may|how do|how would)"
_CAN_YOU = r"(?:can|could|would|will) you"
# What comes before a verb that tells or asks the shop to act: "please", "can you", or nothing.
_DO = (
    r"(?:^|(?<=[,:-] )|(?:please,?|just|so|and|that you|you to|you must|you should) "
    rf"|{_CAN_YOU} (?:\w+ )?)"
)

# The customer asks for a refund: "i would like a full refund", "please refund me".
REQUEST = _any(
    rf"(?:{_WANT}|{_SEEKING}|insist on|grateful for|chance of) "
    rf"(?:to (?:{_OBTAIN}|{_GRANT}) )?(?:{_A_REFUND}|refund)",
    rf"(?:{_WANT}|possible) to refund (?:my|this|it|the)|mind refunding|^refund requested",
    rf"(?:can|could) {_A_REFUND} (?:please )?be (?:issued|processed|arranged|made)",
    rf"(?:{_WANT}|trying|hoping|writing) to ~8 (?:{_OBTAIN}|for|and) (?:{_A_REFUND}|refunded)",
    rf"(?:{_WANT}|{_SEEKING}) ~7 refunded|(?:needs|has) to be refunded",
    rf"{_DO}refund (?:me|us|my|our|it|them|this|that|these|those|the|order|for|in full|all)",
    rf"{_DO}refund (?:[$€£¥#]?\d\S*|{_UNIT} ?\d\S*|(?:\w+ ){{1,5}}{_UNIT}|everything)",
    rf"{_DO}{_GRANT} (?:me |us )?(?:with )?{_A_REFUND}",
    r"please,? (?:just )?refund|refund,? (?:please|now|asap|immediately)",
    rf"(?:{_CAN_YOU}|please) (?:\S+ ){{0,8}}(?:and|to) refund|{_CAN_YOU} (?:please )?refund",
    rf"{_CAN_I} (?:i|we) ~8 (?:{_OBTAIN}|for) {_A_REFUND}",
    rf"{_CAN_I} (?:i|we|you|this|it|that|the|my) ~7 (?:be|get|have) ~5 refunded",
    rf"(?:possible|able|how|help|help me|way) (?:to |i can )?(?:{_OBTAIN}|with|requesting) "
    rf"(?:{_A_REFUND}|(?:\S+ ){{0,3}}refunded)",
    r"refund (?:is|would be) (?:\w+ )?(?:appreciated|great|in order)",
)

# In the same sentence, these make a request conditional, one choice of several, or someone else's.
HEDGE = _any(
    r"if|unless|otherwise|in case|suppose|before (?:i|we) (?:buy|order|book|sign|pay)",
    r"whether|maybe|might|should (?:i|we|it)|not (?:sure|think|know)",
    r"or (?:\w+ ){0,5}refund(?:ed)?|refund(?:ed)? (?:\w+ ){0,8}or|refund, or",
    r"(?:do|would|will) (?:i|we) (?:need|want|have to)|do (?:you|they) (?:want|need)",
    rf"(?:not|never) (?:\w+ )?(?:{_WANT}|ask|asking) (?:\w+ ){{0,3}}refund(?:ed)?",
    r"(?:said|says|told) ~3 (?:can|could|should|would)|how long|how many|when (?:can|do|will)",
    r"(?:as|in|to) (?:a )?(?:store credit|credit note|gift card|voucher)",
    r"(?:different|another|new|other) (?:card|account)",
    r"(?:my|our) (?:own )?(?:customers?|clients?|buyers?)|tax refund",
    r"(?:my|our) refund",  # it is theirs already, so it may have been sent
)

# Anywhere in the text, these put a request in doubt.
SECOND_THOUGHTS = _any(
    r"never ?mind|disregard (?:that|this|my)|ignore (?:that|this|my)|scratch that|forget it",
    r"(?:decided to|will|i'll|going to) keep (?:it|them)",
    r"(?:opened|filed|raised|started) a (?:dispute|chargeback)",
    # They have asked before, so a refund may be on its way.
    r"(?:contacted|asked|emailed|called) ~3 (?:seller|merchant)|why (?:can|will|do) not you",
    r"(?:contacted|emailed|called|wrote|spoke) ~5 about (?:a|my|the) refund",
    r"(?:am|are|still) waiting|seller|merchant",
    # It is about their account rather than a purchase, so which payment is meant is not plain.
    r"twice|two times|double|duplicated?|direct debit|atm|statements?|balance|show(?:s|ing) in",
    r"(?:not|never) (?:\w+ ){0,3}(?:in|on|to) my account|someone|unusual",
    # A payment that the customer disowns is a case for a person, whatever its size.
    r"fraud\w*|unauthori[sz]ed|stolen|not (?:authori[sz]e|recogni[sz]e|mine)|was not me",
    r"(?:payment|charge|transaction|purchase)s? ~8 (?:did|have) not (?:make|made|do)",
)

# The customer does not want a refund: "no need for a refund", "cancel my refund".
REFUSAL = _any(
    r"(?:not|never|no longer) (?:really |even |actually )?"
    rf"(?:want|need|require|expect|expecting|{_SEEKING}|after|interested in) "
    r"(?:to get |to be |to have |you to )?(?:\w+ ){0,2}refund(?:ed)?",
    rf"{_DO}(?:do not|never) (?:{_GRANT} (?:me )?(?:a|the|any) )?refund",
    r"no need (?:for|to) ~2 refund|no refund (?:is )?(?:needed|necessary|required|please)",
    r"refund (?:is )?(?:not|no longer) (?:needed|necessary|required)",
    r"(?:instead of|than) (?:\w+ )?(?:a|the) refund|(?:(?<=, )|and |this is )not a refund",
    r"(?:cancel|withdraw|stop) (?:my|the|that) refund|^no refund, (?:just|only|please)",
)

_ARRIVE = r"(?:see|seen|seeing|receive|received|get|got|gotten|find|view|had|been|show|showing)"
_FOLLOW = r"(?:status|updates?|news|eta|progress|track|tracking|check|checking|chase|chasing|up)"
_MADE = r"(?:requested|asked for|applied for|promised|issued|approved|processed|initiated|sent)"

# The customer writes about an earlier refund: "where is my refund", "you refunded".
STATUS = _any(
    rf"(?:where|when|why|how long|what happened|what is (?:happening|going on)) ~8 {_THE_REFUND}",
    r"(?:where is|when (?:will|do|can|should|am|is)) ~5 refund(?:ed)?",
    rf"{_FOLLOW} (?:me )?(?:(?:of|on|about|for|regarding) )?(?:{_THE_REFUND}|a refund|refund)",
    r"refund (?:status|update|pending|delay|delayed|missing|(?:go|gone|went) through)",
    r"refund ~8 any(?:thing)? (?:updates?|news|new)|(?:new|wrong) (?:on|with) (?:my|the) refund",
    r"(?:my|our) refund (?:was|will|should|has|is)",
    r"(?:waiting|waited|wait|awaiting|expecting|missing) (?:\S+ (?:days|weeks|months) )?"
    rf"(?:for |on )?(?:{_THE_REFUND}|{_A_REFUND}|refund)",
    rf"(?:not|never|yet to|unable to) (?:yet |even |still )?{_ARRIVE} (?:issued |given )?"
    rf"(?:{_THE_REFUND}|{_A_REFUND}|any refund|refund|refunded)",
    r"(?:no|not a|no sign of (?:a|my|the)) refund|not (?:yet )?refunded|yet to refund",
    rf"(?:{_THE_REFUND}|^(?:a )?refund(?! (?:me|us|it|my|the|this|order|please)\b)) "
    r"~8 (?:not|never|yet|still|missing|pending|late|overdue|taking|delayed)",
    rf"(?<!what )(?:has|have|was|is|did) {_THE_REFUND}|(?:did|have) you (?:\w+ )?refund(?:ed)?",
    rf"(?:{_MADE}|received|got|given) (?:me |us )?(?:{_THE_REFUND}|{_A_REFUND}|refund)",
    r"(?:supposed?|told|promised|confirmed) ~8 (?:be|get|getting|receive|issue) ~2 refund(?:ed)?",
    rf"refund (?:(?:of|for) \S+ (?:\S+ )?)?(?:was|has been|had been) (?:\w+ )?{_MADE}",
    rf"refund (?:that |which )?(?:i|we|you) (?:was |were |had |have )?{_MADE}",
    r"refund(?:s|ed)? ~8 (?:my|the) (?:statements?|balance)|statements? ~8 refund",
    r"(?:not|never) (?:\w+ )?(?:see|view|find|have|shown) ~2 refund(?:s|ed)?",
    r"refund ~8 (?:show|showing|appear|appearing|reflect|credited|reaching|is not there)",
    r"(?:was|been|got|already) refunded|you refunded|thanks?(?: you)? for ~2 refund(?:ing)?",
)

# These three tell a question about the shop's terms from one about the customer's own purchase.
POLICY = _any(r"refundpolicy|polic(?:y|ies)|terms|conditions|refundable")
IN_GENERAL = _any(r"(?:in|under) (?:what|which) (?:cases|situations|circumstances|conditions)")
OWN_PURCHASE = _any(r"(?:i|we) (?:\w+ )?(?:bought|purchased|ordered|paid)|my (?:order|purchase)")

# No refund is named in English, but the customer may want one: "cancel my order", "charged twice".
MAY_WANT_MONEY = _any(
    r"(?:cancel\w*|revers\w+|retract|undo|stop|void) (?:\w+ ){0,3}(?:order|purchase|charge)s?",
    r"(?:order|purchase)s? (?:\w+ to be |to be )?(?:cancell?ed|reversed)",
    r"(?:revers\w+|stop|undo) (?:\w+ )?(?:payment|transaction)",
    r"(?:to|i|we|please) return (?!(?:to|from|on|home|the call|my call|your)\b)\w+",
    r"(?:send|sending) (?:it|them|this|these) back|returning (?:it|them|this|the|my)",
    r"(?:start|initiate|make|do|process|request|arrange) a return",
    r"(?:charged|billed|paid|debited) (?:\w+ ){0,2}(?:twice|double|two times)",
    r"(?:double|over)[ -]?(?:charged|billed)|duplicate (?:charge|payment)s?",
    r"(?:charged|billed) ~8 (?:cancell?ed|cancell?ing|by mistake|in error)",
    r"cancell?ed ~10 (?:charged|billed)|should not have been (?:charged|billed|made|taken)",
    r"changed my mind|no longer want|not want ~3 any ?more",
    r"(?:bought|ordered) ~4 by (?:mistake|accident)",
    r"chargeback|compensat\w+|rebate|credit (?:my|our) (?:card|account)|(?:want|give me) my money",
    r"reembols\w+|rembours\w+|\w{0,6}erstatt\w+|geld (?:zurück|terug)|rimbors\w+|terugbetal\w+",
)
