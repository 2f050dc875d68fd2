"""Times touchproof beside pinocchio with coal, and python-fcl, on one thread. docs/performance.md has the method.

python python/benchmark/run.py --data DATA [--witness target/release/touchproof]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import motions
import numpy as np
import touchproof as tp
from peers import Boxes, Fcl, Pinocchio, single_pairs
from workcells import workcells

POSES_AGREE_WITHIN = 1e-12
# In metres. The peers end their iterations at a tolerance.
GAPS_AGREE_WITHIN = 1e-4


def shelf() -> Boxes:
    """Half extents and centres of 16 boxes: four boards, three uprights, a back, and eight things on the boards."""
    heights = [0.1, 0.4, 0.7, 1.0]
    boards = [([0.15, 0.5, 0.01], [0.65, 0.0, z]) for z in heights]
    uprights = [([0.15, 0.01, 0.55], [0.65, y, 0.55]) for y in (-0.5, 0.0, 0.5)]
    things = [([0.04, 0.06, 0.08], [0.6, y, z + 0.09]) for z in heights for y in (-0.25, 0.25)]
    return [*boards, *uprights, ([0.01, 0.5, 0.55], [0.8, 0.0, 0.55]), *things]


def race(calls: dict[str, Callable[[Any], Any]], q: Any, rounds: int) -> tuple[dict[str, float], dict[str, Any]]:
    """The least processor time of each call, taking turns, and its answers."""
    seconds, answers = dict.fromkeys(calls, np.inf), {}
    for _ in range(rounds):
        for name, call in calls.items():
            start = time.process_time()
            answers[name] = np.asarray(call(q))
            seconds[name] = min(seconds[name], time.process_time() - start)
    return seconds, answers


def report(title: str, seconds: dict[str, float], count: int) -> None:
    print(title)
    for name, taken in seconds.items():
        print(f"  {name:36} {taken / count * 1e6:8.2f} us {taken / seconds['touchproof']:7.1f}x")


def witness_agrees(program: str, robot: tp.Robot, q: Any) -> bool:
    """Whether the witness upholds our verdict on every pair at a configuration, and those add up to ours on it."""
    scene = robot.scene(q)
    links = [name for name in scene if name not in robot.obstacles]
    names = [*robot.self_pairs, *((link, obstacle) for link in links for obstacle in robot.obstacles)]
    pairs = [{"id": at, "a": scene[a].to_dict(), "b": scene[b].to_dict()} for at, (a, b) in enumerate(names)]
    answers = [{"id": pair["id"], **tp.query(pair["a"], pair["b"])} for pair in pairs]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "pairs.jsonl"), Path(folder, "answers.jsonl")]
        for file, lines in zip(files, [pairs, answers], strict=True):
            file.write_text("".join(json.dumps(line) + "\n" for line in lines))
        is_upheld = subprocess.run([program, "verify", *files], capture_output=True).returncode == 0
    return is_upheld and any(answer["touching"] for answer in answers) == robot.collides(q)


def panda(folder: Path, boxes: Boxes) -> tp.Robot:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*was taken for its file name")
        robot = tp.Robot(folder / "panda.urdf", folder / "panda.srdf", hulls=True)
    for at, (half_extents, centre) in enumerate(boxes):
        robot.add_obstacle(f"box {at}", tp.Shape.box(half_extents).at(centre))
    return robot


def other_robots(count: int, rounds: int) -> bool:
    """Whether every verdict that a peer disputes is on a gap within the peers' tolerance."""
    are_matched = True
    for title, cell in workcells(shelf()).items():
        q = cell.robot.sample(count, seed=1)
        seconds, verdicts = race(cell.verdicts(), q, rounds)
        facts = (
            f"{q.shape[1]} joints, {len(cell.robot.self_pairs)} own pairs, {verdicts['touchproof'].mean():.1%} collide"
        )
        report(f"{title} ({facts})", seconds, count)
        disputed = q[np.ptp(np.array(list(verdicts.values()), dtype=int), axis=0) > 0]
        largest = abs(cell.robot.clearance(disputed, deepest=True).distance).max(initial=0)
        print(f"  {len(disputed)} differ, on gaps or depths of at most {largest:.1e}")
        are_matched &= bool(largest <= GAPS_AGREE_WITHIN)
    return are_matched


def robots(folder: Path, count: int, rounds: int, witness: str) -> bool:
    urdf, srdf, robot = folder / "panda.urdf", folder / "panda.srdf", panda(folder, shelf())
    pinocchio = Pinocchio(urdf, srdf, shelf())
    fcl, q = Fcl(pinocchio, shelf()), robot.sample(count, seed=1)
    ours, theirs = robot.link_poses(q), pinocchio.link_matrices(q, robot.link_names)
    pose_error = max(abs(ours[name].matrix - theirs[name]).max() for name in theirs)
    print(f"link poses differ from pinocchio's by at most {pose_error:.1e}")

    calls: dict[str, Callable[[Any], Any]] = {
        "touchproof": lambda q: robot.collides(q, threads=1),
        "touchproof, a call for each": lambda q: [robot.collides(row) for row in q],
    }
    seconds, verdicts = race(calls | pinocchio.verdicts() | {"python-fcl": fcl.collides}, q, rounds)
    report(f"a verdict ({verdicts['touchproof'].mean():.1%} collide)", seconds, count)
    disputed = np.flatnonzero(np.ptp(np.array(list(verdicts.values()), dtype=int), axis=0))
    for name, theirs in verdicts.items():
        for row in np.flatnonzero(theirs != verdicts["touchproof"]):
            print(f"  {name} differs on row {row}, where our clearance is {robot.clearance(q[row]).distance:.1e}")
    # The closest call on each side goes to the witness too, so that it is never idle.
    gaps = robot.clearance(q).distance
    closest = [np.where(side, abs(gaps), np.inf).argmin() for side in (gaps > 0, gaps <= 0)]
    upheld = [witness_agrees(witness, robot, q[at]) for at in [*disputed, *closest]]
    print(f"  {len(disputed)} differ; of those and the 2 closest calls, the witness upholds {sum(upheld)}")

    calls = {
        "touchproof": lambda q: robot.clearance(q, threads=1).distance,
        "touchproof, a call for each": lambda q: [robot.clearance(row).distance for row in q],
    }
    seconds, found = race(calls | pinocchio.clearances() | {"python-fcl": fcl.clearance}, q, rounds)
    report("a clearance", seconds, count)
    errors = {name: abs(distances - gaps)[gaps > 0] for name, distances in found.items() if "touchproof" not in name}
    for name, error in errors.items():
        print(f"  gaps of {name}: {(error > GAPS_AGREE_WITHIN).sum()} differ, by at most {error.max():.1e}")
    calls = {
        "touchproof": lambda q: robot.clearance(q, deepest=True, threads=1).distance,
        "pinocchio, every pair": lambda q: pinocchio.least_of_all(q, signed=True),
    }
    seconds, found = race(calls, q, 1)
    report("a clearance or the deepest overlap", seconds, count)
    depth_error = np.ptp(list(found.values()), axis=0).max()
    print(f"  they differ by at most {depth_error:.1e}")
    are_matched = max(np.min(list(errors.values()), axis=0).max(), depth_error) <= GAPS_AGREE_WITHIN
    return bool(pose_error <= POSES_AGREE_WITHIN and all(upheld) and are_matched)


def pairs(folder: Path, rounds: int) -> None:
    print("one pair, touchproof and coal")
    for name, (calls, count) in single_pairs(folder / "meshes").items():
        turns = [[timeit.timeit(call, number=1) for call in calls] for _ in range(10 * rounds)]
        ours, coal = np.min(turns, axis=0) / count * 1e6
        print(f"  {name:36} {ours:8.2f} us {coal:8.2f} us {coal / ours:7.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds robots/panda")
    parser.add_argument("--witness", default="touchproof", help="the touchproof program, for `verify`")
    parser.add_argument("--count", type=int, default=10_000, help="configurations")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    folder = options.data / "robots/panda"
    is_sound = robots(folder, options.count, options.rounds, options.witness)
    robot = panda(folder, shelf())
    motions.edges(robot, np.array(motions.planned_edges(robot)), options.rounds)
    motions.skims(panda(folder, []), options.rounds)
    motions.gradients(robot, robot.sample(options.count, seed=1), options.rounds)
    is_sound &= other_robots(options.count // 5, options.rounds)
    pairs(folder, options.rounds)
    sys.exit(0 if is_sound else "the answers do not agree")


if __name__ == "__main__":
    main()
