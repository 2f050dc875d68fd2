"""Other robots and surroundings than the Panda at its shelf, so that nothing is tuned to one arm."""

import warnings
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import coal
import numpy as np
import pinocchio as pin
import touchproof as tp
from peers import Boxes, Calls

SHARE = Path(str(distribution("example-robot-data").locate_file("cmeel.prefix/share")))
ROBOTS = SHARE / "example-robot-data/robots"
PLANAR = '<robot><virtual_joint name="floor" type="planar" parent_frame="map" child_link="base_footprint"/></robot>'
POINTS, POINT_RADIUS = 5000, 0.005


class Workcell:
    """One robot with convex links and the same pairs, in touchproof and in pinocchio."""

    def __init__(self, urdf: str, srdf: str | None = None) -> None:
        file, self.is_mobile = ROBOTS / urdf, srdf == PLANAR
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            given = srdf if srdf is None or self.is_mobile else ROBOTS / srdf
            self.robot = tp.Robot(file, given, hulls=True, virtual_joint=self.is_mobile)
        for pair in self.robot.ignorable_pairs(2000):
            self.robot.ignore(*pair)
        self.model = pin.buildModelFromUrdf(str(file), *([pin.JointModelPlanar()] if self.is_mobile else []))
        kind = pin.GeometryType.COLLISION
        self.geometry = pin.buildGeomFromUrdf(self.model, str(file), kind, package_dirs=[str(SHARE)])
        joints = ElementTree.parse(file).getroot().findall("joint")
        self.mimics = {it.attrib["name"]: mimic.attrib for it in joints for mimic in it.findall("mimic")}
        self.pieces: dict[str, list[int]] = {}
        for at, piece in enumerate(self.geometry.geometryObjects):
            self.pieces.setdefault(self.model.frames[piece.parentFrame].name, []).append(at)
            if isinstance(piece.geometry, coal.BVHModelBase):
                piece.geometry = hull_of(piece.geometry.vertices())
        for a, b in self.robot.self_pairs:
            self.pair(self.pieces[a], self.pieces[b])

    def pair(self, ones: list[int], others: list[int]) -> None:
        for one in ones:
            for other in others:
                self.geometry.addCollisionPair(pin.CollisionPair(one, other))

    def add(self, name: str, ours: tp.Placed, theirs: Any, position: Any) -> None:
        self.robot.add_obstacle(name, ours)
        at = self.geometry.addGeometryObject(pin.GeometryObject(name, 0, pin.SE3(np.eye(3), position), theirs))
        self.pair([piece for pieces in self.pieces.values() for piece in pieces], [at])

    def with_boxes(self, boxes: Boxes, shift: list[float]) -> "Workcell":
        for at, (half_extents, centre) in enumerate(boxes):
            position = np.add(centre, shift)
            self.add(
                f"box {at}", tp.Shape.box(half_extents).at(position), coal.Box(*np.multiply(2, half_extents)), position
            )
        return self

    def with_cloud(self, boxes: Boxes) -> "Workcell":
        """Points in the boxes. coal's octree makes a cube of each, and we take the same cubes as one compound."""
        rng, side = np.random.default_rng(1), 2 * POINT_RADIUS
        half_extents, centres = np.array(boxes)[rng.integers(len(boxes), size=POINTS)].swapaxes(0, 1)
        cells = np.unique(np.floor((centres + half_extents * rng.uniform(-1, 1, (POINTS, 3))) / side), axis=0)
        points, cube = (cells + 0.5) * side, tp.Shape.box([POINT_RADIUS] * 3)
        ours = tp.Shape.compound([cube.at(point) for point in points]).at()
        self.add("cloud", ours, coal.makeOctree(points, side), np.zeros(3))
        return self

    def their_rows(self, q: Any) -> Any:
        """pinocchio takes an endless angle as its cosine and sine, and here has a value for each mimic joint."""
        values, columns = dict(zip(self.robot.joint_names, q.T, strict=True)), []
        for name, mimic in self.mimics.items():
            values[name] = float(mimic.get("multiplier", 1)) * values[mimic["joint"]] + float(mimic.get("offset", 0))
        for name, joint in list(zip(self.model.names, self.model.joints, strict=True))[1:]:
            if name == "root_joint":
                columns += [
                    values["floor/x"],
                    values["floor/y"],
                    np.cos(values["floor/yaw"]),
                    np.sin(values["floor/yaw"]),
                ]
            else:
                columns += [values[name]] if joint.nq == 1 else [np.cos(values[name]), np.sin(values[name])]
        return np.transpose(columns)

    def verdicts(self) -> Calls:
        model, data, geometry, placed = (
            self.model,
            self.model.createData(),
            self.geometry,
            pin.GeometryData(self.geometry),
        )
        for request in placed.collisionRequests:
            request.enable_contact = False
        manager = pin.BroadPhaseManager_DynamicAABBTreeCollisionManager(model, geometry, placed)
        return {
            "touchproof": lambda q: self.robot.collides(q, threads=1),
            "touchproof, a call for each": lambda q: [self.robot.collides(row) for row in q],
            "pinocchio, every pair": lambda q: [
                pin.computeCollisions(model, data, geometry, placed, row, True) for row in self.their_rows(q)
            ],
            "pinocchio, manager": lambda q: [
                pin.computeCollisions(model, data, manager, row, True) for row in self.their_rows(q)
            ],
        }


def hull_of(vertices: Any) -> Any:
    points = coal.StdVec_Vec3s()
    points.extend(list(vertices))
    return coal.ConvexBase.convexHull(points, True, "Qt")


def workcells(shelf: Boxes) -> dict[str, Workcell]:
    return {
        "a humanoid (TALOS) at the shelf": Workcell(
            "talos_data/robots/talos_reduced.urdf", "talos_data/srdf/talos.srdf"
        ).with_boxes(shelf, [0.1, 0, -0.5]),
        "a mobile manipulator (PR2) around it": Workcell("pr2_description/urdf/pr2.urdf", PLANAR).with_boxes(
            shelf, [0, 0, 0]
        ),
        "the Panda in a cloud of it": Workcell(
            "panda_description/urdf/panda.urdf", "panda_description/srdf/panda.srdf"
        ).with_cloud(shelf),
    }
