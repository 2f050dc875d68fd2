"""Threads, signals, worker processes, and the examples in the docs."""

import doctest
import importlib
import inspect
import itertools
import os
import runpy
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
import touchproof as tp
from distributed import Client


def long_query():
    mesh = tp.Shape.polygon(np.exp(1j * np.arange(500) / 80).view(float).reshape(-1, 2))
    return mesh.at(np.random.default_rng(1).normal(size=(3000, 1, 2))).distance(mesh.at(angle=np.arange(3000)))


def long_run():
    floor, ball = tp.Shape.half_space([0, 1]), tp.Shape.ball(1, dimension=2).at([0, 2])
    tp.World([tp.Body(floor), tp.Body(ball)], gravity=[0, -10]).advance(1e11, events=False)


def slow_events():
    """Each look at two fine outlines that pass close to each other takes long."""
    ring = np.exp(2j * np.pi * np.arange(3000) / 3000).view(float).reshape(-1, 2)
    frame, disc = tp.Shape.polygon(2 * ring, [1.001 * ring]), tp.Shape.polygon(ring)
    tp.World([tp.Body(frame, fixed=True), tp.Body(disc, spin=100)]).advance(1e6)


@pytest.mark.parametrize("work", [long_query, long_run, slow_events])
def test_long_calls_let_other_threads_run_and_stop_on_ctrl_c(work):
    """Each would take many minutes, and the signal comes from a thread that needs the GIL."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            work()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("threads", [1, None])
@pytest.mark.parametrize("in_scene", [False, True])
def test_slow_rows_after_quick_ones_hear_signals_between_rows(threads: int | None, in_scene: bool) -> None:
    """A block grown on the quick rows takes in the slow ones. Between blocks alone, too few signals would be heard."""
    ring = np.exp(2j * np.pi * np.arange(20_000) / 20_000).view(float).reshape(-1, 2)
    disc, frame = tp.Shape.polygon(ring), tp.Shape.polygon(3 * ring[::1000], [2 * ring])
    slow = disc.at(np.concatenate([np.full((4000, 2), 1e3), np.zeros((400, 2))]))
    scene, heard = tp.Scene({"disc": disc, "frame": frame}), itertools.count(1)

    def handle(*_: object) -> None:
        if next(heard) == 8:
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, handle)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.04, 0.04)
            if in_scene:
                scene.collides({"disc": slow.pose}, within=0.9999, threads=threads)
            else:
                slow.within(frame.at([0, 0]), 0.9999, threads=threads)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_the_dask_example_on_worker_processes(root, arm):
    example = runpy.run_path(str(root / "python/examples/dask_roadmap.py"))
    edges = arm.sample(400, seed=3).reshape(200, 2, -1)
    with Client(n_workers=2, threads_per_worker=1, processes=True, dashboard_address="127.0.0.1:0") as client:
        free, workers = example["check"](client, arm, edges), set(client.run(os.getpid).values())
    assert len(workers - {os.getpid()}) == 2
    assert 0 < free.sum() < len(free) and np.array_equal(free, ~arm.motion_collides(edges[:, 0], edges[:, 1]))


def test_numpy_is_all_that_it_imports():
    code = "import sys, touchproof; assert not {'scipy', 'trimesh', 'shapely'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "page", ["docs/python.md", "docs/games.md", "docs/robots.md", "docs/sensors.md", "python/README.md", "README.md"]
)
def test_the_docs_are_true(root, monkeypatch, page):
    monkeypatch.chdir(root)
    examples = doctest.DocTestParser().get_doctest((root / page).read_text().replace("```", ""), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried and not failed


def test_docstrings_are_there_and_true():
    for module in [tp, importlib.import_module("touchproof._files")]:
        failed, tried = doctest.testmod(module)
        assert tried and not failed
    for thing in (getattr(tp, name) for name in tp.__all__):
        members = [member for name, member in vars(thing).items() if not name.startswith("_")]
        routines = [member for member in members if inspect.isroutine(member) or isinstance(member, property)]
        assert all(each.__doc__ for each in [thing, *routines]), thing
