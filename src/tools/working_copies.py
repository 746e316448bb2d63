"""The learner's own copies of the lessons, in notebooks/my-work. None is ever overwritten.

working_copies.py create             copies the lessons that have no copy yet
working_copies.py reset LESSON...    renames a copy and makes a new one
"""

import hashlib
import itertools
import json
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import journal
import progress
import start_page
from checkout import ROOT, START_PAGE, WORKING_COPIES, lesson, lessons, plain_errors, write_whole
from course import HANDED_OUT_LESSONS, as_text, exercises_in, read_if_notebook, read_original

# The key, in a copy's metadata, of the fingerprint of the original that it was made from.
COPIED_FROM = "watermark_lab_original"

# Where the address starts in [text](address), [label]: address, href="address" and src="address",
# unless it is absolute, an anchor, or another lesson, whose copy lies beside this one.
RELATIVE_LINK = re.compile(
    r"""(\]\(|^\[[^\]]+\]: +|\b(?:href|src)=["'])"""
    r"(?![a-z][a-z0-9+.-]*:|[/#]|(?:\./)?\d\d-[^/\s)]*\.ipynb)(?=[\w.])",
    re.MULTILINE,
)
CODE = re.compile(r"(```.*?```|`[^`]*`)", re.DOTALL)


def committed_text(original: Path) -> str | None:
    """The lesson in git's last commit, or as ./lab handout wrote it. Otherwise None."""
    with suppress(OSError, subprocess.CalledProcessError):
        show = ["git", "show", f"HEAD:./{original.name}"]
        return subprocess.check_output(
            show, cwd=original.parent, encoding="utf-8", stderr=subprocess.DEVNULL
        )
    handed_out = original.parent / HANDED_OUT_LESSONS / original.name
    return handed_out.read_text(encoding="utf-8") if handed_out.exists() else None


def published(original: Path) -> Any:
    """The lesson without any edits that were made to the original by mistake."""
    with suppress(ValueError):
        return json.loads(committed_text(original) or "")
    return read_original(original)


def is_edited(original: Path) -> bool:
    on_disk = read_if_notebook(original)
    return on_disk is None or fingerprint(on_disk) != fingerprint(published(original))


def fingerprint(notebook: Any) -> str:
    """Covers text and code only: new stored outputs are no news to a learner."""
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def one_folder_deeper(markdown: str) -> str:
    parts = CODE.split(markdown)
    parts[::2] = [RELATIVE_LINK.sub(r"\1../", prose) for prose in parts[::2]]
    return "".join(parts)


def without_outputs(notebook: Any) -> Any:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
            cell["metadata"].pop("collapsed", None)
            cell["metadata"].get("jupyter", {}).pop("outputs_hidden", None)
    return notebook


def fresh_copy(original: Path) -> str:
    """The lesson without its outputs, so that no answer is in sight before the learner predicts."""
    notebook = without_outputs(published(original))
    notebook["metadata"][COPIED_FROM] = fingerprint(notebook)
    if is_edited(original):
        print(
            f"==> {original.relative_to(ROOT)} has been edited here. Your copy is made without "
            "those edits. If they are meant for learners, commit them with git."
        )
    prose = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    for cell in prose:
        cell["source"] = one_folder_deeper("".join(cell["source"]))
    if prose:
        prose[0]["source"] += f"\n\n[All lessons, and your progress]({START_PAGE.name})"
    return as_text(notebook)


def is_outdated(copy: Path, original: Path) -> bool:
    notebook = read_if_notebook(copy)
    copied_from = notebook and notebook["metadata"].get(COPIED_FROM)
    return bool(copied_from and copied_from != fingerprint(published(original)))


def create() -> None:
    for notebook in journal.restore_all():
        print(f"==> Put your last changes back into {notebook.name}. They had not been saved yet.")
    for original in lessons():
        copy = WORKING_COPIES / original.name
        if not copy.exists():
            journal.delete(copy)
            write_whole(copy, fresh_copy(original))
        elif is_outdated(copy, original):
            print(
                f"==> Lesson {original.stem} has changed since your copy was made. "
                f"./lab reset {original.name[:2]} gets the new one and keeps yours."
            )
    progress.record_stored_outputs()
    start_page.write()


def reset(original: Path) -> None:
    copy = WORKING_COPIES / original.name
    # All that needs disk space comes first, so that a failure leaves the old copy where it is.
    new = copy.with_name(f".{copy.name}.new")
    write_whole(new, fresh_copy(original))
    try:
        journal.restore(copy)
        progress.reopen(exercises_in(read_original(new)))
        if copy.exists():
            names = (copy.with_suffix(f".old-{number}.ipynb") for number in itertools.count(1))
            kept = copy.rename(next(name for name in names if not name.exists()))
            print(f"Your old copy is now {kept.relative_to(ROOT)}")
        new.rename(copy)
    finally:
        new.unlink(missing_ok=True)
    journal.delete(copy)
    print(f"{copy.relative_to(ROOT)} is new, and its exercises are open again.")


IF_IT_IS_OPEN = """
If the lesson is open in JupyterLab, its tab still shows your old copy. Do not choose Overwrite.
  1. If the tab has changes that you want, save them first with File > Save Notebook As.
  2. Close the tab, and open the lesson again.
  3. Choose Kernel > Restart Kernel, so that your old classes and variables are gone."""

if __name__ == "__main__":
    with plain_errors():
        match sys.argv[1:]:
            case ["create"]:
                create()
            case ["reset", *names] if names:
                for chosen in [lesson(name) for name in names]:
                    reset(chosen)
                print(IF_IT_IS_OPEN)
            case _:
                sys.exit("lab: say which lesson to reset, as in: ./lab reset 03")
