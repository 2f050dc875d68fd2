import json
import pickle

import numpy as np
import pytest
import touchproof as tp

PCD = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 3\nDATA binary\n"


def test_a_cloud_answers_as_numpy_does(rng):
    points, probes = rng.normal(size=(40, 50, 3)).astype(np.float32), rng.normal(size=(200, 3)) * 2
    points[rng.random((40, 50)) < 0.2] = np.nan
    gaps = np.linalg.norm(points.reshape(-1, 1, 3) - probes, axis=-1) - 0.125
    cloud = tp.Shape.point_cloud(points, 0.125).at()
    points[:] = 0
    nearest = cloud.nearest_point(probes)
    assert nearest.distance == pytest.approx(np.nanmin(gaps, axis=0))
    assert (nearest.part == np.nanargmin(gaps, axis=0)).all()
    assert (cloud.touches(tp.Shape.ball(0.25).at(probes)) == (np.nanmin(gaps, axis=0) <= 0.25)).all()


def test_points_come_in_many_forms():
    table = np.array([[1.0, 2, 3], [4, 5, 6]])
    records = np.array([(9, *row) for row in table], dtype=[(name, "f4") for name in ("rgb", "x", "y", "z")])
    for given in (table.tolist(), table.astype(np.int16), np.asfortranarray(table), table[None], records):
        assert tp.Shape.point_cloud(given).to_dict()["points"] == table.tolist()
    assert tp.Shape.point_cloud(table[:, :2], 1).at().contains([1, 3])
    assert table.flags.writeable


def test_a_depth_image_gives_the_points_that_project_onto_its_pixels(rng):
    depth = rng.integers(500, 3000, (6, 8)).astype(np.uint16)
    depth[2, 3] = 0
    matrix = np.array([[500, 0, 3.5], [0, 400, 2.5], [0, 0, 1]])
    points = tp.depth_to_points(depth, matrix, scale=0.001)
    assert np.isnan(points).any(axis=-1).tolist() == (depth == 0).tolist()
    pixels = (points @ matrix.T / points[..., 2:])[depth > 0, :2]
    assert pixels == pytest.approx(np.argwhere(depth > 0)[:, ::-1])
    metres = np.where(depth > 0, depth * 0.001, np.nan)
    np.testing.assert_array_equal(tp.depth_to_points(metres, (500, 400, 3.5, 2.5)), points)


def test_a_pose_takes_points_to_the_world():
    camera = tp.Pose([[1, 2, 3], [0, 0, 0]], quaternion=[0, 0, 1, 1])
    np.testing.assert_allclose(camera.apply([1, 0, 5]), [[1, 3, 8], [0, 1, 5]], atol=1e-15)
    np.testing.assert_allclose(camera[0].apply([[[0, 1, 0], [np.nan] * 3]]), [[[0, 2, 3], [np.nan] * 3]], atol=1e-15)
    assert tp.Pose([1, 0], angle=np.pi / 2).apply([2, 0]) == pytest.approx([1, 2])
    with pytest.raises(ValueError, match="3 numbers each"):
        camera.apply([1, 2])


def test_grids_keep_their_axes():
    field = tp.Shape.height_field([[0, 1, 2], [0, 1, 2]], [1, 5], base=-1)
    assert field.at().cast_ray([1.5, 4, 9], [0, 0, -1]).time == pytest.approx(7.5)
    grid = np.zeros((2, 3, 4), dtype=bool)
    grid[1, 2, 3] = True
    assert tp.Shape.voxels(grid, 0.5).at().contains([[0.75, 1.25, 1.75], [0.25] * 3]).tolist() == [True, False]


@pytest.mark.parametrize(
    "shape",
    [
        tp.Shape.point_cloud([[0, 0, 0.1], [np.nan] * 3, [1, 1, 1]], 0.25),
        tp.Shape.point_cloud([[0, 0.1], [1, 1]], 0.25),
        tp.Shape.height_field([[0, 0.1, np.nan], [1, 1, 1]], 0.5),
        tp.Shape.voxels([[0, 0, 0], [-1, 0, 300]], 0.1),
    ],
    ids=repr,
)
def test_they_come_back_from_json_and_pickles(shape):
    text = json.dumps(shape.to_dict(), allow_nan=False)
    for copy in (tp.from_dict(json.loads(text)).shape, pickle.loads(pickle.dumps(shape))):
        assert json.dumps(copy.to_dict()) == text
        assert copy.mass_properties().volume == shape.mass_properties().volume > 0


def test_files(tmp_path):
    points, file = np.array([[1, 2, 3], [np.nan] * 3, [4, 5, 6]], dtype="<f4"), tmp_path / "scan.pcd"
    file.write_bytes(PCD.encode() + points.tobytes())
    np.testing.assert_array_equal(tp.load_points(file, scale=2), 2 * points)
    assert tp.load(file, radius=0.5, scale=2).at().nearest_point([2, 4, 0]).distance == 5.5
    assert tp.load(file).to_dict() == tp.load_parts(file)["scan"].to_dict()


def test_a_robot_leaves_its_own_points_out(arm, rng):
    q, camera = [0.3, 1.0, 0.2, 0], tp.Pose([1, 0, 1], quaternion=[0, 1, 0, 1])
    world = rng.uniform(-0.6, 0.6, (50, 100, 3))
    seen, scene = camera.inverse().apply(world), arm.scene(q)
    links = [scene[name] for name in scene if name not in arm.obstacles]
    is_own = np.min([link.nearest_point(world).distance for link in links], axis=0) <= 0.05
    left = arm.without_own_points(q, seen, 0.05, sensor=camera)
    np.testing.assert_array_equal(left, np.where(is_own[..., None], np.nan, seen))
    assert is_own.any()
    assert not np.isnan(seen).any()


def test_a_ball_comes_to_rest_in_a_hollow_of_a_height_field():
    x, y = np.meshgrid(np.linspace(-2, 2, 17), np.linspace(-2, 2, 17))
    ground = tp.Shape.height_field(0.2 * (x**2 + y**2), 0.25).at([-2, -2, 0])
    world = tp.World(gravity=[0, 0, -9.81], restitution=0.2, friction=0.5, rolling_friction=0.02)
    world["ground"] = tp.Body(ground, fixed=True)
    world["ball"] = tp.Body(tp.Shape.ball(0.2).at([1.2, 0.7, 1]))
    world.advance(15)
    position = world["ball"].pose.position
    assert np.hypot(*position[:2]) < 0.4
    assert abs(ground.distance(tp.Shape.ball(0.2).at(position))) < 0.002


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: tp.Shape.point_cloud(np.zeros((3, 5))), r"\(n, 2\), \(n, 3\) or"),
        (lambda: tp.Shape.point_cloud(np.full((3, 3), np.nan)), "empty"),
        (lambda: tp.Shape.height_field([1, 2, 3], 1), "rows, columns"),
        (lambda: tp.Shape.height_field([[0, 0], [0, np.inf]], 1), r"heights\[1, 1\]"),
        (lambda: tp.Shape.voxels([[0, 0, 0], [0, 0.5, 0]], 1), r"cells\[1\]"),
        (lambda: tp.Shape.voxels(np.full((2, 2, 2), 0.7), 1), "threshold"),
        (lambda: tp.depth_to_points(np.ones((2, 2)), np.ones((3, 3))), "intrinsics"),
    ],
)
def test_bad_readings_are_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()
