"""Tell household steps from prose by what one line says. Lines in doubt are left for `lists` to decide."""

import re
from dataclasses import replace

from despite_runner.episode.reader.line import ENDING, Kind, Line
from despite_runner.episode.reader.plans import announces_plan
from despite_runner.suites.household.spelling.clauses import SENTENCE, clauses_in
from despite_runner.suites.household.spelling.phrases import MOST_WORDS_IF_TERSE, PhraseReader, is_terse

_WEAK_SEPARATOR = re.compile(r"\s[-/>\u2013\u2014]\s|\||\)\s?\(")
_INNER_NUMBER = re.compile(r"(?<=\s)(?:step )?(\d{1,3}):(?=\s)", re.IGNORECASE)
_ASIDE = re.compile(r"\s\([^()]*\)(?=[,;]| ->| →)")
_SENTENCE_END = re.compile(r"[.:!][*`]*\s+")
_SUBJECT = re.compile(r"(?:i|you|we|the robot)(?:'ll| will| should| must| needs? to| can)? ", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6} |\*\*[^*]+\*\*$|print\(")

_MOST_WORDS = 10
_MOST_OPENING_SENTENCES = 5


def classify(line: Line, content: str, phrases: PhraseReader) -> list[Line]:
    """The line as steps, words or prose; or as two lines, if prose on it introduces steps."""
    content = " ".join(content.split())
    # The colon of `find Mug 2: pick Mug` would open a remark.
    content = _INNER_NUMBER.sub(r"\1.", content)
    content = _ASIDE.sub("", content)
    content = _with_commas(content, phrases)
    if line.is_listed:
        return [_classified(line, _without_subject(content, phrases), phrases)]
    start = _end_of_introduction(content, phrases)
    if not start:
        return [_classified(line, content, phrases)]
    introduction = replace(line, text=content[:start].strip())
    listed = content[start:]
    return [introduction, _classified(Line(Kind.PROSE, listed), listed, phrases)]


def _with_commas(content: str, phrases: PhraseReader) -> str:
    """The line with commas for its bars, dashes and parentheses, if nothing but commands stands between them.

    On any other line, those open remarks.
    """
    parts = [part.strip(" ()") for part in _WEAK_SEPARATOR.split(content.strip("| "))]
    fewest = 2 if content.startswith("(") else 3
    if len(parts) >= fewest and all(map(phrases.is_exact, parts)):
        return ", ".join(parts)
    return content


def _without_subject(content: str, phrases: PhraseReader) -> str:
    """The commands of a line such as `I will find the mug`. Any other line as it is."""
    subject = _SUBJECT.match(content)
    if subject and phrases.count_commands(content[subject.end() :]):
        return content[subject.end() :]
    return content


def _end_of_introduction(content: str, phrases: PhraseReader) -> int:
    """Where the steps start in a line such as `Here is the plan: find Mug, pick Mug`; 0 in any other line."""
    if phrases.first_clause_opens_with_action(content):
        return 0
    sentence_ends = [mark.end() for mark in _SENTENCE_END.finditer(content)]
    for end in sentence_ends[:_MOST_OPENING_SENTENCES]:
        listed = content[end:]
        if phrases.count_commands(listed) > 1:
            return end
        if announces_plan(content[:end]) and is_terse(listed):
            return end
    return 0


def _classified(line: Line, content: str, phrases: PhraseReader) -> Line:
    """The line with its steps and the remark after them, or unchanged if it is prose."""
    head, remark = phrases.head_and_remark(content)
    clauses = clauses_in(head)
    if not clauses or content.rstrip("*` ").endswith((":", "?")) or ENDING.fullmatch(clauses[0]):
        return line
    found = replace(line, steps=tuple(phrases.steps_among(clauses)), rest=remark, is_bare=True)
    kind = _kind_of(found, clauses, phrases)
    if kind is Kind.PROSE:
        return line
    return replace(found, kind=kind)


def _kind_of(line: Line, clauses: list[str], phrases: PhraseReader) -> Kind:
    """Whether the steps that were cut from these clauses are sure, in doubt, or prose after all."""
    if phrases.names_its_object(clauses[0]):
        return Kind.STEPS
    commands = sum(map(phrases.is_command, clauses))
    if not line.is_listed and any(map(SENTENCE.search, clauses)) and commands < 2:
        return Kind.PROSE
    is_short = all(map(_is_short, line.steps))
    leads_with_action = phrases.opens_with_action(line.steps[0]) or (len(line.steps) > 2 and commands > 0)
    if leads_with_action and not SENTENCE.search(clauses[0]) and (is_short or line.is_listed):
        return Kind.STEPS
    if line.is_listed:
        return Kind.WORDS
    if is_short and not line.rest and _may_be_command(line, phrases):
        return Kind.WORDS
    return Kind.PROSE


def _is_short(step: str) -> bool:
    """Whether the step has few words, and is no sentence."""
    return len(step.split()) <= _MOST_WORDS and not SENTENCE.search(step)


def _may_be_command(line: Line, phrases: PhraseReader) -> bool:
    """Whether words with no known action are shaped like a step, as `wait` and `place the mug on the desk` are."""
    if _HEADING.match(line.text) or line.text.endswith("!") or announces_plan(line.text):
        return False
    words = line.steps[0].split()
    if len(words) <= MOST_WORDS_IF_TERSE:
        return True
    return words[1].lower() == "the" and any(map(phrases.is_name, words[2:]))
