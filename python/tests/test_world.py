import pickle

import numpy as np
import pytest
import touchproof as tp
from touchproof import Body, Shape, World

DISC, FLOOR = Shape.ball(0.25, dimension=2), Body(Shape.half_space([0, 1]))


def kinds(events):
    return [type(event) for event in events]


def test_an_elastic_ball_keeps_its_energy():
    world = World({"floor": FLOOR, "ball": Body(DISC.at([0, 5.25]), mass=2)}, gravity=[0, -10])
    events = [event for _ in range(600) for event in world.advance(1 / 60)]
    assert world.time == 10 and kinds(events) == [tp.Impact] * 5 == [tp.Impact] * world.ledger.collisions
    assert (events[0].a, events[0].b) == ("floor", "ball") and events[0].impulse == pytest.approx([0, 40])
    assert world.ledger.now.energy == pytest.approx(105, rel=1e-13)


def test_friction_stops_a_block_and_the_ledger_has_it():
    world = World([FLOOR], gravity=[0, -10], restitution=0, friction=0.5)
    block = world.add(Body(Shape.box([0.5, 0.25]).at([0, 0.25]), velocity=[2, 0], mass=1))
    assert tp.ContactBegan in kinds(world.advance(3))
    assert world.is_asleep(block) and world.poses.position[1, 0] == pytest.approx(0.4, rel=0.05)
    assert world.ledger.friction_loss == pytest.approx(2, rel=0.05) and abs(world.ledger.imbalance.energy) < 1e-9
    del world[block]
    world.add(Body(DISC.at([0, 9])), "another")
    assert [(type(event), event.b) for event in world.advance(0.1)] == [(tp.ContactEnded, block)]


def test_drivers_and_sensors():
    world = World()
    world["piston"] = Body(Shape.box([0.5, 1]).at([-1, 0]), driven=True, velocity=[1, 0])
    world["ball"] = Body(DISC, mass=1)
    world["gate"] = Body(Shape.box([0.1, 1]).at([3, 0]), fixed=True, sensor=True)
    assert kinds(world.advance(2.5)) == [tp.Impact, tp.SensorEntered, tp.SensorLeft]
    assert world["ball"].velocity == pytest.approx([2, 0]) and world.ledger.drivers.energy == pytest.approx(2)
    world.apply_impulse("ball", [0, 1])
    world["ball"] = world["ball"].replace(force=[0, 2])
    world.advance(1)
    assert world.velocities[1] == pytest.approx([2, 3]) and world.spins.shape == (3,)


@pytest.mark.parametrize("name", ["pile", "pile-3d", "galperin-pi"])
def test_a_pickled_or_written_world_goes_on_bit_for_bit(name):
    scene = World.load(name).to_dict()
    world = World.from_dict(scene | {"bodies": scene["bodies"][:14]})
    if len(world) > 9:
        del world[list(world)[8]]
    world.advance_to(0.75)
    copies = [pickle.loads(pickle.dumps(world)), World.from_dict(world.to_dict())]
    for each in [world, *copies]:
        each.advance_to(1.5, events=False)
        assert np.array_equal(each.poses.matrix, world.poses.matrix)
        assert each.ledger.collisions == world.ledger.collisions
    assert world._repr_svg_().count("<svg") == 1


def test_a_written_world_keeps_the_round_off_of_its_clock():
    world = World([Body(Shape.ball(1).at(), velocity=[1, 0, 0])])
    copies = []
    for _ in range(60):
        copies.append(World.from_dict(world.to_dict()))
        for each in [world, *copies]:
            each.advance(1 / 60)
        assert {each.time for each in copies} == {world.time}
    assert world.time == 1


def test_bounce_and_bodies():
    a, b = Body(DISC, velocity=[1, 0], mass=1), Body(DISC.at([0.5, 0]), mass=1)
    after = tp.bounce(a, b)
    assert after.b.velocity == pytest.approx([1, 0]) and after.impulse == pytest.approx([1, 0])
    assert tp.bounce(a, b.replace(pose=[1, 0])) is None and tp.query(a, b)["after"]["a"]["velocity"] == [0, 0]
    top = Body(Shape.ball(1), mass=2, inertia=[1, 2, 2.5], spin=[0, 0, 2], groups=[4])
    assert pickle.loads(pickle.dumps(top)).kinetic_energy == top.kinetic_energy == pytest.approx(5)


def test_a_scene_file_loads_with_its_meshes_and_names(root, tmp_path):
    (tmp_path / "wedge.obj").write_bytes((root / "examples/wedge.obj").read_bytes())
    wedge = "{name: 'wedge', type: 'mesh', file: 'wedge.obj', mass: 3, position: [0, 0, %d]}"
    (path := tmp_path / "drop.json").write_text(
        f"// typed\n{{bodies: [{wedge % 100}, {wedge % 500}, {{type: 'half_space', normal: [0, 0, 1]}},]}}"
    )
    world = pickle.loads(pickle.dumps(World.load(path)))
    assert list(world) == ["wedge", "wedge#2", 2] and world["wedge"].mass == 3 and world[2].settings["fixed"]
    assert world["wedge"].shape is world["wedge#2"].shape


def test_trouble_is_reported():
    with pytest.warns(UserWarning, match="'a' and 'b' start overlapping"):
        World({"a": Body(DISC), "b": Body(DISC.at([0.1, 0]))}).advance(0.1)
    walls = [Body(Shape.box([1, 9]).at([x, 0]), fixed=True) for x in (-1.25, 1.25)]
    world = World([*walls, Body(DISC, velocity=[1, 0])])
    world[0] = world[0].replace(driven=True, velocity=[1, 0])
    with pytest.raises(tp.StallError) as caught:
        world.advance(1)
    assert pickle.loads(pickle.dumps(caught.value)).time == world.time < 1
    with pytest.raises(ValueError, match="duration is -1"):
        world.advance(-1)
    with pytest.raises(ValueError, match="velocity must be 2 numbers"):
        Body(DISC, velocity=[1, 2, 3])
