"""Where things are in this checkout, and how the tools write there."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = ROOT / "notebooks"
WORKING_COPIES = NOTEBOOKS / "my-work"
EXERCISES = NOTEBOOKS / "exercises"
START_PAGE = WORKING_COPIES / "00-start.md"
BUILDS = ROOT / ".lab" / "builds"
CURRENT_BUILD = BUILDS / "current"


def lessons() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]-*.ipynb"))


def lesson(name: str) -> Path:
    """The lesson called 3, 03, 03-name or some/folder/03-name.ipynb."""
    wanted = Path(name).name.removesuffix(".ipynb").zfill(2)
    found = [path for path in lessons() if wanted in (path.name[:2], path.stem)]
    if len(found) != 1:
        choices = "".join(f"\n  {path.stem}" for path in found or lessons())
        how_many = "more than one" if found else "no"
        sys.exit(f"lab: there is {how_many} lesson '{name}'. Name one of:{choices}")
    return found[0]


def write_whole(path: Path, text: str) -> None:
    """Writes a file so that neither a reader nor an interruption ever finds half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def plain_errors() -> Iterator[None]:
    """Ends a command with one sentence, and no traceback, if a file cannot be read or written."""
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(141)  # The reader, such as head, has seen enough.
    except OSError as error:
        advice = ""
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            advice = " Free some disk space, and try again."
        elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            advice = " Change its permissions, or copy the course to a folder where you can write."
        sys.exit(
            f"lab: cannot use {error.filename or 'a file'}: {error.strerror or error}.{advice}"
        )
