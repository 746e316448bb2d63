"""The learner's start page: the lessons, the progress in each, and what to do next."""

import re
from pathlib import Path
from urllib.parse import quote

import progress
from checkout import START_PAGE, write_whole
from progress import State

# The page is written again and again, so a file without this line is the learner's and is kept.
FIRST_LINE = "<!-- ./lab writes this page. Changes to it are not kept. -->"
MARKS = {State.DONE: "✓ **done**", State.TRIED: "◐ **tried**", State.OPEN: "○ open"}


def address(file: Path, cell_id: str | None, folder: Path) -> str:
    fragment = f"#cell-id={quote(cell_id)}" if cell_id else ""
    return quote(str(file.relative_to(folder))) + fragment


def link(text: str, copy: Path, cell_id: str | None = None) -> str:
    escaped = re.sub(r"[\[\]<>|\\]", r"\\\g<0>", text)
    return f"[{escaped}]({address(copy, cell_id, START_PAGE.parent)})"


def markdown() -> str:
    lessons, position = progress.read_lessons(), progress.last_position()
    titles = {lesson.copy: lesson.title for lesson in lessons}
    short_path = progress.short_path(lessons)
    parts = [FIRST_LINE, "# Watermark Lab"]
    if position:
        last = link(titles[position.copy], position.copy, position.cell_id)
        parts.append(f"**Where you stopped:** {last}")
    elif lessons:
        parts.append(f"**Start here:** {link(lessons[0].title, lessons[0].copy)}")
    steps = progress.next_steps(lessons, position)
    for label, exercise in steps.items() if position else []:
        to_exercise = link(exercise.title, exercise.copy, exercise.cell_id)
        parts.append(f"**{label}:** {to_exercise}, in *{titles[exercise.copy]}*")
    numbers = ", ".join(link(str(lesson.number), lesson.copy) for lesson in short_path)
    parts += [
        f"Do the lessons in order. Or, if you use only `WatermarkStrategy`, take the **short "
        f"path**: lessons {numbers}.",
        "Your work is saved as you go. To start a lesson again, run a command such as "
        "`./lab reset 03` in a terminal. It keeps your old copy. More help: "
        "[your work](../../docs/your-work.md), [the glossary](../../docs/glossary.md), "
        "[troubleshooting](../../docs/troubleshooting.md).",
        f"## Your progress: {progress.count_done(lessons)}",
        "To update this list, choose **File > Reload Markdown File from Disk**.",
    ]
    for lesson in lessons:
        is_short = lesson in short_path
        parts.append(f"### {link(lesson.title, lesson.copy)}")
        parts.append(progress.count_done([lesson]) + (" · on the short path" if is_short else ""))
        parts.append(
            "\n".join(
                f"- {MARKS[each.state]}: {link(each.title, each.copy, each.cell_id)}"
                + (" (skip on the short path)" if is_short and not each.on_short_path else "")
                for each in lesson.exercises
            )
        )
    return "\n\n".join(parts) + "\n"


def write() -> None:
    old = START_PAGE.read_text("utf-8", errors="replace") if START_PAGE.exists() else FIRST_LINE
    if old.startswith(FIRST_LINE) and old != (new := markdown()):
        write_whole(START_PAGE, new)
