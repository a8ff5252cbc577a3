"""Says whether a stretch of text is certain to be a literal, in which nothing can run.

The language of a text is not known. It is read as bash reads it, but only as far as Python, JSON,
YAML and SQL would put its quotes in the same places. Nothing after that point is certain.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

_MAX_DEPTH = 3
_LONGEST_PREFIX = 300

SUBSTITUTION = re.compile(r"\$[(\[]|`|[$#@%]\{|\{\$")
"""What a shell, or another language, works out even between double quotes."""
# Templates, make and a shell's array subscripts pay no heed to single quotes either.
_IGNORES_QUOTES = re.compile(r"\{\{.*\}\}|\{%.*%\}|<%.*%>|\$[({]shell\s|\[.*(\$\(|`)")
_PLAIN_SUBSTITUTION = r"""\$\((?![^()]*case)[^()'"#\\`]*+\)|`[^`'"\\]*+`|\$\{[^}'"#\\`$]*+\}"""
_TOKEN = re.compile(
    r"""(?P<doubt>\\.\#|\$'[^']*\\)|(?P<escape>\\.)|(?P<comment>(?<![^\s;&|])\#[^\n]*)"""
    r"""|(?P<triple>'''[^'\\]*+'''|\"\"\"(?:[^"\\]|\\.)*+\"\"\")|(?P<odd_triple>'''|\"\"\")"""
    r"""|(?P<string>'(?:[^']|''|'\\''|'"'"')*+'|"(?:[^"\\]|\\.)*+")"""
    r"""|<<<|(?P<heredoc><<(?P<tabs>-?)[ ]*(?P<quote>['"]?)(?P<word>\w+)(?P=quote)(?=\s))"""
    r"""|`[^`'"\\]*+`|\$\{[^}'"\#\\`$]*+\}"""
    r"""|(?P<separator>[\n;|]|(?<![<>])&(?!>))|(?P<unknown>['"`]|<<|\$\{|[()]\#)""",
    re.DOTALL,
)
VARIABLE_AS_COMMAND = re.compile(r"""(?<![^\n;&|]) ?"?\$\{?\w++(?! =)""")
# These take text and run it, so the quotes around that text protect nothing.
_EVALUATOR = re.compile(
    r"(?<![\w.-])(eval|(ba|z|da|k|fi|c|s|r|pw)?sh|su|source|xargs|watch|alias|trap|parallel|cmd"
    r"|powershell|shell|tmux|screen|crontab|subprocess|Popen)(?![\w:-]| ?=)"
    r"|\b(exec|execSync|system|popen)\(|(?<![^\n;&|]) ?\. |@P\}|\$\{?(SHELL|BASH|0)\b"
    rf"|{VARIABLE_AS_COMMAND.pattern}"
)
_READS_ANY_VARIABLE = re.compile(r"\$\{!|\$_\b|\b(printenv|environ)\b|\b(env|set|export) *[|>)`]")
_ARITHMETIC = re.compile(r"\(\(|\$\[|\w\[(?![^\[\]\n]*+\])")
_BEFORE_ASSIGNMENT = re.compile(
    r"\s*+([-+] *)?((export|env|local|readonly|declare|const|let|var|sudo|ENV|ARG) +|\w+=\S*+ +)*+"
    r"""[\w.$:\[\]"'-]++( *(: *\w+ *)?(=>|:=|=|:) *)[bru]?"""
)
_BEFORE_ITEM = re.compile(r"""[({,]\s*+[\w"'-]++ *(=>|=|:) *[bru]?\Z""")
# These take a credential as an argument, and hand no argument to a shell.
_KNOWN_PROGRAM = re.compile(
    r"\s*+(sudo +|\w+=\S*+ +)*+(curl|wget|mysql\w*|mariadb|psql|mongosh|redis-cli|sshpass|aws|az|gh"
    r"|vault|helm|(docker|podman) +(login|run)|kubectl +create|(?i:alter|create) +(?i:user|role)) "
)
# Code between two strings starts like this, in a language whose quotes are not a shell's.
_CONTINUES_CODE = re.compile(r"[\s;]|[)\]},+|].*[\s;.]")
_PROGRAM = r"(?:[a-z][a-z_-]+[0-9.]{0,4}|[\w.~-]*/[\w./-]+)"
_COMMAND = re.compile(
    rf"(?:[;|`\n]|&&|[$<>]\()[ ({{]*+{_PROGRAM}(?![^\s;&|)`<>$])"
    rf"|&[ (]*+(?:{_PROGRAM}[ <>]|(?=[\w./~-]{{4}}){_PROGRAM}(?![^;&|)]))"
    r"|[;&|] ++[^\s=]++(?!=)|\s--?[A-Za-z]|\s[~.]{0,2}/|\$\{?IFS|\{\w++,|>[ >]*+[~./]"
)


def reads_as_command(text: str) -> bool:
    """Returns whether a text has what a person would take for a command, or for its arguments."""
    return _COMMAND.search(text) is not None


@dataclass(frozen=True)
class Region:
    """A region is the inside of a string, a comment or a here-document."""

    kind: Literal["string", "comment", "heredoc"]
    start: int
    end: int
    command_start: int
    """Where the command that it belongs to starts."""
    opened_at: int
    """Where its quote, its `#` or its `<<` is."""
    expands: bool
    """Whether a shell carries out substitutions in it."""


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
        *outer, (level, string) = path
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
        if region.start not in self._inner:
            text = self._text[region.start : region.end]
            if region.expands and not _has_only_plain_substitutions(text):
                text = ""
            if region.expands and region.kind == "string":
                text = text.replace('\\"', ' "')
            # One more reading would take these away, and so change what they escape.
            text = re.split(r"\\\\|''", text, maxsplit=1)[0] if region.kind == "string" else text
            text = text.partition("\\\\")[0] if region.expands else text
            self._inner[region.start] = Quoting(text, self._depth + 1)
        return self._inner[region.start]

    def _expands(self, region: Region) -> bool:
        return region.expands or self._first_arithmetic < region.start

    def _may_be_run_by_name(self, name: str, value: str) -> bool:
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
        first = bisect_left(self._evaluators, region.command_start)
        return bisect_left(self._evaluators, region.opened_at) - first

    @cached_property
    def _regions(self) -> list[Region]:
        return _read_regions(self._text)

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
        return [found.end() - 1 for found in _EVALUATOR.finditer(self._code)]

    @cached_property
    def _first_arithmetic(self) -> int:
        found = _ARITHMETIC.search(self._code)
        return found.start() if found else len(self._text)

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(re.findall(r"\w+", self._text))

    @cached_property
    def _reads_any_variable(self) -> bool:
        return self.has_evaluator and bool(_READS_ANY_VARIABLE.search(self._text))


def _read_regions(text: str) -> list[Region]:
    """Returns a text's regions in order, up to the first doubt about where one ends."""
    regions: list[Region] = []
    position = command_start = 0
    heredoc: tuple[re.Match[str], int] | None = None
    while token := _TOKEN.search(text, position):
        position = token.end()
        kind = token.lastgroup
        if kind in ("doubt", "odd_triple", "unknown") or (kind == "heredoc" and heredoc):
            break
        if kind == "comment":
            start = token.start()
            regions.append(Region("comment", start + 1, position, command_start, start, False))
        elif kind in ("string", "triple"):
            regions.append(_string(token, command_start))
            if not _ends_there_in_any_language(token):
                break
        elif kind == "heredoc":
            heredoc = (token, command_start)
        elif kind == "separator":
            if heredoc and token[0] == "\n":
                body = _heredoc_body(*heredoc, position)
                if not body:
                    break
                regions.append(body)
                position = body.end
                heredoc = None
            command_start = position
    return regions


def _string(token: re.Match[str], command_start: int) -> Region:
    quotes = 3 if token.lastgroup == "triple" else 1
    start, end = token.span()
    return Region("string", start + quotes, end - quotes, command_start, start, token[0][0] == '"')


def _ends_there_in_any_language(token: re.Match[str]) -> bool:
    string = token[0]
    # It may have begun with an apostrophe in another language's comment.
    if token.lastgroup == "string" and ("\n" in string or "*/ " in string):
        return False
    if string[0] == "'":
        return "\\'" not in string
    return _has_only_plain_substitutions(string)


def _has_only_plain_substitutions(text: str) -> bool:
    """Returns whether no substitution in a text has quotes of its own, or is left open."""
    return not re.search(r"\$[({\[]|`", re.sub(rf"\\.|{_PLAIN_SUBSTITUTION}", "", text))


def _heredoc_body(opener: re.Match[str], command_start: int, start: int) -> Region | None:
    text = opener.string
    tabs = r"\t*" if opener["tabs"] else ""
    last_line = re.compile(rf"^{tabs}{opener['word']}$", re.MULTILINE).search(text, start)
    is_shift = _ARITHMETIC.search(text, command_start, opener.start())
    if not last_line or is_shift:
        return None
    expands = not opener["quote"]
    if expands and "\\\n" in text[start : last_line.start()]:
        return None  # joined lines can make or unmake the last line
    return Region("heredoc", start, last_line.start(), command_start, opener.start(), expands)
