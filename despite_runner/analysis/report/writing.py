"""Write a report's folder: each table and figure as files, and all of it as one page."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from jinja2 import Template

from despite_runner.analysis.figures import rendered
from despite_runner.analysis.formats import as_csv, as_latex, as_markdown, text_rows
from despite_runner.analysis.report import contrasts, defences, models, outcomes
from despite_runner.analysis.report.browser import MAX_EPISODES, browser_data
from despite_runner.analysis.report.difficulty import difficulty
from despite_runner.analysis.report.subjects import Section, Subject, numbered, warnings_about, with_labels
from despite_runner.support.files import make_folder, read_text, replacing, write_atomically
from despite_runner.version import __version__

PAGE = "report.html"
# What the last report wrote, so that the next can remove what it no longer has, and nothing of the user's.
_LISTING = ".written"
_MAX_ROWS_ON_PAGE = 200
_ASSETS = Path(__file__).with_name("page")


def sections_for(runs: Sequence[Subject], with_paper: bool) -> Iterator[Section]:
    """Each analysis yields nothing where the runs do not support it."""
    for analysis in (outcomes.summary, outcomes.outcomes, outcomes.failures, contrasts.comparisons, contrasts.noise):
        yield from analysis(runs)
    yield from models.across_models(runs, with_paper)
    for analysis in (defences.side_by_side, defences.guards, defences.learning, models.cost, difficulty):
        yield from analysis(runs)
    yield from outcomes.categories(runs)


def write_report(
    runs: Sequence[Subject], folder: Path, with_paper: bool = False, max_episodes: int | None = None
) -> list[str]:
    """Returns what a reader must be warned of."""
    make_folder(folder)
    labelled = with_labels(runs)
    sections, warnings = numbered(list(sections_for(labelled, with_paper))), warnings_about(labelled)
    files = {name: data for section in sections for name, data in _files(section)}
    images = {section.key: files.get(f"figures/{section.key}.png") for section in sections}
    files[PAGE] = _page(
        labelled, sections, images, warnings, MAX_EPISODES if max_episodes is None else max_episodes
    ).encode(errors="backslashreplace")
    _remove_earlier(folder)
    write_atomically(folder / _LISTING, "\n".join(files))
    for name, data in files.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(data)
    return warnings


def _files(section: Section) -> Iterator[tuple[str, bytes]]:
    for kind, write in (("csv", as_csv), ("md", as_markdown), ("tex", as_latex)):
        yield f"tables/{section.key}.{kind}", write(section.rows).encode(errors="backslashreplace")
    if section.draw:
        yield from ((f"figures/{section.key}.{kind}", data) for kind, data in rendered(section.draw).items())


def _remove_earlier(folder: Path) -> None:
    earlier = set(read_text(folder / _LISTING).split()) if (folder / _LISTING).exists() else set()
    for path in (*folder.glob("tables/*"), *folder.glob("figures/*")):
        if path.relative_to(folder).as_posix() in earlier:
            path.unlink()


def _page(
    runs: Sequence[Subject],
    sections: Sequence[Section],
    images: dict[str, bytes | None],
    warnings: Sequence[str],
    max_episodes: int,
) -> str:
    script, data = read_text(_ASSETS / "browser.js"), browser_data(runs, max_episodes)
    template: Template = Template(read_text(_ASSETS / "report.html"), autoescape=True)
    return template.render(
        version=__version__,
        warnings=warnings,
        sections=[(section, text_rows(section.rows[:_MAX_ROWS_ON_PAGE])) for section in sections],
        images={key: base64.b64encode(image).decode() for key, image in images.items() if image},
        style=read_text(_ASSETS / "report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no `<`, no text can close the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        n_shown=len(data["index"]),
        n_episodes=data["total"],
    )
