#!/usr/bin/env python3
"""Shows that the tests guard the error bounds: sets each to zero in turn, and expects a test to fail.

It works on a copy under target/, in which every use of a bound asks an environment variable whether to be zero. So one
build serves them all. Give parts of names or paths to try only those bounds. Exits with 1 if one is not guarded.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "target" / "zero-bounds"
# In the project's own target folder, Cargo would later take the copy's build for the project's.
BUILD = ROOT / "target" / "zero-bounds-build"
LIBRARY, ROBOT = "touchproof", "touchproof-robot"
SHARED, RELATION = "exact/bounds.rs", "mid_phase/relation"


class Bound(NamedTuple):
    """Where several constants add up to one margin, so that each hides the lack of another, they go together."""

    home: str
    names: str
    crate: str = LIBRARY

    def __str__(self) -> str:
        return f"{self.home}:{self.names.replace(' ', '+')}"


BOUNDS = [
    Bound(SHARED, "PAIR_ERROR"),
    Bound(SHARED, "SMALLEST_SIZE"),
    Bound(SHARED, "SUBNORMAL_ERROR"),
    Bound(SHARED, "UNDERFLOW"),
    Bound(SHARED, "ORIENT2D_ERROR"),
    Bound(SHARED, "ORIENT3D_ERROR"),
    Bound("narrow_phase/closed_form/balls.rs", "BALL_ERROR"),
    Bound("narrow_phase/sat/box_overlap.rs", "TURNED_BY"),
    Bound("narrow_phase/filter/relative.rs", "SINGLE_ERROR"),
    Bound("narrow_phase/gjk/fixed_point.rs", "DOUBT"),
    Bound("narrow_phase/epa/grid.rs", "HEIGHT_DOUBT"),
    Bound("hull/normal_cones.rs", "SLACK"),
    Bound("shape/convex/core.rs", "RIVALS_WITHIN"),
    Bound("hull/inner_ellipsoid.rs", "CLEAR_BY"),
    Bound("bvh/static_tree/build.rs", "PADDING"),
    Bound("bvh/ray_tree/mod.rs", "MARGIN"),
    Bound("bvh/ray_tree/mod.rs", "CLEARANCE"),
    Bound("narrow_phase/ray/filter.rs", "PROBE"),
    Bound("narrow_phase/ray/filter.rs", "CLEAR"),
    Bound("narrow_phase/ray/filter.rs", "TIME_ERROR"),
    Bound("shape/composite/winding_grid.rs", "CLEAR_BY"),
    Bound("narrow_phase/linear_cast.rs", "SLOPE_ERROR"),
    Bound(f"{RELATION}/mod.rs", "DOUBT"),
    Bound(f"{RELATION}/overlap.rs", "TANGENCY"),
    Bound(f"{RELATION}/cover.rs", "TANGENCY"),
    Bound(f"{RELATION}/section.rs", "LEAST_SLOPE"),
    Bound("shape/stand_in.rs", "MARGIN"),
    Bound("wide/frames.rs", "FRAME_ERROR ANGLE_ERROR TEST_ERROR CHOICE_ERROR", ROBOT),
]
SWITCH = """
#[inline(never)]
fn switched<T: Default>(name: &str, bound: T) -> T {
    static ZERO: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| std::env::var("ZERO").unwrap_or_default());
    if *ZERO == name { T::default() } else { bound }
}
"""
# Imports, definitions and comments stay as they are.
KEPT = r"^ *(?:pub(?:\([\w: ]+\))? )?(?:use|const (?!fn)).*?;$|//.*?$"
TIMEOUT_SECONDS = 600


def source(crate: str) -> Path:
    return COPY / "crates" / crate / "src"


def switch_use(bound: Bound, match: re.Match[str]) -> str:
    return f'crate::switched("{bound}", {match[1]})' if match[1] else match[0]


def add_switch(bound: Bound, name: str) -> None:
    """Routes every use of a constant through the switch."""
    home, defines = source(bound.crate) / bound.home, re.compile(rf"(pub\S* )?const {name}:")
    definition = defines.search(home.read_text())
    if not definition:
        sys.exit(f"{bound.home} no longer defines {name}")
    if definition[1]:
        paths = list(source(bound.crate).rglob("*.rs"))
    else:
        paths = list(home.parent.rglob("*.rs")) if home.name == "mod.rs" else [home]
    use = re.compile(rf'{KEPT}|"[^"\n]*"|\b((?:\w+::)*{name})\b', re.MULTILINE | re.DOTALL)
    for path in paths:
        text = path.read_text()
        if "tests" not in path.relative_to(COPY).parts and (path == home or not defines.search(text)):
            path.write_text(use.sub(partial(switch_use, bound), text))


def build(crates: set[str]) -> dict[str, list[str]]:
    """The test programs of each crate, with the switch in them."""
    shutil.rmtree(COPY, ignore_errors=True)
    for folder in ("crates", "examples"):
        shutil.copytree(ROOT / folder, COPY / folder, ignore=shutil.ignore_patterns("node_modules"))
    for file in ("Cargo.toml", "Cargo.lock", "README.md"):
        if (ROOT / file).exists():
            shutil.copy(ROOT / file, COPY)
    for bound in BOUNDS:
        for name in bound.names.split():
            add_switch(bound, name)
    for crate in (LIBRARY, ROBOT):
        with (source(crate) / "lib.rs").open("a") as library:
            library.write(SWITCH)
    command = ["cargo", "test", "--tests", "--no-run", "--message-format=json-render-diagnostics"]
    command += [f"--target-dir={BUILD}", *(f"--package={crate}" for crate in crates)]
    built = subprocess.run(command, cwd=COPY, check=True, stdout=subprocess.PIPE)
    artifacts = [message for message in map(json.loads, built.stdout.splitlines()) if message.get("executable")]
    programs: dict[str, list[str]] = {crate: [] for crate in crates}
    for message in sorted(artifacts, key=lambda message: message["target"]["kind"]):
        programs[Path(message["manifest_path"]).parent.name].append(message["executable"])
    return programs


def first_failure(crate: str, programs: list[str], zeroed: str) -> str | None:
    """The name of a test that fails with this bound at zero."""
    for program in programs:
        # A hash that changes shows no wrong answer.
        command = ["timeout", str(TIMEOUT_SECONDS), program, "--skip", "golden_"]
        options = {**os.environ, "ZERO": zeroed, "RUST_BACKTRACE": "0"}
        with subprocess.Popen(command, cwd=source(crate).parent, env=options, stdout=subprocess.PIPE, text=True) as run:
            for line in run.stdout or []:
                if failed := re.match(r"test (\S+) \.\.\. FAILED", line):
                    run.terminate()
                    return failed[1]
        if run.returncode != 0:
            return f"{Path(program).name}, which hangs or crashes"
    return None


def main() -> int:
    words = sys.argv[1:]
    if unknown := [word for word in words if not any(word in str(bound) for bound in BOUNDS)]:
        sys.exit(f"not among the bounds: {', '.join(unknown)}")
    chosen = [bound for bound in BOUNDS if not words or any(word in str(bound) for word in words)]
    programs = build({bound.crate for bound in chosen})
    for crate, own in programs.items():
        if failure := first_failure(crate, own, ""):
            sys.exit(f"{failure} fails with every bound in place")
    failures = []
    for bound in chosen:
        failures.append(first_failure(bound.crate, programs[bound.crate], str(bound)))
        print(f"{bound!s:<52} {failures[-1] or 'NOT GUARDED'}", flush=True)
    return 0 if all(failures) else 1


if __name__ == "__main__":
    sys.exit(main())
