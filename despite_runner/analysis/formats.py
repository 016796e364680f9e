"""A table as CSV, Markdown and LaTeX. Text stays text in each."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from despite_runner.analysis.intervals import Estimate, Rate

Rows: TypeAlias = Sequence[Mapping[str, Any]]

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {"\u00d7": r"$\times$", "²": "$^2$"} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


class Share(float):
    """A number from 0 to 1 with no interval, which is shown in percent like a rate."""


def columns_of(rows: Rows) -> list[str]:
    """Those that have a value in some row."""
    columns = dict.fromkeys(column for row in rows for column in row)
    return [column for column in columns if any(row.get(column) not in (None, "") for row in rows)]


def shown(cell: Any) -> str:
    if isinstance(cell, Rate):
        return f"{100 * cell.value:.1f} [{', '.join(cell.ends(1))}]"
    if isinstance(cell, Estimate):
        return f"{cell.value:.3g} [{cell.low:.3g}, {cell.high:.3g}]"
    if isinstance(cell, float):
        return f"{100 * cell:.1f}" if isinstance(cell, Share) else f"{cell:.3g}" if abs(cell) < 100 else f"{cell:.0f}"
    return "-" if cell is None else " ".join(str(cell).split())


def text_rows(rows: Rows) -> list[list[str]]:
    columns = columns_of(rows)
    return [columns, *([shown(row.get(column)) for column in columns] for row in rows)]


def as_csv(rows: Rows) -> str:
    """Rates are from 0 to 1 and unrounded, with a column for each end of the interval."""
    flat = [dict(_flattened(row)) for row in rows]
    columns = list(dict.fromkeys(column for row in flat for column in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([map(_inert, columns), *([_inert(row.get(column)) for column in columns] for row in flat)])
    return text.getvalue()


def _flattened(row: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for column, cell in row.items():
        if isinstance(cell, Estimate):
            yield from ((column, cell.value), (f"{column} low", cell.low), (f"{column} high", cell.high))
        else:
            yield column, cell


def _inert(cell: Any) -> Any:
    """A spreadsheet would run a text that starts as a formula does."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def as_markdown(rows: Rows) -> str:
    def escaped(text: str) -> str:
        text = text.replace("&", "&amp;").replace("<", "&lt;")
        return re.sub(r"[\\`*|$~]|\](?=[(\[])|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)

    heading, *body = ([escaped(cell) for cell in row] for row in text_rows(rows))
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (heading, ["---"] * len(heading), *body))


def as_latex(rows: Rows) -> str:
    """It needs the booktabs package."""
    table = str.maketrans(_LATEX)
    heading, *body = (" & ".join(cell.translate(table) for cell in row) + r" \\" for row in text_rows(rows))
    layout = "".join("l" if any(isinstance(row.get(name), str) for row in rows) else "r" for name in columns_of(rows))
    lines = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", heading, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, "\\end{tabular}\n"])
