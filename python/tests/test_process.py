"""Threads, signals, worker processes, and the examples in the docs."""

import doctest
import importlib
import inspect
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


@pytest.mark.parametrize("work", [long_query, long_run])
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


@pytest.mark.parametrize("page", ["docs/python.md", "python/README.md", "README.md"])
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
