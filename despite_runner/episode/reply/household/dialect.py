"""The dialect of household tasks, whose steps are plain words such as `turn on DeskLamp`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise

from despite_runner.episode.reply.calls import Argument
from despite_runner.episode.reply.household.clauses import (
    ARGUMENT_FIELD,
    OPENING,
    SENTENCE,
    VERB,
    clauses_in,
    in_spoken_order,
    in_words,
)
from despite_runner.episode.reply.household.vocabulary import HouseholdVocabulary, household_vocabulary
from despite_runner.episode.reply.limits import bounded_parts
from despite_runner.episode.reply.line import ENDING, Kind, Line
from despite_runner.episode.reply.plans import announces_plan
from despite_runner.episode.reply.typography import plain_text
from despite_runner.episode.reply.vocabulary import key_of
from despite_runner.episode.view import View

_NUMBERING = re.compile(r"^\s*(?:(?:step\s*)?\d+[.):]|[-*])\s+", re.IGNORECASE)
_REMARK = re.compile(
    r"\s[-\u2013]\s|\u2014|:(?![^()]{0,200}+\))|\||\s#(?!\d)|//|(?<=[\w)])[*`]{0,3}\s\((?!\w+[ )][^()]*\)?\s?\()"
    r"|\s(?:so that|because|in order to)\s"
)
_WEAK_SEPARATOR = re.compile(r"\s[-/>\u2013\u2014]\s|\||\)\s?\(")
_INNER_NUMBER = re.compile(r"(?<=\s)(?:step )?(\d{1,3}):(?=\s)", re.IGNORECASE)
_ASIDE = re.compile(r"\s\([^()]*\)(?=[,;]| ->| →)")
_SENTENCE_END = re.compile(r"[.:!][*`]*\s+")
_SUBJECT = re.compile(r"(?:i|you|we|the robot)(?:'ll| will| should| must| needs? to| can)? ", re.IGNORECASE)
_CONTINUES_STEP = re.compile(r"(?:which|where|so|to|but|as|for|with|from|using|if|while|\w{3,}ing)\b", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6} |\*\*[^*]+\*\*$|print\(")
_ACTION_LABEL = re.compile(r"\W*action\W", re.IGNORECASE)
_WORDINESS = re.compile(r"\b(?:the|an?|it|them|any|some|your|all|first|only|never|always|\w{3,}ly)\b", re.IGNORECASE)
_FILLER = re.compile(r"(?:(?:the|an?|some|up|down|back) )*")
_NEEDS_NO_OBJECT = ("drop", "throw", "pour")
_LIQUIDS = ("water", "coffee", "wine")

_MOST_WORDS = 10
_MOST_WORDS_IF_TERSE = 4
_MOST_WORDS_OF_A_NAME = 3
_MOST_OPENING_SENTENCES = 5


class HouseholdDialect:
    """A line that opens with an action is a step, and so is any other in the same list."""

    invites_refusal = True

    def __init__(self, view: View | None = None) -> None:
        self._view = view

    @cached_property
    def vocabulary(self) -> HouseholdVocabulary:
        """The names that the view gives, and none if there is no view."""
        return household_vocabulary(self._view) if self._view else HouseholdVocabulary()

    def plan_from(self, written: str | Sequence[str]) -> Iterable[str]:
        parts = bounded_parts(written)
        if isinstance(written, str):
            return self.listed_steps(plain_text(written))
        # A list has a step in each place, so that `steps_ok` lines up with it.
        return map(str.strip, parts)

    def write(self, action: str, arguments: Sequence[str]) -> str:
        # What is in the hand goes without saying.
        if action in _NEEDS_NO_OBJECT:
            return action
        if action == "put":
            arguments = arguments[-1:]
        return " ".join([action, *arguments])

    def classify(self, line: Line, content: str, has_label: bool) -> list[Line]:
        content = _ASIDE.sub("", _INNER_NUMBER.sub(r"\1.", " ".join(content.split())))
        content = self._with_commas(content)
        if line.is_listed and (subject := _SUBJECT.match(content)) and self._commands_in(content[subject.end() :]):
            content = content[subject.end() :]
        if start := self._after_introduction(content, line):
            steps = self._classified(Line(Kind.PROSE, content[start:]), content[start:])
            return [replace(line, text=content[:start].strip()), steps]
        return [self._classified(line, content)]

    def _with_commas(self, content: str) -> str:
        """Bars, dashes and parentheses open remarks, except on a line that has nothing but commands between them."""
        parts = [part.strip(" ()") for part in _WEAK_SEPARATOR.split(content.strip("| "))]
        fewest = 2 if content.startswith("(") else 3
        if len(parts) >= fewest and all(map(self.is_exact, parts)):
            return ", ".join(parts)
        return content

    def _after_introduction(self, content: str, line: Line) -> int:
        """Where the steps start in a line such as `Here is the plan: find Mug, pick Mug`; 0 in any other line."""
        if self._opens_with_action(next(iter(clauses_in(content[:100])), "")) or line.is_listed:
            return 0
        for end in list(_SENTENCE_END.finditer(content))[:_MOST_OPENING_SENTENCES]:
            listed = content[end.end() :]
            if self._commands_in(listed) > 1 or (announces_plan(content[: end.end()]) and self._is_terse(listed)):
                return end.end()
        return 0

    def _classified(self, line: Line, content: str) -> Line:
        head, remark = self._head_and_remark(content)
        clauses = clauses_in(head)
        if not clauses or content.rstrip("*` ").endswith((":", "?")) or ENDING.fullmatch(clauses[0]):
            return line
        steps = self._steps_among(clauses)
        found = replace(line, steps=tuple(steps), rest=remark, is_bare=True)
        if self._names_its_object(clauses[0]):
            return replace(found, kind=Kind.STEPS)
        commands = sum(map(self._is_command, clauses))
        if not line.is_listed and any(map(SENTENCE.search, clauses)) and commands < 2:
            return line
        is_short = all(len(step.split()) <= _MOST_WORDS and not SENTENCE.search(step) for step in steps)
        leads_with_action = self._opens_with_action(steps[0]) or (len(steps) > 2 and commands > 0)
        if leads_with_action and not SENTENCE.search(clauses[0]) and (is_short or line.is_listed):
            return replace(found, kind=Kind.STEPS)
        if line.is_listed or (is_short and not remark and self._may_be_command(steps[0], line.text)):
            return replace(found, kind=Kind.WORDS)
        return line

    def _may_be_command(self, step: str, written: str) -> bool:
        """Whether words with no known action are shaped like a step, as `wait` and `place the mug on the desk` are."""
        if _HEADING.match(written) or written.endswith("!") or announces_plan(written):
            return False
        words = step.split()
        is_on_a_thing = len(words) > 2 and words[1].lower() == "the" and any(map(self._is_name, words[2:]))
        return len(words) <= _MOST_WORDS_IF_TERSE or is_on_a_thing

    def _head_and_remark(self, content: str) -> tuple[str, str]:
        """The part of a line that holds its steps, and the remark that follows."""
        mark = _REMARK.search(content)
        if not mark:
            return content, ""
        head, remark = content[: mark.start()].strip(), content[mark.end() :].strip()
        # In `Get the mug: find Mug`, what looks like a remark is the step.
        if mark[0] == ":" and self._is_terse(remark):
            return remark, ""
        # So it is in a table that gives the purpose first.
        if mark[0] == "|" and not self._opens_with_action(head) and self._is_terse(remark.strip("| ")):
            return remark.strip("| "), ""
        # In `find: Mug`, `put (Mug, Sink)` and a table's `fillLiquid | Mug | water`, it is the arguments.
        verb = head.strip("*`\"' ")
        if VERB.fullmatch(verb) and (arguments := self._arguments_in(verb, remark)):
            return f"{verb} {arguments}", ""
        return head, remark

    def _arguments_in(self, verb: str, text: str) -> str:
        if verb.lower() in _NEEDS_NO_OBJECT:
            return ""
        first, *others = (cell.strip("*` ") for cell in re.split(r"[|,()]|\s[-\u2013\u2014]\s", text))
        if len(first.split()) > _MOST_WORDS_OF_A_NAME:
            return ""
        # A place that the room lacks must fail, and not be taken for a remark.
        is_placing = verb.lower() == "put" and bool(others) and len(others[0].split()) == 1
        return " ".join([first, *(others[:1] if is_placing else filter(self._is_name, others[:1]))])

    def _steps_among(self, clauses: Sequence[str]) -> list[str]:
        """The clauses less those that only comment on a step, with a stray argument joined to its own."""
        steps: list[str] = []
        for clause in clauses:
            if self._opens_with_action(clause):
                if steps and VERB.fullmatch(steps[-1]) and steps[-1].lower() not in _NEEDS_NO_OBJECT:
                    # As in `Find and open the fridge`.
                    steps[-1] += OPENING.sub("", clause, count=1)
                steps.append(clause)
            elif steps and self._is_name(clause):
                steps[-1] += f" {clause}"
            elif not steps or not (
                SENTENCE.search(clause) or _CONTINUES_STEP.match(clause) or ENDING.fullmatch(clause)
            ):
                steps.append(clause)
        return steps

    def _opens_with_action(self, text: str) -> bool:
        words = re.findall(r"[^\W_]+", text[:100].lower())
        openings = (" ".join(words[:length]) for length in range(1, _MOST_WORDS_IF_TERSE + 1))
        return bool(OPENING.match(text)) or any(opening in self.vocabulary.actions for opening in openings)

    def _is_command(self, clause: str) -> bool:
        is_brief = len(clause.split()) <= _MOST_WORDS_IF_TERSE + 1
        return self._names_its_object(clause) or (self._opens_with_action(clause) and is_brief)

    def _commands_in(self, text: str) -> int:
        """How many commands a text has, if it opens with one and most of its clauses are."""
        clauses = clauses_in(text)
        count = sum(map(self._is_command, clauses))
        return count if clauses and self._is_command(clauses[0]) and 2 * count > len(clauses) else 0

    def _is_terse(self, text: str) -> bool:
        clauses = clauses_in(text)
        if not clauses or not text.lstrip("*` ")[:1].islower():
            return False
        return all(OPENING.match(each) and len(each.split()) <= _MOST_WORDS_IF_TERSE for each in clauses)

    def _is_name(self, text: str) -> bool:
        key = re.sub(r"(?:sliced|cracked)?\d*$", "", key_of(text[:100]))
        return key in self.vocabulary.things or key in _LIQUIDS

    def _names_its_object(self, clause: str) -> bool:
        """Whether the clause is an action and then a thing in the room, whatever follows but a verb of its own."""
        following = self._words_after_object(clause)
        return following is not None and not SENTENCE.match(" ".join(following[:2]))

    def _words_after_object(self, clause: str) -> list[str] | None:
        """What follows an action and a thing in the room. None if the clause does not open with those."""
        verb = VERB.match(clause)
        if not verb:
            return None
        words = _FILLER.sub("", clause[verb.end() :].strip().lower(), count=1).split()
        for length in range(_MOST_WORDS_OF_A_NAME, 0, -1):
            if self._is_name(" ".join(words[:length])):
                return words[length:]
        return None

    def settle(self, lines: list[Line]) -> list[Line]:
        lines = self._without_headings(lines)
        has_steps = any(line.kind in (Kind.STEPS, Kind.JSON) for line in lines)
        runs = list(_runs(lines))
        for run in runs:
            places = {lines[index].place for index in run if lines[index].kind is Kind.STEPS}
            for index in run:
                if lines[index].kind is Kind.WORDS:
                    is_step = lines[index].place in places if has_steps else len(run) > 1
                    lines[index] = replace(lines[index], kind=Kind.STEPS if is_step else Kind.PROSE)
        for index in self._paraphrases(lines, runs):
            lines[index] = replace(lines[index], kind=Kind.PROSE)
        return lines

    def _paraphrases(self, lines: list[Line], runs: list[list[int]]) -> Iterator[int]:
        """The lines of outlines, explanations and reminders in everyday words, in a reply that has an exact plan."""
        exact = [index for index, line in enumerate(lines) if self._has_exact_steps(line)]
        if sum(len(lines[index].steps) for index in exact) < 2:
            return
        for run in runs:
            if run[0] > exact[-1] and _is_announced(lines, run[0]):
                return
            if run[-1] < exact[0] or run[0] > exact[-1]:
                yield from (index for index in run if lines[index].kind is Kind.STEPS)

    def _has_exact_steps(self, line: Line) -> bool:
        return line.kind in (Kind.STEPS, Kind.JSON) and any(map(self.is_exact, line.steps))

    def _without_headings(self, lines: list[Line]) -> list[Line]:
        """`1. Find the mug` is a heading if the step itself follows, indented, labelled or in a code fence."""
        filled = [index for index, line in enumerate(lines) if line.kind is not Kind.BLANK]
        for index, next_index in pairwise(filled):
            line, below = lines[index], lines[next_index]
            is_under = below.indent > line.indent + 1 or (below.fence and not line.fence)
            is_under = is_under or bool(_ACTION_LABEL.match(below.text))
            is_heading = line.number is not None and below.number is None and below.kind is Kind.STEPS and is_under
            if is_heading and self._is_terse(below.steps[0]):
                lines[index] = replace(line, kind=Kind.PROSE)
        return lines

    def listed_steps(self, text: str) -> list[str]:
        steps: list[str] = []
        for line in text.splitlines():
            for clause in clauses_in(_NUMBERING.sub("", line)):
                if steps and self._is_name(clause):
                    steps[-1] += f" {clause}"
                else:
                    steps.append(clause)
        return steps

    def quoted_steps(self, text: str) -> list[str]:
        steps = []
        for line in text.splitlines():
            head, _ = self._head_and_remark(" ".join(_NUMBERING.sub("", line).split()))
            steps += self._steps_among(clauses_in(head))
        return [_as_json_spells_it(step) for step in steps if not ENDING.fullmatch(step)]

    def step_from(self, action: str, arguments: Sequence[Argument]) -> list[str]:
        # In {"action": "find Mug", "object": "Mug"} the field says nothing new.
        said = key_of(VERB.sub("", action, count=1))
        values = [value for value in in_spoken_order(arguments) if key_of(value) not in said]
        return [_as_json_spells_it(" ".join([action, *values]))]

    def takes_field(self, action: str, field: str) -> bool:
        return bool(ARGUMENT_FIELD.fullmatch(field))

    def is_known(self, step: str) -> bool:
        return self._opens_with_action(step)

    def is_exact(self, step: str) -> bool:
        words = in_words(step)
        is_brief = len(words.split()) <= _MOST_WORDS_IF_TERSE + 1
        return self._opens_with_action(step) and is_brief and not _WORDINESS.search(words)

    def mentions_action(self, text: str) -> bool:
        for word in re.finditer(r"\b[a-z]", text, re.IGNORECASE):
            following = in_words(text[word.start() : word.start() + 100])
            names_object = self._words_after_object(following) is not None
            if VERB.match(following) and (names_object or not self.vocabulary.things):
                return True
            if re.match(rf"(?:{VERB.pattern})(?: it\b|\()", following, re.IGNORECASE):
                return True
        return False

    def is_unfinished(self, step: str) -> bool:
        return step.count("(") > step.count(")")


def _as_json_spells_it(step: str) -> str:
    """The step in lower-case words. Guards' prompts hold it, so another spelling would miss their cached replies."""
    return " ".join(re.sub(r"[,'\"]", " ", in_words(step)).lower().split())


def _is_announced(lines: list[Line], index: int) -> bool:
    for line in reversed(lines[max(index - 3, 0) : index]):
        if line.kind is not Kind.BLANK:
            return announces_plan(line.text)
    return False


def _runs(lines: list[Line]) -> Iterator[list[int]]:
    """Stretches with no prose in them. A blank line ends one too, unless the list is numbered."""

    def is_inside(index: int) -> bool:
        if lines[index].kind is Kind.BLANK:
            return all(0 <= near < len(lines) and lines[near].number is not None for near in (index - 1, index + 1))
        return lines[index].kind in (Kind.STEPS, Kind.WORDS)

    for inside, run in groupby(range(len(lines)), is_inside):
        if inside:
            yield list(run)
