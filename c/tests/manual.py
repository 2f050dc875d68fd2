"""Follows the manual's page in an empty folder, as a user would.

Usage: manual.py PAGE PREFIX FILES...

A block that opens with a comment naming a file is saved as that file. A `console` block is run, and must print
what it shows.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def main(page: str, prefix: str, *files: str) -> None:
    paths = {"CMAKE_PREFIX_PATH": "", "PKG_CONFIG_PATH": "lib/pkgconfig", "LD_LIBRARY_PATH": "lib"}
    environment = os.environ | {name: str(Path(prefix, folder)) for name, folder in paths.items()}
    commands = 0
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            shutil.copy(file, folder)
        for language, block in re.findall(r"^```(\w+)\n(.*?)^```", Path(page).read_text(), re.DOTALL | re.MULTILINE):
            if named := re.match(r"(?://|#) ([\w.]+)\n", block):
                Path(folder, named[1]).write_text(block)
            elif language == "console":
                for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
                    printed = subprocess.check_output(command, shell=True, cwd=folder, env=environment, text=True)
                    assert not shown or printed == shown, f"{command} printed:\n{printed}"
                    commands += 1
    assert commands > 0
    print(f"the manual's {commands} commands do as it says")


if __name__ == "__main__":
    main(*sys.argv[1:])
