"""Times a depth camera's frame beside coal's octree, and moving one obstacle among many, in processor time.

python python/benchmark/sensors.py --data DATA
"""

import argparse
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import coal
import numpy as np
import touchproof as tp

WIDTH, HEIGHT, INTRINSICS = 640, 480, (525, 525, 319.5, 239.5)
RADIUS, NOISE, MARGIN = 0.005, 0.001, 0.02
READY = [0, -0.785, 0, -2.356, 0, 1.571, 0.785, 0.02]
# It stands behind the robot and above it, and looks forwards and down.
CAMERA = tp.Pose([-0.7, 0, 1.3], quaternion=[-0.6, 0.6, -0.37, 0.37])
ROOM = [([4, 4, 0.05], [0, 0, -0.1]), ([0.05, 4, 3], [1.3, 0, 0]), ([0.25, 0.6, 0.02], [0.75, 0, 0.3])]


def race(calls: dict[str, Callable[[], Any]], rounds: int) -> dict[str, float]:
    """The least processor time of each call, taking turns, in milliseconds."""
    best = dict.fromkeys(calls, np.inf)
    for _ in range(rounds):
        for name, call in calls.items():
            start = time.process_time()
            call()
            best[name] = min(best[name], 1e3 * (time.process_time() - start))
    return best


def report(title: str, milliseconds: dict[str, float]) -> None:
    print(title)
    for name, taken in milliseconds.items():
        print(f"  {name:44} {taken:10.4f} ms {taken / next(iter(milliseconds.values())):7.1f}x")


def depth_image(robot: tp.Robot, rng: np.random.Generator) -> Any:
    """The robot, a table, a wall and the floor, as the camera sees them. Every pixel has a reading."""
    scene = robot.scene(READY)
    things = [scene[name] for name in scene] + [tp.Shape.box(half).at(centre) for half, centre in ROOM]
    ways = CAMERA.apply(tp.depth_to_points(np.ones((HEIGHT, WIDTH)), INTRINSICS)) - CAMERA.position
    depth = np.fmin.reduce([thing.cast_ray(CAMERA.position, ways).time for thing in things])
    return (depth + rng.normal(0, NOISE, depth.shape)).astype(np.float32)


def frame(robot: tp.Robot, rounds: int) -> bool:
    """Whether the gaps to the cloud are NumPy's, and coal's are within a cell of them."""
    rng = np.random.default_rng(1)
    depth = depth_image(robot, rng)
    points = tp.depth_to_points(depth, INTRINSICS).reshape(-1, 3)
    shuffled = rng.permutation(points)
    half, origin = np.array([0.05, 0.1, 0.15]), coal.Transform3s()
    box, their_box = tp.Shape.box(half), coal.Box(*(2 * half))
    places = points[rng.integers(len(points), size=200)] * rng.uniform(0.6, 1, (200, 1))
    poses = [coal.Transform3s(np.eye(3), place) for place in places]

    def ours(points: Any, count: int = 1) -> Any:
        return tp.Shape.point_cloud(points, RADIUS).at().touches(box.at(places[:count]), threads=1)

    def theirs(points: Any) -> Any:
        tree = coal.makeOctree(points, 2 * RADIUS)
        return coal.collide(tree, origin, their_box, poses[0], coal.CollisionRequest(), coal.CollisionResult())

    def voxels() -> tp.Shape:
        return tp.Shape.voxels(np.floor(points / (2 * RADIUS)), 2 * RADIUS)

    calls: dict[str, Callable[[], Any]] = {
        "touchproof": lambda: ours(points),
        "touchproof, in random order": lambda: ours(shuffled),
        "touchproof, from the depth image": lambda: ours(tp.depth_to_points(depth, INTRINSICS)),
        "touchproof, and all 200 verdicts below": lambda: ours(points, len(places)),
        "touchproof, as voxels": lambda: voxels().at().touches(box.at(places[0])),
        "coal's octree": lambda: theirs(points),
        "coal's octree, in random order": lambda: theirs(shuffled),
        "removing the robot's own points": lambda: robot.without_own_points(READY, points, MARGIN, sensor=CAMERA),
    }
    report(f"{np.isfinite(depth).sum():,} points, until the first verdict", race(calls, rounds))

    cloud, tree = tp.Shape.point_cloud(points, RADIUS).at(), coal.makeOctree(points, 2 * RADIUS)
    request, asked = coal.CollisionRequest(), coal.DistanceRequest()
    request.enable_contact = False
    is_apart = ~cloud.touches(box.at(places))
    apart = [pose for pose, is_clear in zip(poses, is_apart, strict=True) if is_clear]

    def their_gaps() -> list[float]:
        return [coal.distance(tree, origin, their_box, pose, asked, coal.DistanceResult()) for pose in apart]

    calls = {
        "touchproof": lambda: [cloud.touches(box.at(place)) for place in places],
        "coal": lambda: [coal.collide(tree, origin, their_box, at, request, coal.CollisionResult()) for at in poses],
    }
    report(f"{len(places)} verdicts on a box ({1 - is_apart.mean():.0%} touch)", race(calls, rounds))
    calls = {"touchproof": lambda: [cloud.distance(box.at(place)) for place in places[is_apart]], "coal": their_gaps}
    report(f"{len(apart)} gaps", race(calls, 2))

    left = robot.without_own_points(READY, points, MARGIN, sensor=CAMERA)
    robot.add_obstacle("seen", tp.Shape.point_cloud(left, RADIUS).at(CAMERA))
    q, is_free = robot.sample(1000, seed=1), not robot.collides(READY)
    calls = {"verdicts": lambda: robot.collides(q, threads=1), "clearances": lambda: robot.clearance(q, threads=1)}
    title = f"{len(q)} configurations, once {np.isnan(left[:, 0]).sum():,} own points are gone"
    report(f"{title} ({robot.collides(q).mean():.0%} collide)", race(calls, 2))
    robot.remove("seen")

    gaps = cloud.distance(box.at(places[is_apart]))
    slow = [
        np.linalg.norm(np.maximum(abs(points - at) - half, 0), axis=1).min() - RADIUS for at in places[is_apart][:20]
    ]
    return is_free and np.allclose(gaps[:20], slow, atol=1e-9) and np.allclose(gaps, their_gaps(), atol=4 * RADIUS)


def moves(robot: tp.Robot, rounds: int) -> None:
    rng, crumb, times = np.random.default_rng(1), tp.Shape.box([0.01] * 3), {}
    places = rng.uniform([1, -5, 0], [10, 5, 3], (500, 3))

    def move() -> None:
        for place in places:
            robot.move_obstacle("0", place)
            robot.collides(READY)

    for count in (10, 10_000):
        for index in range(len(robot.obstacles), count):
            robot.add_obstacle(str(index), crumb.at(rng.uniform([1, -5, 0], [10, 5, 3])))
        times[f"among {count:,}"] = race({"": move}, rounds)[""] / len(places)
    report("moving one obstacle, and a verdict", times)


def grids(rounds: int) -> None:
    across = np.sin(np.linspace(0, 30, 513))
    heights = np.outer(across, across)
    cells = np.argwhere(np.arange(32) < 16 + 15 * heights[::4, ::4, None])
    calls: dict[str, Callable[[], Any]] = {
        "513 by 513 heights": lambda: tp.Shape.height_field(heights, 0.1),
        f"{len(cells):,} voxels of the same ground": lambda: tp.Shape.voxels(cells, 0.4),
    }
    report("building", race(calls, rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds robots/panda")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    folder = options.data / "robots/panda"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*was taken for its file name")
        robot = tp.Robot(folder / "panda.urdf", folder / "panda.srdf", hulls=True)
    is_sound = frame(robot, options.rounds)
    moves(robot, options.rounds)
    grids(options.rounds)
    sys.exit(0 if is_sound else "the answers do not agree")


if __name__ == "__main__":
    main()
