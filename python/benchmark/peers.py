"""The benchmark's questions, put to pinocchio, coal and python-fcl through their quickest calls."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import coal
import fcl
import numpy as np
import pinocchio as pin
import touchproof as tp
import trimesh

Boxes: TypeAlias = list[tuple[list[float], list[float]]]
Calls: TypeAlias = dict[str, Callable[[Any], Any]]

PAIRS = 500


def hull(path: Path | str) -> Any:
    """A mesh as coal's convex shape. The Panda's meshes are convex already."""
    mesh = coal.MeshLoader().load(str(path))
    mesh.buildConvexRepresentation(False)
    return mesh.convex


def with_both_fingers(q: Any) -> Any:
    return np.hstack([q, q[:, -1:]])


class Pinocchio:
    def __init__(self, urdf: Path, srdf: Path, boxes: Boxes) -> None:
        text = re.sub(r"package://[^\"]*/", f"{urdf.parent.resolve()}/meshes/", urdf.read_text())
        self.model = pin.buildModelFromXML(text)
        self.geometry = pin.buildGeomFromUrdfString(self.model, text, pin.GeometryType.COLLISION)
        self.links = self.geometry.ngeoms
        for link in self.geometry.geometryObjects:
            if link.meshPath.endswith(".stl"):
                link.geometry = hull(link.meshPath)
        self.geometry.addAllCollisionPairs()
        pin.removeCollisionPairs(self.model, self.geometry, str(srdf))
        self.own_pairs = [(pair.first, pair.second) for pair in self.geometry.collisionPairs]
        for at, (half_extents, centre) in enumerate(boxes):
            pose, shape = pin.SE3(np.eye(3), np.array(centre)), coal.Box(*(2 * np.array(half_extents)))
            box = self.geometry.addGeometryObject(pin.GeometryObject(f"box {at}", 0, pose, shape))
            for link in range(self.links):
                self.geometry.addCollisionPair(pin.CollisionPair(link, box))
        self.data, self.placed = self.model.createData(), pin.GeometryData(self.geometry)
        for request in self.placed.collisionRequests:
            request.enable_contact = False

    def link_matrices(self, q: Any, names: list[str]) -> dict[str, Any]:
        frames, matrices = [self.model.getFrameId(name) for name in names], []
        for row in with_both_fingers(q):
            pin.framesForwardKinematics(self.model, self.data, row)
            matrices.append([self.data.oMf[frame].homogeneous for frame in frames])
        return dict(zip(names, np.swapaxes(matrices, 0, 1), strict=True))

    def verdicts(self) -> Calls:
        model, data, geometry, placed = self.model, self.data, self.geometry, self.placed
        manager = pin.BroadPhaseManager_DynamicAABBTreeCollisionManager(model, geometry, placed)
        pool = pin.BroadPhaseManagerPool_DynamicAABBTreeCollisionManager(model, geometry, 1)
        return {
            "pinocchio, every pair": lambda q: [
                pin.computeCollisions(model, data, geometry, placed, row, True) for row in with_both_fingers(q)
            ],
            "pinocchio, manager": lambda q: [
                pin.computeCollisions(model, data, manager, row, True) for row in with_both_fingers(q)
            ],
            "pinocchio, manager, one call": lambda q: pin.computeCollisionsInParallel(
                1, pool, with_both_fingers(q).T, False
            ),
        }

    def clearances(self) -> Calls:
        return {"pinocchio, every pair": self.least_of_all, "pinocchio, coal's manager": self.least_by_manager}

    def least_of_all(self, q: Any, signed: bool = False) -> list[float]:
        for request in self.placed.distanceRequests:
            request.enable_signed_distance = signed
        arguments, results = (self.model, self.data, self.geometry, self.placed), self.placed.distanceResults
        return [results[pin.computeDistances(*arguments, row)].min_distance for row in with_both_fingers(q)]

    def least_by_manager(self, q: Any) -> list[float]:
        """pinocchio's managers give no distances. So coal's hold the obstacles, and pinocchio does the own pairs."""
        own = self.geometry.clone()
        for at in range(self.links, self.geometry.ngeoms):
            own.removeGeometryObject(self.geometry.geometryObjects[at].name)
        placed, poses = pin.GeometryData(own), [thing.placement for thing in self.geometry.geometryObjects]
        for request in placed.distanceRequests:
            request.enable_signed_distance = False
        things = [
            coal.CollisionObject(thing.geometry, pose.rotation, pose.translation)
            for thing, pose in zip(self.geometry.geometryObjects, poses, strict=True)
        ]
        links, obstacles = coal.DynamicAABBTreeCollisionManager(), coal.DynamicAABBTreeCollisionManager()
        for at, thing in enumerate(things):
            (links if at < self.links else obstacles).registerObject(thing)
        links.setup()
        obstacles.setup()
        found, callback, results = [], coal.DistanceCallBackDefault(), placed.distanceResults
        moving = list(zip(things, placed.oMg, strict=False))
        for row in with_both_fingers(q):
            least = results[pin.computeDistances(self.model, self.data, own, placed, row)].min_distance
            if least <= 0:
                found.append(least)
                continue
            for thing, pose in moving:
                thing.setTransform(pose)
                thing.computeAABB()
            links.update()
            links.distance(obstacles, callback)
            found.append(min(least, callback.data.result.min_distance))
        return found


class Fcl:
    """python-fcl has no kinematics, so it borrows pinocchio's."""

    def __init__(self, pinocchio: Pinocchio, boxes: Boxes) -> None:
        self.pinocchio = pinocchio
        shapes = [self.shape(link) for link in list(pinocchio.geometry.geometryObjects)[: pinocchio.links]]
        self.things = [fcl.CollisionObject(shape) for shape in shapes]
        self.own_pairs = [(self.things[a], self.things[b]) for a, b in pinocchio.own_pairs]
        self.boxes = [fcl.CollisionObject(fcl.Box(*(2 * np.array(half))), fcl.Transform(at)) for half, at in boxes]
        self.links, self.obstacles = fcl.DynamicAABBTreeCollisionManager(), fcl.DynamicAABBTreeCollisionManager()
        for manager, things in [(self.links, self.things), (self.obstacles, self.boxes)]:
            manager.registerObjects(things)
            manager.setup()

    @staticmethod
    def shape(link: Any) -> Any:
        if not link.meshPath.endswith(".stl"):
            return fcl.Box(*(2 * link.geometry.halfSide))
        mesh = trimesh.load_mesh(link.meshPath).convex_hull
        return fcl.Convex(mesh.vertices, len(mesh.faces), np.insert(mesh.faces, 0, 3, axis=1).ravel())

    def stand(self, row: Any) -> None:
        peer = self.pinocchio
        pin.updateGeometryPlacements(peer.model, peer.data, peer.geometry, peer.placed, row)
        for thing, pose in zip(self.things, peer.placed.oMg, strict=False):
            thing.setTransform(fcl.Transform(pose.rotation, pose.translation))
        self.links.update()

    def collides(self, q: Any) -> list[bool]:
        found, request = [], fcl.CollisionRequest()
        for row in with_both_fingers(q):
            self.stand(row)
            self.links.collide(self.obstacles, data := fcl.CollisionData(), fcl.defaultCollisionCallback)
            found.append(data.result.is_collision or any(fcl.collide(a, b, request) for a, b in self.own_pairs))
        return found

    def clearance(self, q: Any) -> list[float]:
        found, request = [], fcl.DistanceRequest()
        for row in with_both_fingers(q):
            self.stand(row)
            self.links.distance(self.obstacles, data := fcl.DistanceData(), fcl.defaultDistanceCallback)
            found.append(min(data.result.min_distance, *(fcl.distance(a, b, request) for a, b in self.own_pairs)))
        return found


def single_pairs(meshes: Path) -> dict[str, tuple[list[Callable[[], Any]], int]]:
    """For each kind of shape and query: our loop, coal's loop, and how many pairs each asks about."""
    link = meshes / "link3.stl"
    kinds = {
        "balls": (tp.Shape.ball(0.1), coal.Sphere(0.1)),
        "boxes": (tp.Shape.box([0.1, 0.05, 0.08]), coal.Box(0.2, 0.1, 0.16)),
        "links": (tp.load(link, convex=True), hull(link)),
    }
    return {
        f"{kind}, {query}": (loops, PAIRS) for kind, both in kinds.items() for query, loops in loops_of(*both).items()
    }


def loops_of(shape: tp.Shape, theirs: Any) -> dict[str, list[Callable[[], Any]]]:
    rng = np.random.default_rng(1)
    matrices = list(tp.Pose(rng.normal(size=(PAIRS, 3)) * 0.12, quaternion=rng.normal(size=(PAIRS, 4))).matrix)
    a, placed = shape.at(), [shape.at(matrix) for matrix in matrices]
    origin, poses = coal.Transform3s(), [coal.Transform3s(matrix[:3, :3], matrix[:3, 3]) for matrix in matrices]
    collide, measure = coal.ComputeCollision(theirs, theirs), coal.ComputeDistance(theirs, theirs)
    request, result, asked, measured = (
        coal.CollisionRequest(),
        coal.CollisionResult(),
        coal.DistanceRequest(),
        coal.DistanceResult(),
    )
    request.enable_contact = False
    # coal's functors do not keep their shapes alive.
    collide.shape = theirs
    measure.shape = theirs
    return {
        "verdict": [
            lambda: [a.touches(b) for b in placed],
            lambda: [result.clear() or collide(origin, pose, request, result) for pose in poses],
        ],
        "verdict from a matrix": [
            lambda: [a.touches(shape.at(matrix)) for matrix in matrices],
            lambda: [
                result.clear() or collide(origin, coal.Transform3s(matrix[:3, :3], matrix[:3, 3]), request, result)
                for matrix in matrices
            ],
        ],
        "distance": [
            lambda: [a.distance(b) for b in placed],
            lambda: [measured.clear() or measure(origin, pose, asked, measured) for pose in poses],
        ],
        "distance with points": [
            lambda: [a.separation(b) for b in placed],
            lambda: [
                measured.clear()
                or (measure(origin, pose, asked, measured), measured.getNearestPoint1(), measured.getNearestPoint2())
                for pose in poses
            ],
        ],
    }
