"""Rigid bodies, and the bounce of two."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import GROUPS, LIMIT, Floats, group_bits, number, numbers, vector
from ._placed import Placed
from ._pose import Pose, PoseLike
from ._results import Numbers
from ._shape import Shape, ShapeLike, as_placed

# What a body is given that its motion does not change. The names are those of a scene file.
LASTING_FIELDS = (
    *("fixed", "driven", "sensor", "rotation_locked", "mass", "density", "inertia", "center_of_mass"),
    *("force", "torque", "restitution", "friction", "groups", "meets"),
    *("rolling_friction", "spinning_friction", "linear_damping", "angular_damping", "surface_velocity", "one_way"),
)


class Body:
    """A rigid body at one instant. It cannot be changed, but `replace` makes one like it.

    `shape` is a placed shape, or a bare one at the origin. The other arguments are the fields of a scene file:

    - `velocity` of the centre of mass, and `spin`: a number in 2D, a world vector in 3D.
    - `mass` or `density` (1). `inertia` and `center_of_mass`, in the shape's frame, replace those of a uniform body.
    - A `fixed` body never moves, and a half-space always is one. A `driven` body keeps its velocity and spin.
    - A `sensor` reports what enters and leaves it, and pushes nothing. `rotation_locked` stops all turning.
    - `force` and `torque` are constant, in the world's axes.
    - `restitution` and `friction` override the world's. `groups` and `meets` are as in `Scene.set_groups`.
    - `rolling_friction` and `spinning_friction` are lengths that override the world's.
    - `linear_damping` and `angular_damping` are the rates at which its velocity and its spin decay.
    - `surface_velocity` makes it a conveyor, and `one_way` a platform that is solid only from that side. Both are in
      the shape's axes.
    """

    __slots__ = ("_core", "_given", "_shape")

    def __init__(
        self,
        shape: ShapeLike,
        *,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
        mass: float | None = None,
        density: float | None = None,
        inertia: ArrayLike | None = None,
        center_of_mass: ArrayLike | None = None,
        fixed: bool = False,
        driven: bool = False,
        sensor: bool = False,
        rotation_locked: bool = False,
        force: ArrayLike | None = None,
        torque: ArrayLike | None = None,
        restitution: float | None = None,
        friction: float | None = None,
        groups: Iterable[int] | None = None,
        meets: Iterable[int] | None = None,
        rolling_friction: float | None = None,
        spinning_friction: float | None = None,
        linear_damping: float | None = None,
        angular_damping: float | None = None,
        surface_velocity: ArrayLike | None = None,
        one_way: ArrayLike | None = None,
    ) -> None:
        placed = as_placed(shape, "shape")
        dimension, bits = placed.shape.dimension, group_bits(groups, meets)
        if mass is not None and density is not None:
            raise TypeError("give only one of mass and density")
        if fixed and driven:
            raise TypeError("give only one of fixed and driven")
        given: dict[str, Any] = {
            "mass": None if mass is None else number(mass, "mass"),
            "density": None if density is None else number(density, "density"),
            "inertia": None if inertia is None else numbers(inertia, "inertia").tolist(),
            "center_of_mass": None if center_of_mass is None else vector(center_of_mass, "center_of_mass", dimension),
            "fixed": bool(fixed) or (not driven and placed.shape._core.is_unbounded()),
            "driven": bool(driven),
            "sensor": bool(sensor),
            "rotation_locked": bool(rotation_locked),
            "force": None if force is None else vector(force, "force", dimension),
            "torque": None if torque is None else numbers(torque, "torque").tolist(),
            "restitution": None if restitution is None else number(restitution, "restitution", 0, 1),
            "friction": None if friction is None else number(friction, "friction"),
            "groups": None if groups is None else [group for group in range(GROUPS) if bits[0] >> group & 1],
            "meets": None if meets is None else [group for group in range(GROUPS) if bits[1] >> group & 1],
            "rolling_friction": None if rolling_friction is None else number(rolling_friction, "rolling_friction"),
            "spinning_friction": None if spinning_friction is None else number(spinning_friction, "spinning_friction"),
            "linear_damping": None if linear_damping is None else number(linear_damping, "linear_damping"),
            "angular_damping": None if angular_damping is None else number(angular_damping, "angular_damping"),
            "surface_velocity": None
            if surface_velocity is None
            else vector(surface_velocity, "surface_velocity", dimension),
            "one_way": None if one_way is None else vector(one_way, "one_way", dimension),
        }
        settings = {
            "velocity": [0.0] * dimension if velocity is None else vector(velocity, "velocity", dimension),
            "spin": _angular(spin, "spin", dimension),
            "force": given["force"] or [0.0] * dimension,
            "torque": _angular(torque, "torque", dimension),
            "inertia": None if inertia is None else _tensor(inertia, dimension),
            "groups": bits,
        }
        self._core = _core.Body(placed._single("shape"), given | settings)
        self._shape, self._given = placed.shape, lasting(given)

    @classmethod
    def _of(cls, core: _core.Body, shape: Shape, given: dict[str, Any]) -> Body:
        body = object.__new__(cls)
        body._core, body._shape, body._given = core, shape, given
        return body

    def replace(self, *, pose: PoseLike = None, **changes: Any) -> Body:
        """A body like this one, at another `pose` or with other arguments. None restores an argument's default."""
        given = dict(self._given)
        for one, other in [("mass", "density"), ("density", "mass"), ("fixed", "driven"), ("driven", "fixed")]:
            if changes.get(one):
                given.pop(other, None)
        placed = changes.pop("shape", self._shape)
        if pose is not None or not isinstance(placed, Placed):
            placed = as_placed(placed, "shape").shape.at(self.pose if pose is None else pose)
        return Body(placed, **(self._motion() | given | changes))

    @property
    def shape(self) -> Shape:
        """Its shape."""
        return self._shape

    @property
    def pose(self) -> Pose:
        """Where its shape stands."""
        return Pose._of(self._core.row())

    @property
    def placed(self) -> Placed:
        """Its shape as it stands, ready for queries."""
        return Placed(self._shape, self._shape._core.at(self._core.row()))

    @property
    def center(self) -> Floats:
        """Where its centre of mass is in the world."""
        return np.asarray(self._core.state()["center"])

    @property
    def velocity(self) -> Floats:
        """The velocity of its centre of mass."""
        return np.asarray(self._core.state()["velocity"])

    @property
    def spin(self) -> Numbers:
        """Radians in a unit of time: a number in 2D, a world vector in 3D."""
        return self._core.state()["spin"]

    @property
    def mass(self) -> float:
        """Its mass. A fixed or driven body has none, and so no momentum or energy."""
        return float(self._core.state()["mass"])

    @property
    def inertia(self) -> Numbers:
        """Its inertia about the centre of mass, in the shape's axes: a number in 2D, a matrix in 3D."""
        return self._core.state()["inertia"]

    @property
    def momentum(self) -> Floats:
        """Mass times velocity."""
        return np.asarray(self._core.state()["momentum"])

    @property
    def angular_momentum(self) -> Numbers:
        """Its angular momentum about the world's origin."""
        return self._core.state()["angular_momentum"]

    @property
    def kinetic_energy(self) -> float:
        """The energy of its travel and its spin."""
        return float(self._core.state()["kinetic_energy"])

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that it was given, other than its shape and motion, such as `fixed` and `friction`."""
        return copy.deepcopy(self._given)

    def to_dict(self) -> dict[str, Any]:
        """The body as in a scene file."""
        return self.placed.to_dict() | self._motion() | self.settings

    def _motion(self) -> dict[str, Any]:
        if self._given.get("fixed"):
            return {}
        return {"velocity": self.velocity.tolist(), "spin": np.asarray(self.spin).tolist()}

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._shape, self._core.row(), self._motion() | self._given)

    def __repr__(self) -> str:
        arguments = "".join(f", {name}={value}" for name, value in (self._motion() | self._given).items())
        return f"Body({self.placed!r}{arguments})"

    def _repr_svg_(self) -> str | None:
        return self.placed._repr_svg_()


@dataclass(slots=True, eq=False)
class Bounce:
    """Two bodies after an impact, and the momentum and angular momentum that went from `a` to `b`."""

    a: Body
    b: Body
    impulse: Floats
    angular_impulse: Numbers


def bounce(a: Body, b: Body, restitution: float = 1.0) -> Bounce | None:
    """Bounces two bodies off each other over their whole contact patch. None exactly where they do not touch.

    At restitution 1 without friction, momentum, angular momentum and energy are conserved to round-off.
    """
    found = as_body(a, "a")._core.bounce(as_body(b, "b")._core, number(restitution, "restitution", 0, 1))
    if found is None:
        return None
    return Bounce(Body._of(found[0], a._shape, a._given), Body._of(found[1], b._shape, b._given), *found[2])


def as_body(body: object, name: str) -> Body:
    """A body."""
    if not isinstance(body, Body):
        raise TypeError(f"{name} must be a Body, not {type(body).__name__}")
    return body


def lasting(fields: dict[str, Any]) -> dict[str, Any]:
    """Those of a body's fields that motion does not change, and that are not at their defaults."""
    return {name: fields[name] for name in LASTING_FIELDS if fields.get(name) is not None and fields[name] is not False}


def _unpickled(shape: Shape, row: list[float], arguments: dict[str, Any]) -> Body:
    return Body(Placed(shape, shape._core.at(row)), **arguments)


def _angular(value: object, name: str, dimension: int) -> list[float]:
    if value is None:
        return [0.0] * (1 if dimension == 2 else 3)
    return [number(value, name, -LIMIT)] if dimension == 2 else vector(value, name, 3)


def _tensor(inertia: ArrayLike, dimension: int) -> list[list[float]]:
    array = numbers(inertia, "inertia")
    if array.shape not in ([()] if dimension == 2 else [(), (3,), (3, 3)]):
        wanted = "a number" if dimension == 2 else "a number, three moments or a 3x3 matrix"
        raise ValueError(f"inertia must be {wanted}, not of the shape {array.shape}")
    return list((array if array.ndim == 2 else np.eye(3) * array).tolist())
