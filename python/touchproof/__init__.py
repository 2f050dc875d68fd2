"""Exact collision checks for robots, parts and outlines, and bounces that conserve, in 2D and 3D.

Build a `Shape`, stand it at one pose or a million, and ask the `Placed` shape:

>>> shelf, ball = Shape.box([0.4, 0.2, 0.25]).at(), Shape.ball(0.125)
>>> shelf.distance(ball.at([0, 0, 0.5]))
0.125
>>> shelf.touches(ball.at([[0, 0, 0.375], [0, 0, 0.376]]))
array([ True, False])

A `Scene` holds many shapes, a `Robot` comes from a URDF, and a `World` moves bodies. No tolerance decides a verdict.
The one exception is a curved solid (cylinder, cone, ellipsoid) within 1e-9 of size of tangency, which may be said to
touch without a proof.
"""

from ._body import Body, Bounce, bounce
from ._character import Character, CharacterContact, Slide
from ._core import VERSION
from ._events import (
    Contact,
    ContactBegan,
    ContactEnded,
    Event,
    Impact,
    JointBroke,
    Ledger,
    SensorEntered,
    SensorLeft,
    StallError,
    Totals,
)
from ._files import from_dict, load, load_parts, load_points, query
from ._joint import Joint, Joints
from ._placed import Placed
from ._pose import Pose
from ._results import (
    Axis,
    Clearance,
    Drawing,
    Hit,
    MassProperties,
    NearestPoint,
    Proof,
    ProofStep,
    Separation,
    SharedRegion,
)
from ._robot import Robot
from ._robot_results import MotionHit, NearPairs
from ._scene import Scene
from ._sensors import depth_to_points
from ._shape import Shape
from ._world import World

__version__ = VERSION
__all__ = [
    "Axis",
    "Body",
    "Bounce",
    "Character",
    "CharacterContact",
    "Clearance",
    "Contact",
    "ContactBegan",
    "ContactEnded",
    "Drawing",
    "Event",
    "Hit",
    "Impact",
    "Joint",
    "JointBroke",
    "Joints",
    "Ledger",
    "MassProperties",
    "MotionHit",
    "NearPairs",
    "NearestPoint",
    "Placed",
    "Pose",
    "Proof",
    "ProofStep",
    "Robot",
    "Scene",
    "SensorEntered",
    "SensorLeft",
    "Separation",
    "Shape",
    "SharedRegion",
    "Slide",
    "StallError",
    "Totals",
    "World",
    "bounce",
    "depth_to_points",
    "from_dict",
    "load",
    "load_parts",
    "load_points",
    "query",
]
