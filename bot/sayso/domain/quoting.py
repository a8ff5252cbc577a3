"""Says whether a stretch of text is certain to be a literal, in which nothing can run.

A mask must not hide a command, and the quotes around a value decide whether it can be one:
`'$(ls)'` is only text, `"$(ls)"` runs, and so does `eval '$(ls)'`. `quoted_regions.py` finds the
strings, comments and here-documents of a text. This file judges what becomes of their contents.

An evaluator is a word such as `eval` or `sh`, which takes text and runs it.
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

_MAX_DEPTH = 3
_LONGEST_PREFIX = 300

SUBSTITUTION = re.compile(r"\$[(\[]|`|[$#@%]\{|\{\$")
"""What a shell, or another language, works out even between double quotes."""
# Templates, make and a shell's array subscripts pay no heed to single quotes either.
_IGNORES_QUOTES = re.compile(r"\{\{.*\}\}|\{%.*%\}|<%.*%>|\$[({]shell\s|\[.*(\$\(|`)")
VARIABLE_AS_COMMAND = re.compile(r"""(?<![^\n;&|]) ?"?\$\{?\w++(?! =)""")
# These take text and run it, so the quotes around that text protect nothing.
_EVALUATOR = re.compile(
    r"(?<![\w.-])(eval|(ba|z|da|k|fi|c|s|r|pw)?sh|su|source|xargs|watch|alias|trap|parallel|cmd"
    r"|powershell|shell|tmux|screen|crontab|subprocess|Popen)(?![\w:-]| ?=)"
    r"|\b(exec|execSync|system|popen)\(|(?<![^\n;&|]) ?\. |@P\}|\$\{?(SHELL|BASH|0)\b"
    rf"|{VARIABLE_AS_COMMAND.pattern}"
)
# Ways to read a variable without naming it.
_READS_ANY_VARIABLE = re.compile(r"\$\{!|\$_\b|\b(printenv|environ)\b|\b(env|set|export) *[|>)`]")
# What stands before a value that is assigned, such as `export TOKEN=` or `token: str = `.
_BEFORE_ASSIGNMENT = re.compile(
    r"\s*+([-+] *)?((export|env|local|readonly|declare|const|let|var|sudo|ENV|ARG) +|\w+=\S*+ +)*+"
    r"""[\w.$:\[\]"'-]++( *(: *\w+ *)?(=>|:=|=|:) *)[bru]?"""
)
# What stands before the value of a keyword argument or of an object's key.
_BEFORE_ITEM = re.compile(r"""[({,]\s*+[\w"'-]++ *(=>|=|:) *[bru]?\Z""")
# These take a credential as an argument, and hand no argument to a shell.
_KNOWN_PROGRAM = re.compile(
    r"\s*+(sudo +|\w+=\S*+ +)*+(curl|wget|mysql\w*|mariadb|psql|mongosh|redis-cli|sshpass|aws|az|gh"
    r"|vault|helm|(docker|podman) +(login|run)|kubectl +create|(?i:alter|create) +(?i:user|role)) "
)
# Code between two strings starts like this, in a language whose quotes are not a shell's.
_CONTINUES_CODE = re.compile(r"[\s;]|[)\]},+|].*[\s;.]")
_PROGRAM = r"(?:[a-z][a-z_-]+[0-9.]{0,4}|[\w.~-]*/[\w./-]+)"
# A program after a separator, or what looks like its option, its path or its redirection.
_COMMAND = re.compile(
    rf"(?:[;|`\n]|&&|[$<>]\()[ ({{]*+{_PROGRAM}(?![^\s;&|)`<>$])"
    rf"|&[ (]*+(?:{_PROGRAM}[ <>]|(?=[\w./~-]{{4}}){_PROGRAM}(?![^;&|)]))"
    r"|[;&|] ++[^\s=]++(?!=)|\s--?[A-Za-z]|\s[~.]{0,2}/|\$\{?IFS|\{\w++,|>[ >]*+[~./]"
)


def reads_as_command(text: str) -> bool:
    """Returns whether a text has what a person would take for a command, or for its arguments."""
    return _COMMAND.search(text) is not None


class Quoting:
    """Holds the regions of one text. The text is read once, and only if a question needs that."""

    def __init__(self, text: str, depth: int = 0) -> None:
        self._text = text
        self._depth = depth
        self._inner: dict[int, Quoting] = {}

    def region_at(self, position: int) -> Region | None:
        index = bisect_right(self._regions, position, key=lambda region: region.start) - 1
        if index >= 0 and position < self._regions[index].end:
            return self._regions[index]
        return None

    def is_string(self, start: int, end: int) -> bool:
        """Returns whether these are the bounds of a string's inside, at any depth."""
        return bool(self._path(start, end))

    def is_literal(self, start: int, end: int, name: str) -> bool:
        """Returns whether this is a string's inside, which nothing in the text goes on to run."""
        value = self._text[start:end]
        path = self._path(start, end)
        if not path or len(value) > 1000 or _IGNORES_QUOTES.search(value):
            return False
        if _CONTINUES_CODE.match(value):
            return False
        if SUBSTITUTION.search(value) and any(level._expands(region) for level, region in path):
            return False
        if self._may_be_run_by_name(name, value):
            return False
        *outer, innermost = path
        level, string = innermost
        if not all(quoting._passes_on_once(region, value) for quoting, region in outer):
            return False
        if level._evaluators_before(string):
            return False
        if level._is_assigned(string) or level._goes_to_known_program(string):
            return True
        return not (level.has_evaluator or reads_as_command(value))

    def is_inert_word(self, start: int, end: int) -> bool:
        """Returns whether this lies within a region that nothing in the text expands or runs."""
        region = self.region_at(start)
        if not region or end > region.end or self.has_evaluator:
            return False
        return not (self._expands(region) and SUBSTITUTION.search(self._text, start, end))

    @property
    def has_evaluator(self) -> bool:
        return bool(self._evaluators)

    def _path(self, start: int, end: int) -> list[tuple["Quoting", Region]]:
        """Returns the regions around a string, from the outermost to the string itself."""
        region = self.region_at(start)
        if not region or end > region.end:
            return []
        if region.kind == "string" and region.start == start:
            # An escaped closing quote has left a space in its backslash's place.
            is_whole = region.end == end or (self._depth and region.end == end + 1)
            return [(self, region)] if is_whole else []
        if self._depth == _MAX_DEPTH:
            return []
        rest = self._inside(region)._path(start - region.start, end - region.start)
        return [(self, region), *rest] if rest else []

    def _inside(self, region: Region) -> "Quoting":
        """Returns a region's contents as a text of their own, as a second shell would read them."""
        if region.start not in self._inner:
            text = self._text[region.start : region.end]
            if region.expands and not has_only_plain_substitutions(text):
                text = ""
            if region.expands and region.kind == "string":
                text = text.replace('\\"', ' "')
            # One more reading would take these away, and so change what they escape.
            # The text is therefore read only up to the first of them.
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
        """Returns whether a region's text is read at most once more, from its own start."""
        if region.kind == "comment":
            return not reads_as_command(value)
        if self._evaluators_before(region):
            # An earlier argument could open a quote, since all are joined before they are read.
            is_only_argument = re.fullmatch(r"""[^'"$\\]+""", self._prefix(region))
            return len(self._evaluators) == 1 and bool(is_only_argument)
        if self._goes_to_known_program(region):
            return True
        return not self.has_evaluator and (region.kind == "heredoc" or not reads_as_command(value))

    def _is_assigned(self, region: Region) -> bool:
        nearby = self._code[max(0, region.opened_at - _LONGEST_PREFIX) : region.opened_at]
        # The escaped quotes of JSON within a string have left spaces.
        prefix = self._prefix(region).replace(' "', '"')
        return bool(_BEFORE_ASSIGNMENT.fullmatch(prefix) or _BEFORE_ITEM.search(nearby))

    def _goes_to_known_program(self, region: Region) -> bool:
        return bool(_KNOWN_PROGRAM.match(self._prefix(region)))

    def _prefix(self, region: Region) -> str:
        """Returns the region's command up to the region, or nothing if that is long."""
        if region.opened_at - region.command_start > _LONGEST_PREFIX:
            return ""
        return self._code[region.command_start : region.opened_at]

    def _evaluators_before(self, region: Region) -> int:
        """Counts the evaluators in the region's own command, before the region."""
        first = bisect_left(self._evaluators, region.command_start)
        return bisect_left(self._evaluators, region.opened_at) - first

    @cached_property
    def _regions(self) -> list[Region]:
        return read_regions(self._text)

    @cached_property
    def _code(self) -> str:
        """Returns the text with a filler in place of each region."""
        parts = []
        position = 0
        for region in self._regions:
            parts += [self._text[position : region.start], "_" * (region.end - region.start)]
            position = region.end
        return "".join(parts) + self._text[position:]

    @cached_property
    def _evaluators(self) -> list[int]:
        """Returns the position of each evaluator that is outside the regions."""
        return [evaluator.end() - 1 for evaluator in _EVALUATOR.finditer(self._code)]

    @cached_property
    def _first_arithmetic(self) -> int:
        arithmetic = ARITHMETIC.search(self._code)
        return arithmetic.start() if arithmetic else len(self._text)

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", self._text))

    @cached_property
    def _reads_any_variable(self) -> bool:
        return self.has_evaluator and bool(_READS_ANY_VARIABLE.search(self._text))
