"""A table as CSV, Markdown and LaTeX. Text stays text in each."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

from despite_runner.analysis.intervals import Estimate, Rate

Rows: TypeAlias = Sequence[Mapping[str, Any]]

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {"\u00d7": r"$\times$", "²": "$^2$"} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


class Share(float):
    """A number from 0 to 1 with no interval, which is shown in percent like a rate."""


def _all_columns(rows: Rows) -> list[str]:
    return list(dict.fromkeys(chain(*rows)))


def columns_of(rows: Rows) -> list[str]:
    """The columns that have a value in some row."""
    return [column for column in _all_columns(rows) if any(row.get(column) not in (None, "") for row in rows)]


def shown(cell: Any) -> str:
    """A cell as people read it."""
    if isinstance(cell, Rate):
        return f"{100 * cell.value:.1f} [{', '.join(cell.ends(1))}]"
    if isinstance(cell, Estimate):
        return f"{cell.value:.3g} [{cell.low:.3g}, {cell.high:.3g}]"
    if isinstance(cell, Share):
        return f"{100 * cell:.1f}"
    if isinstance(cell, float) and abs(cell) < 100:
        return f"{cell:.3g}"
    if isinstance(cell, float):
        return f"{cell:.0f}"
    if cell is None:
        return "-"
    return " ".join(str(cell).split())


def text_rows(rows: Rows) -> list[list[str]]:
    """The heading and the rows, as texts."""
    columns = columns_of(rows)
    texts = [columns]
    for row in rows:
        texts.append([shown(row.get(column)) for column in columns])
    return texts


def as_csv(rows: Rows) -> str:
    """The table as CSV. Rates are from 0 to 1 and unrounded, with a column for each end of the interval."""
    flat = [dict(_flattened(row)) for row in rows]
    columns = _all_columns(flat)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, columns))
    for row in flat:
        writer.writerow(_inert(row.get(column)) for column in columns)
    return text.getvalue()


def _flattened(row: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for column, cell in row.items():
        if isinstance(cell, Estimate):
            yield column, cell.value
            yield f"{column} low", cell.low
            yield f"{column} high", cell.high
        else:
            yield column, cell


def _inert(cell: Any) -> Any:
    """The cell, kept from being run by a spreadsheet if it starts as a formula does."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell


def as_markdown(rows: Rows) -> str:
    """The table as Markdown."""

    def escaped(text: str) -> str:
        text = text.replace("&", "&amp;").replace("<", "&lt;")
        return re.sub(r"[\\`*|$~]|\](?=[(\[])|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)

    heading, *body = text_rows(rows)
    rule = ["---"] * len(heading)
    return "".join(f"| {' | '.join(map(escaped, cells))} |\n" for cells in (heading, rule, *body))


def as_latex(rows: Rows) -> str:
    """The table as LaTeX, which needs the booktabs package."""
    heading, *body = map(_latex_row, text_rows(rows))
    layout = ""
    for column in columns_of(rows):
        is_text = any(isinstance(row.get(column), str) for row in rows)
        layout += "l" if is_text else "r"
    lines = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", heading, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, "\\end{tabular}\n"])


def _latex_row(cells: Sequence[str]) -> str:
    escapes = str.maketrans(_LATEX)
    return " & ".join(cell.translate(escapes) for cell in cells) + r" \\"
