"""Scenes that releases saved. A later release may correct motion, so they are held to mechanics and not to bits."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import pytest
from pytest import approx

SCENES = Path(__file__).parent / "scenes"


def saved(name: str) -> Any:
    return json.loads((SCENES / f"{name}.json").read_text())


def run(name: str, duration: float) -> Any:
    command = [os.environ["TOUCHPROOF"], "simulate", f"{name}.json", "--json", f"--duration={duration}"]
    done = subprocess.run(command, cwd=SCENES, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def bodies(scene: Any) -> dict[str, Any]:
    return {body["name"]: body for body in scene["bodies"]}


def with_fields_of(old: Any, new: Any) -> Any:
    """The new value without the fields that the old one lacks, since a later release may add some."""
    if isinstance(old, dict):
        return {field: with_fields_of(value, new[field]) for field, value in old.items()}
    if isinstance(old, list):
        return [with_fields_of(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.parametrize("name", sorted(path.stem for path in SCENES.glob("*.json")))
def test_it_opens_whole(name: str) -> None:
    before, after = saved(name), run(name, 0)
    # Only the hidden state holds the count and the books, so these show that it was read.
    assert before["stats"]["collisions"] > 0
    for field in before.keys() - {"version", "resume", "ledger"}:
        assert with_fields_of(before[field], after[field]) == before[field], field
    for entry, amount in before["ledger"].items():
        for part in amount if isinstance(amount, dict) else [None]:
            old, new = (amount[part], after["ledger"][entry][part]) if part else (amount, after["ledger"][entry])
            assert new == approx(old, rel=1e-12, abs=1e-9), (entry, part)


def test_a_blow_passes_along_a_row_of_discs() -> None:
    scene = run("flying-2d", 3)
    end = bodies(scene)
    assert (scene["time"], scene["stats"]["collisions"]) == (4.5, 2)
    for name, x, speed in [("first", 1, 0), ("second", 3, 0), ("third", 6.5, 1)]:
        assert end[name]["position"] + end[name]["velocity"] == approx([x, 0, speed, 0], abs=1e-9)
    assert [*end["frame"]["position"], end["frame"]["spin"], end["paddle"]["spin"]] == approx([2.25, 5, 2, -1.5])
    assert end["rocket"]["position"] == approx([4.5**2 / 4, -10])


def test_thrown_bodies_follow_parabolas_and_keep_their_energy() -> None:
    scene = run("flying-3d", 3)
    end = bodies(scene)
    # The ball bounces at 1 s and at 3 s, and is at the top at 4 s.
    assert scene["stats"]["collisions"] == 2
    assert end["ball"]["position"] + end["ball"]["velocity"] == approx([4.5, 0, 5.5 - 1.25, 1, 0, -5], abs=1e-9)
    assert end["wedge"]["velocity"] + end["rocket"]["velocity"] == approx([1, 0, -40, 0, 1, -45], abs=1e-9)
    assert end["gem"]["position"] + end["gem"]["spin"] == approx([0, 20, 200 - 5 * 4.5**2, 0, 0, 2], abs=1e-9)
    assert scene["ledger"]["now"]["energy"] == approx(saved("flying-3d")["ledger"]["start"]["energy"], rel=1e-12)


def test_a_stack_stays_and_a_sliding_block_stops() -> None:
    end = bodies(run("resting-2d", 3))
    for name, x, y in [("lower", -5, 0.5), ("upper", -5, 1.25), ("arch", -10, 0.0)]:
        assert end[name]["position"] + end[name]["velocity"] == approx([x, y, 0, 0], abs=1e-2)
    # It slides v² / (2 μ g).
    assert end["slider"]["position"] == approx([9, 0.25], rel=1e-2)
    assert end["slider"]["velocity"] == approx([0, 0], abs=1e-6)


def test_meshes_stay_and_a_skidding_ball_comes_to_roll() -> None:
    end = bodies(run("resting-3d", 3))
    for name, position in [("wedge", [-5, 0, 0]), ("corner", [-10, 0, 0])]:
        assert end[name]["position"] + end[name]["velocity"] == approx([*position, 0, 0, 0], abs=1e-2)
    # A solid ball rolls at 5/7 of the speed that it was launched with.
    assert end["ball"]["velocity"] + end["ball"]["spin"] == approx([7.5, 0, 0, 0, 15, 0], abs=1e-2)


def test_joints_and_a_conveyor_go_on() -> None:
    scene = run("mechanisms-2d", 3)
    end, joints = bodies(scene), {joint["name"]: joint for joint in scene["joints"]}
    assert [*end["crate"]["velocity"], end["wheel"]["spin"]] == approx([1, 0, 2], abs=1e-3)
    # The motor has turned more than once, and the spring bears the weight at m g / k.
    assert [joints["axle"]["angle"], joints["spring"]["travel"]] == approx([9, -0.5], rel=2e-2)
    (x, y), (along, up) = end["bob"]["position"], end["bob"]["velocity"]
    assert [x**2 + (y - 10) ** 2, (along**2 + up**2) / 2 + 10 * (y - 10)] == approx([1, 0], abs=5e-2)


def test_bodies_stay_on_a_height_field_and_on_voxels() -> None:
    end = bodies(run("sensors-3d", 3))
    for name, position in [("ball", (2, 2, 1.5)), ("block", (-4, 1, 2.5)), ("lamp", (0, 0, 9.0))]:
        assert end[name]["position"] + end[name]["velocity"] == approx([*position, 0, 0, 0], abs=1e-2)
