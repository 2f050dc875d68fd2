"""Checks the edges of a roadmap on a Dask cluster.

    python python/examples/dask_roadmap.py examples/arm/arm.urdf [SCHEDULER]

Without a scheduler's address it starts two worker processes here. Workers need touchproof, and none of the files.
"""

import sys

import numpy as np
import touchproof as tp
from distributed import Client
from numpy.typing import NDArray

EDGES = 4000
TASKS = 8


def free_edges(robot: tp.Robot, edges: NDArray[np.float64]) -> NDArray[np.bool_]:
    """One task. Dask gives each task one core, so it uses one thread."""
    return ~np.asarray(robot.motion_collides(edges[:, 0], edges[:, 1], threads=1))


def check(client: Client, robot: tp.Robot, edges: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each edge is free. The robot, with its meshes and obstacles, is sent to each worker once."""
    [shared] = client.scatter([robot], broadcast=True)
    tasks = [client.submit(free_edges, shared, share) for share in np.array_split(edges, TASKS)]
    return np.concatenate(client.gather(tasks))


def main(urdf: str, scheduler: str | None = None) -> None:
    robot = tp.Robot(urdf, hulls=True)
    robot.add_obstacle("wall", tp.Shape.box([0.01, 1, 1]).at([0.5, 0, 0]))
    edges = robot.sample(2 * EDGES, seed=1).reshape(EDGES, 2, -1)
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with Client(scheduler, **({} if scheduler else local)) as client:
        free = check(client, robot, edges)
        print(f"{free.sum()} of {len(free)} edges are free, checked by {len(client.nthreads())} workers")


if __name__ == "__main__":
    main(*sys.argv[1:])
