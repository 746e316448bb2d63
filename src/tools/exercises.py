"""A teacher's commands. The library's ExerciseTool does the part that needs Flink.

exercises.py exercises NAME...    tests exercise files, and prints the feedback on each answer
exercises.py test [NAME...]       tests them, and that the lessons agree with them
exercises.py handout FOLDER       copies the course without its solutions
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from checkout import CURRENT_BUILD, NOTEBOOKS, ROOT
from kernel import JAVA_OPTIONS, hold

EXERCISES = NOTEBOOKS / "exercises"
NAMED = re.compile(r'Exercise\s*\.named\(\s*"([^"]*)"')
HEADLINE = re.compile(r"^(Not attempted|Wrong|Right|Hints|Solution): (.+)$", re.MULTILINE)

# Named one by one, since git's history, the tests and a teacher's own files may hold solutions.
HANDED_OUT = [
    *("binder", "data", "docs", "src/main", "src/tools", ".mvn"),
    *(".gitignore", "lab", "LICENSE", "pom.xml", "README.md"),
    *("notebooks/*.ipynb", "notebooks/exercises/*.md"),
]


def chosen(names: list[str]) -> list[Path]:
    """The files given by path, or by the start of their name. With no names, all."""
    files = [] if names else sorted(EXERCISES.glob("*.md"))
    for name in names:
        found = [Path(name)] if Path(name).is_file() else sorted(EXERCISES.glob(f"{name}*.md"))
        if not found:
            sys.exit(f"lab: no file in notebooks/exercises starts with '{name}'.")
        files += found
    return files


def passes_on_flink(command: str, files: list[Path]) -> bool:
    build = CURRENT_BUILD.resolve()
    hold(build)
    class_path = os.pathsep.join([str(build / "watermark-lab.jar"), str(build / "lib" / "*")])
    java = [
        str(Path(os.environ["JAVA_HOME"], "bin/java")),
        "-Xmx512m",
        *JAVA_OPTIONS,
        "-cp",
        class_path,
    ]
    tool = ["org.watermarklab.internal.exercise.ExerciseTool", command, *(str(file.resolve()) for file in files)]
    return subprocess.run([*java, *tool], cwd=ROOT, check=False).returncode == 0


def disagreements(notebooks: Path, starts: tuple[str, ...] = ("",)) -> Iterator[str]:
    """Goes by stored outputs, which the notebooks stage proves to be those of a fresh run.

    A check says "Not attempted" only if the answer is null or behaves as the file's starter.
    """
    files = {file.stem for file in notebooks.glob("exercises/*.md")}
    untouched = set()
    for notebook in sorted(notebooks.glob("*.ipynb")):
        for cell in json.loads(notebook.read_text(encoding="utf-8"))["cells"]:
            for name in NAMED.findall("".join(cell["source"])):
                if name not in files and name.startswith(starts):
                    yield f"{notebook.name} names {name}, but there is no exercises/{name}.md"
            for output in cell.get("outputs", []):
                text = output.get("text") or output.get("data", {}).get("text/plain", "")
                for verdict, name in HEADLINE.findall("".join(text)):
                    if verdict == "Not attempted":
                        untouched.add(name)
                    elif name in files and name.startswith(starts):
                        yield (
                            f"{notebook.name} stores '{verdict}: {name}'. A lesson must hold the "
                            "file's Starter, and show no hint or solution."
                        )
    for name in sorted(files - untouched):
        if name.startswith(starts):
            yield f"No lesson stores 'Not attempted: {name}'. Check it in a cell and refresh."


def test(names: list[str]) -> bool:
    passed = passes_on_flink("test", chosen(names))
    starts = tuple(Path(name).name.removesuffix(".md") for name in names) or ("",)
    problems = list(disagreements(NOTEBOOKS, starts))
    for problem in problems:
        print(f"FAILED  {problem}")
    return passed and not problems


def hand_out(folder: Path) -> None:
    if folder.exists():
        sys.exit(f"lab: {folder} exists already. Name a new folder.")
    if folder.resolve().is_relative_to(ROOT):
        sys.exit("lab: name a folder outside the course, such as ../class-copy")
    if shown := [problem for problem in disagreements(NOTEBOOKS) if ".ipynb stores" in problem]:
        sys.exit("\n".join(["lab: nothing was handed out.", *shown]))
    # Made elsewhere, so that the folder never holds a solution, even after an interruption.
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "course")
        for source in (path for pattern in HANDED_OUT for path in ROOT.glob(pattern)):
            target = copy / source.relative_to(ROOT)
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(source, target)
        if not passes_on_flink("strip", sorted(copy.glob("notebooks/exercises/*.md"))):
            sys.exit("lab: nothing was handed out. Mend the exercises that failed.")
        shutil.copytree(copy, folder)
    print(f"{folder} holds the course without its solutions.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["exercises", *names] if names:
            sys.exit(not passes_on_flink("show", chosen(names)))
        case ["test", *names]:
            sys.exit(not test(names))
        case ["handout", folder]:
            hand_out(Path(folder))
        case _:
            sys.exit("lab: say which, as in: ./lab exercises 03, or ./lab handout ../class-copy")
