"""What the lessons' notebooks contain: titles, exercises and stored feedback."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# The numbers of the lessons for people who use only WatermarkStrategy, in their order.
SHORT_PATH = (1, 7, 6, 8, 9)
# A heading with these words starts a section that those people can leave out.
NOT_ON_SHORT_PATH = "skip on the short path"
# The folder, beside a handout's lessons, with the copies that ./lab reset uses in place of git's.
HANDED_OUT_LESSONS = ".handed-out"

NAMED = re.compile(r'Exercise\s*\.named\(\s*"([^"]*)"')
HEADING = re.compile(r"^(#+) +(.+)$", re.MULTILINE)
# A stored output is only text, so its first line is all that tells what a check has found.
HEADLINE = re.compile(r"^(Not attempted|Wrong|Right|Hints|Solution): (.+)$", re.MULTILINE)
NOT_ATTEMPTED, WRONG, RIGHT = "Not attempted", "Wrong", "Right"


def read_if_notebook(path: Path) -> Any:
    """The notebook, or None if the file cannot be read or is not a notebook."""
    try:
        notebook = json.loads(path.read_text(encoding="utf-8"))
        has_cells = all({"cell_type", "source"} <= cell.keys() for cell in notebook["cells"])
        return notebook if has_cells and isinstance(notebook["metadata"], dict) else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def read_original(path: Path) -> Any:
    if (notebook := read_if_notebook(path)) is None:
        sys.exit(f"lab: {path} is not a notebook. Fix it, or get it back with git restore.")
    return notebook


def as_text(notebook: Any) -> str:
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def headings(cell: Any) -> list[tuple[int, str]]:
    """The level and the text of each heading in a cell."""
    found = HEADING.findall("".join(cell["source"])) if cell["cell_type"] == "markdown" else []
    return [(len(marks), text.strip()) for marks, text in found]


def title(notebook: Any, default: str) -> str:
    return next((text for cell in notebook["cells"] for _, text in headings(cell)), default)


def exercises_in_cell(cell: Any) -> list[str]:
    return NAMED.findall("".join(cell["source"])) if cell["cell_type"] == "code" else []


def exercises_in(notebook: Any) -> list[str]:
    names = (name for cell in notebook["cells"] for name in exercises_in_cell(cell))
    return list(dict.fromkeys(names))


def stored_headlines(notebook: Any) -> Iterator[tuple[str, str]]:
    """Pairs such as ("Right", "03-smallest-bound"), from the notebook's outputs."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            text = output.get("text") or output.get("data", {}).get("text/plain", "")
            yield from HEADLINE.findall("".join(text))


def answers_shown(file_name: str, notebook: Any, starts: tuple[str, ...] = ("",)) -> Iterator[str]:
    """A complaint for each output that shows an answer, a hint or a solution."""
    exercises = exercises_in(notebook)
    for kind, name in stored_headlines(notebook):
        if kind != NOT_ATTEMPTED and name in exercises and name.startswith(starts):
            yield (
                f"{file_name} stores '{kind}: {name}'. A lesson must hold the file's Starter, "
                "and show no hint or solution."
            )
