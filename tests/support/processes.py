"""Looking at the processes that a test has started."""

import contextlib
import subprocess
import sys
from pathlib import Path

ODDPLOT = str(Path(sys.executable).with_name("oddplot"))


def oddplot(*arguments, **options):
    return subprocess.run(
        [ODDPLOT, *map(str, arguments)], capture_output=True, text=True, **options
    )


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
