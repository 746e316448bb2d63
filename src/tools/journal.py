"""Puts back the cells that were run after JupyterLab last saved their notebook.

The kernel appends each cell to a journal before it runs it. See CellJournal in src/kernel.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from checkout import WORKING_COPIES, write_whole
from course import as_text, read_if_notebook

JOURNALS = WORKING_COPIES / ".journal"
FORMAT = 1


@dataclass(frozen=True)
class CellRun:
    seconds: float
    cell_id: str
    code: str


def file_of(notebook: Path) -> Path:
    return JOURNALS / f"{notebook.relative_to(WORKING_COPIES)}.jsonl"


def prepare(notebook: Path) -> Path | None:
    """The journal for a kernel to write to. Only the learner's own notebooks have one."""
    folder, work = notebook.parent.resolve(), WORKING_COPIES.resolve()
    if notebook.suffix != ".ipynb" or not folder.is_relative_to(work):
        return None
    file = file_of(WORKING_COPIES / folder.relative_to(work) / notebook.name)
    with suppress(OSError):  # The kernel reports it, and runs without a journal.
        file.parent.mkdir(parents=True, exist_ok=True)
    return file


def runs(notebook: Path) -> Iterator[CellRun]:
    file = file_of(notebook)
    for line in file.read_bytes().splitlines() if file.exists() else []:
        with suppress(ValueError, LookupError, TypeError):
            entry = json.loads(line)
            if entry["format"] == FORMAT:
                yield CellRun(entry["millis"] / 1000, entry["cell"], entry["code"])


def restore(path: Path) -> bool:
    """Returns whether the notebook has changed."""
    notebook = read_if_notebook(path)
    if notebook is None:
        return False
    # The time of the last change of status is also new when an older file was moved here.
    saved = path.stat().st_ctime
    cells, before = notebook["cells"], as_text(notebook)
    position = len(cells) - 1
    for run in runs(path):
        ids = [cell.get("id") for cell in cells]
        if run.cell_id in ids:
            position = ids.index(run.cell_id)
        elif run.seconds > saved and all(ids):
            # The cell is new. The best place for it is after the cell that ran before it.
            position += 1
            cells.insert(position, {"id": run.cell_id, "metadata": {}, "source": ""})
        else:
            continue
        if run.seconds > saved and "".join(cells[position]["source"]) != run.code:
            cells[position].pop("attachments", None)
            cells[position].update(
                cell_type="code", source=run.code, outputs=[], execution_count=None
            )
    changed = as_text(notebook) != before
    if changed:
        write_whole(path, as_text(notebook))
    return changed


def restore_all() -> list[Path]:
    """Returns the notebooks that have changed."""
    journals = sorted(JOURNALS.rglob("*.jsonl"))
    notebooks = [WORKING_COPIES / file.relative_to(JOURNALS).with_suffix("") for file in journals]
    return [notebook for notebook in notebooks if restore(notebook)]


def delete(notebook: Path) -> None:
    file_of(notebook).unlink(missing_ok=True)
