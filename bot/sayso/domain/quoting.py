"""Says whether a part of a text is certain to be a literal, in which nothing can run.

Sayso hides credentials on cards, but a mask must not hide a command, which a reviewer would then
approve unseen. The quotes around a value decide whether it can be a command: `'$(ls)'` is only
text, `"$(ls)"` runs, and so does `eval '$(ls)'`. Where this file is unsure, it answers that the
value is not a literal.

A region is the inside of a string, a comment or a here-document. `quoted_regions.py` finds the
regions, and this file judges what becomes of their contents. A region expands if a shell carries
out substitutions in it, as between double quotes. An evaluator is a word such as `eval` or `sh`,
which takes text and runs it.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property

from sayso.domain.quoted_regions import (
    ARITHMETIC,
    Region,
    has_only_plain_substitutions,
    read_regions,
)

_MAX_DEPTH = 3  # how many other regions a string may lie within
_LONGEST_PREFIX = 300  # how many characters before a region are read to learn what it is for
_LONGEST_LITERAL = 1000  # in characters

SUBSTITUTION = re.compile(r"\$[(\[]|`|[$#@%]\{|\{\$")
"""What a shell, or another language, works out even between double quotes.

Examples are `$(ls)`, a backtick, `${x}`, Ruby's `#{x}` and PHP's `{$x}`.
"""
# What runs even between single quotes: a template's `{{ x }}`, `{% x %}` or `<% x %>`, make's
# `$(shell ls)`, and a shell's array subscript, as in `a[$(ls)]`.
_IGNORES_QUOTES = re.compile(r"\{\{.*\}\}|\{%.*%\}|<%.*%>|\$[({]shell\s|\[.*(\$\(|`)")
VARIABLE_AS_COMMAND = re.compile(r"""(?<![^\n;&|]) ?"?\$\{?\w++(?! =)""")
"""A variable at the start of a command, as in `$CMD x`. PHP's `$x = 1` does not match."""
# An evaluator runs the text that it is given, so the quotes around that text protect nothing.
_EVALUATOR = re.compile(
    "|".join(
        [
            # A program such as `eval` or `bash`, but not `run.sh` or `shell=True`.
            r"(?<![\w.-])(eval|(ba|z|da|k|fi|c|s|r|pw)?sh|su|source|xargs|watch|alias|trap|parallel"
            r"|cmd|powershell|shell|tmux|screen|crontab|subprocess|Popen)(?![\w:-]| ?=)",
            r"\b(exec|execSync|system|popen)\(",  # a call, such as `system(`
            r"(?<![^\n;&|]) ?\. ",  # the dot of `. ./script`
            r"@P\}",  # bash's `${x@P}`
            r"\$\{?(SHELL|BASH|0)\b",  # a variable that names the shell
            VARIABLE_AS_COMMAND.pattern,
        ]
    )
)
# Ways to read a variable without naming it, such as `${!name}`, `$_`, `printenv` or `env | sh`.
_READS_ANY_VARIABLE = re.compile(r"\$\{!|\$_\b|\b(printenv|environ)\b|\b(env|set|export) *[|>)`]")
# What stands before a value that is assigned, such as `export TOKEN=` or `token: str = `.
_BEFORE_ASSIGNMENT = re.compile(
    r"\s*+([-+] *)?((export|env|local|readonly|declare|const|let|var|sudo|ENV|ARG) +|\w+=\S*+ +)*+"
    r"""[\w.$:\[\]"'-]++( *(: *\w+ *)?(=>|:=|=|:) *)[bru]?"""
)
# What stands before the value of a keyword argument or of a key: `(token=` or `, "token": `.
_BEFORE_ITEM = re.compile(r"""[({,]\s*+[\w"'-]++ *(=>|=|:) *[bru]?\Z""")
# The start of a command that takes a credential as an argument, and hands no argument to a shell,
# such as `sudo curl `, `docker login ` or SQL's `ALTER USER `.
_KNOWN_PROGRAM = re.compile(
    r"\s*+(sudo +|\w+=\S*+ +)*+(curl|wget|mysql\w*|mariadb|psql|mongosh|redis-cli|sshpass|aws|az|gh"
    r"|vault|helm|(docker|podman) +(login|run)|kubectl +create|(?i:alter|create) +(?i:user|role)) "
)
# How code between two strings starts, such as `; run(); x = ` or `); run(`. In a language whose
# quotes are not a shell's, such code can be mistaken for the inside of one string.
_CONTINUES_CODE = re.compile(r"[\s;]|[)\]},+|].*[\s;.]")
# A program's name or path, such as `rm`, `python3.11` or `./run`.
_PROGRAM = r"(?:[a-z][a-z_-]+[0-9.]{0,4}|[\w.~-]*/[\w./-]+)"
# What a person would take for a command or its arguments, unlike the punctuation in a random key.
_COMMAND = re.compile(
    "|".join(
        [
            # A program after a separator or in a substitution: `;rm`, `&&make`, `$(id)`.
            rf"(?:[;|`\n]|&&|[$<>]\()[ ({{]*+{_PROGRAM}(?![^\s;&|)`<>$])",
            # After a single `&`, a program with arguments or of four or more characters: `&rm x`,
            # `&reboot`.
            rf"&[ (]*+(?:{_PROGRAM}[ <>]|(?=[\w./~-]{{4}}){_PROGRAM}(?![^;&|)]))",
            r"[;&|] ++[^\s=]++(?!=)",  # a separator, a space and a word: `; word`
            r"\s--?[A-Za-z]",  # an option: ` -rf`
            r"\s[~.]{0,2}/",  # a path: ` /etc`
            r"\$\{?IFS",  # `$IFS`, which stands for a space
            r"\{\w++,",  # braces, which a shell turns into words: `{rm,x}`
            r">[ >]*+[~./]",  # a redirection: `>/etc/x`
        ]
    )
)


def reads_as_command(text: str) -> bool:
    """Returns whether a text has what a person would take for a command, or for its arguments."""
    return _COMMAND.search(text) is not None


class Quoting:
    """Answers questions about the regions of one text, which is scanned only when first needed.

    The inside of a region can have quotes of its own, as in `sh -c "TOKEN='abc' make"`. It is then
    read by another `Quoting`, whose `depth` is one greater.
    """

    def __init__(self, text: str, depth: int = 0) -> None:
        self._text = text
        self._depth = depth
        self._inner: dict[int, Quoting] = {}  # by the start of the region that each one reads

    def region_at(self, position: int) -> Region | None:
        index = bisect_right(self._regions, position, key=lambda region: region.start) - 1
        if index >= 0 and position < self._regions[index].end:
            return self._regions[index]
        return None

    def is_string(self, start: int, end: int) -> bool:
        """Returns whether these are the bounds of a string's inside, at any depth."""
        return bool(self._nesting(start, end))

    def is_literal(self, start: int, end: int, name: str) -> bool:
        """Returns whether `start` to `end` is a string's inside, which nothing goes on to run.

        `name` is the variable or key that the string is given to, such as `TOKEN`. A string that is
        assigned, or is given to a known program such as `curl`, may look like a command and still
        be a literal. Any other string must not look like one, nor have an evaluator in the text
        around it.
        """
        value = self._text[start:end]
        nesting = self._nesting(start, end)
        if not nesting or len(value) > _LONGEST_LITERAL or _IGNORES_QUOTES.search(value):
            return False
        if _CONTINUES_CODE.match(value):
            return False
        is_expanded = any(quoting._expands(region) for quoting, region in nesting)
        if is_expanded and SUBSTITUTION.search(value):
            return False
        if self._may_be_run_by_name(name, value):
            return False
        *outer, innermost = nesting
        around_string, string = innermost
        if not all(quoting._passes_on_once(region, value) for quoting, region in outer):
            return False
        if around_string._count_evaluators_before(string):
            return False
        if around_string._is_assigned(string) or around_string._goes_to_known_program(string):
            return True
        return not (around_string.has_evaluator or reads_as_command(value))

    def is_inert_word(self, start: int, end: int) -> bool:
        """Returns whether `start` to `end` lies in one region, and nothing expands or runs it."""
        region = self.region_at(start)
        if not region or end > region.end or self.has_evaluator:
            return False
        return not (self._expands(region) and SUBSTITUTION.search(self._text, start, end))

    @property
    def has_evaluator(self) -> bool:
        return bool(self._evaluators)

    def _nesting(self, start: int, end: int) -> list[tuple["Quoting", Region]]:
        """Returns the regions around a string, from the outermost to the string itself.

        Each region comes with the `Quoting` that found it. The list is empty unless `start` and
        `end` are exactly the bounds of a string's inside.
        """
        region = self.region_at(start)
        if not region or end > region.end:
            return []
        if region.kind == "string" and region.start == start:
            # `_inside` turns `\"` into ` "`, so a nested string may end one character later.
            is_nested = self._depth > 0
            is_whole = region.end == end or (is_nested and region.end == end + 1)
            return [(self, region)] if is_whole else []
        if self._depth == _MAX_DEPTH:
            return []
        rest = self._inside(region)._nesting(start - region.start, end - region.start)
        return [(self, region), *rest] if rest else []

    def _inside(self, region: Region) -> "Quoting":
        """Returns a region's contents as a text of their own, as a second shell would read them."""
        if region.start not in self._inner:
            text = self._text[region.start : region.end]
            if region.expands and not has_only_plain_substitutions(text):
                text = ""  # its quotes cannot be paired for certain, so no string is found
            if region.expands and region.kind == "string":
                text = text.replace('\\"', ' "')  # the space keeps every position the same
            # The first shell turns `\\` into `\` and drops `''`, which changes what the second
            # shell sees as quoted. So the text is read only up to the first of these.
            if region.kind == "string":
                text = re.split(r"\\\\|''", text, maxsplit=1)[0]
            if region.expands:
                text = text.partition("\\\\")[0]
            self._inner[region.start] = Quoting(text, self._depth + 1)
        return self._inner[region.start]

    def _expands(self, region: Region) -> bool:
        """Returns whether substitutions may run in a region. Arithmetic ignores single quotes."""
        return region.expands or self._first_arithmetic < region.start

    def _may_be_run_by_name(self, name: str, value: str) -> bool:
        """Returns whether the text may go on to run the variable that holds this value."""
        is_used = self._word_counts[name] > 1 or self._reads_any_variable
        return is_used and (self.has_evaluator or reads_as_command(value))

    def _passes_on_once(self, region: Region, value: str) -> bool:
        """Returns whether an outer region leaves the quotes around the `value` within it in force.

        It does if at most one more shell reads the region, from the region's own start, as in
        `sh -c "TOKEN='abc' make"`. A second evaluator could strip the inner quotes and run the
        value.
        """
        if region.kind == "comment":
            return not reads_as_command(value)
        if self._count_evaluators_before(region):
            # An earlier argument could open a quote, since all are joined before they are read.
            is_only_argument = re.fullmatch(r"""[^'"$\\]+""", self._prefix(region))
            return len(self._evaluators) == 1 and bool(is_only_argument)
        if self._goes_to_known_program(region):
            return True
        return not self.has_evaluator and (region.kind == "heredoc" or not reads_as_command(value))

    def _is_assigned(self, region: Region) -> bool:
        """Returns whether the region is the value of a variable, a keyword argument or a key."""
        nearby_start = max(0, region.opened_at - _LONGEST_PREFIX)
        nearby = self._outside_regions[nearby_start : region.opened_at]
        # For JSON within a string, this removes the spaces that `_inside` put before its quotes.
        prefix = self._prefix(region).replace(' "', '"')
        return bool(_BEFORE_ASSIGNMENT.fullmatch(prefix) or _BEFORE_ITEM.search(nearby))

    def _goes_to_known_program(self, region: Region) -> bool:
        return bool(_KNOWN_PROGRAM.match(self._prefix(region)))

    def _prefix(self, region: Region) -> str:
        """Returns the region's command up to the region, or nothing if that is long."""
        if region.opened_at - region.command_start > _LONGEST_PREFIX:
            return ""
        return self._outside_regions[region.command_start : region.opened_at]

    def _count_evaluators_before(self, region: Region) -> int:
        """Counts the evaluators in the region's own command, before the region."""
        first = bisect_left(self._evaluators, region.command_start)
        return bisect_left(self._evaluators, region.opened_at) - first

    @cached_property
    def _regions(self) -> list[Region]:
        return read_regions(self._text)

    @cached_property
    def _outside_regions(self) -> str:
        """Returns the text with each region overwritten by `_`, so that positions stay the same."""
        parts = []
        position = 0
        for region in self._regions:
            parts += [self._text[position : region.start], "_" * (region.end - region.start)]
            position = region.end
        return "".join(parts) + self._text[position:]

    @cached_property
    def _evaluators(self) -> list[int]:
        """Returns the position of the last character of each evaluator outside the regions."""
        return [evaluator.end() - 1 for evaluator in _EVALUATOR.finditer(self._outside_regions)]

    @cached_property
    def _first_arithmetic(self) -> int:
        """Returns where shell arithmetic such as `((` first opens, or else the text's length."""
        arithmetic = ARITHMETIC.search(self._outside_regions)
        return arithmetic.start() if arithmetic else len(self._text)

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", self._text))

    @cached_property
    def _reads_any_variable(self) -> bool:
        return self.has_evaluator and bool(_READS_ANY_VARIABLE.search(self._text))
