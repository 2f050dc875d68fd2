"""Robots from URDF."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, blaming, floats, frozen, number, numbers, text, warn, whole
from ._files import PathLike
from ._placed import Placed
from ._pose import Pose, PoseLike, pose_rows, single_row
from ._results import Clearance, Verdicts
from ._robot_results import MotionHit, NearPairs
from ._rows import ask, columns, keyed, verdicts
from ._scene import Scene
from ._sensors import point_array
from ._shape import Shape, ShapeLike, as_placed
from ._urdf import Blueprint, Joined, Single, source

Configuration: TypeAlias = ArrayLike | Mapping[str, ArrayLike] | str

MOST_SAMPLES = 10**8


class Robot:
    """A robot from a URDF, the objects that it holds and the obstacles around it. All have distinct names.

    `urdf` and `srdf` are each a path or the text itself. A xacro template is expanded, with `xacro_args`, where the
    package `xacro` is installed. Relative paths in a text start at `folder`. `package://name/path` is looked for in
    `packages[name]`, along ROS_PACKAGE_PATH and AMENT_PREFIX_PATH, in the folders around the URDF, and last, with a
    warning, by its file name. Visual meshes are never opened. A pickle holds the meshes, so it needs no file.

    A configuration `q` has a value for each of `joint_names`, in radians and metres. Queries take one, an array, a dict
    by name or the name of one of `states`, and many take an array of poses as the `base`. The joints in `locked` stay
    at their values. With `virtual_joint`, the SRDF's planar or floating one moves the robot.

    Links are checked against each obstacle and each other, except for those joined only by fixed joints, and those
    that the `srdf` disables or, without one, that are adjacent. Meshes are solids, or with `hulls` their convex hulls.
    """

    def __init__(
        self,
        urdf: PathLike,
        srdf: PathLike | None = None,
        *,
        packages: Mapping[str, PathLike] | None = None,
        hulls: bool = False,
        padding: float = 0.0,
        self_padding: float = 0.0,
        locked: Mapping[str, float] | None = None,
        virtual_joint: bool | None = None,
        folder: PathLike | None = None,
        xacro_args: Mapping[str, object] | None = None,
    ) -> None:
        sources = source(urdf, "urdf"), None if srdf is None else source(srdf, "srdf")
        self._build(Single.read(*sources, folder, packages, xacro_args, locked, virtual_joint, bool(hulls)))
        self.padding, self.self_padding = padding, self_padding
        for warning in self._core.warnings():
            warn(f"{'the URDF' if isinstance(sources[0], str) else sources[0]}: {warning}")

    @classmethod
    def joined(cls, robots: Mapping[str, Robot]) -> Robot:
        """One robot made of several that move at once, each at its `base` and with what it holds.

        A configuration is theirs end to end, and each of their names gets its robot's key in front, as in `left/elbow`.
        All pairs between robots are checked, with `self_padding`. Add obstacles to the result, not to the members.
        """
        for key, robot in robots.items():
            if not isinstance(robot, Robot):
                raise TypeError(f"robots[{key!r}] must be a Robot, not {type(robot).__name__}")
            if robot.obstacles:
                raise ValueError(f"{key!r} has obstacles; add them after joining the robots")
        new = cls.__new__(cls)
        new._build(Joined([(text(key, "each key"), it._blueprint, it._core.base()) for key, it in robots.items()]))
        paddings, self_paddings, tolerances = zip(*(robot._core.margins() for robot in robots.values()), strict=True)
        new._core.set_margins(max(paddings), max(self_paddings), min(tolerances))
        for key, robot in robots.items():
            for name, (placed, link) in robot._objects.items():
                new.hold(f"{key}/{name}", placed, f"{key}/{link}")
            for a, b, ignored in robot._rules():
                new.ignore(f"{key}/{a}", f"{key}/{b}", ignored)
        return new

    def _build(self, blueprint: Blueprint) -> None:
        self._blueprint, self._core = blueprint, blueprint.build()
        self._joints = [name for name, _ in self._core.joints()]
        # Each obstacle in the world, and each held object in its link.
        self._objects: dict[str, tuple[Placed, str | None]] = {}
        # Whether a pair is ignored, under both of its names.
        self._ignored: dict[str, dict[str, bool]] = {}

    @property
    def name(self) -> str:
        """Its name in the URDF."""
        return self._core.name()

    @property
    def joint_names(self) -> list[str]:
        """The values of a configuration, depth first from the root. Fixed, mimic and locked joints have none."""
        return list(self._joints)

    @property
    def groups(self) -> dict[str, list[str]]:
        """The SRDF's groups, each with those of `joint_names` that it has."""
        return self._core.groups()

    @property
    def states(self) -> dict[str, dict[str, float]]:
        """The SRDF's named states, each with the values that it sets. Namesakes are called `group/name`."""
        return self._core.states()

    @property
    def limits(self) -> Floats:
        """The lowest and the highest value of each joint, as two rows. No query enforces them."""
        return frozen(np.array([limits for _, limits in self._core.joints()]).reshape(-1, 2).T)

    @property
    def link_names(self) -> list[str]:
        """Every link, the root first."""
        return self._core.links()

    @property
    def self_pairs(self) -> list[tuple[str, str]]:
        """The pairs of links and held objects that are checked against each other."""
        return self._core.self_pairs()

    @property
    def obstacles(self) -> dict[str, Placed]:
        """A copy of the list of obstacles, by name."""
        return {name: placed for name, (placed, link) in self._objects.items() if link is None}

    @property
    def base(self) -> Pose:
        """Where the root link stands. It can be set."""
        return Pose._of(self._core.base())

    @base.setter
    def base(self, pose: PoseLike) -> None:
        self._core.set_base(single_row(3, pose, "base"))

    @property
    def padding(self) -> float:
        """How near an obstacle counts as a collision. It can be set."""
        return self._core.margins()[0]

    @padding.setter
    def padding(self, padding: float) -> None:
        self._core.set_margins(number(padding, "padding"), self.self_padding, self.motion_tolerance)

    @property
    def self_padding(self) -> float:
        """How near its own links and held objects count as colliding. It can be set."""
        return self._core.margins()[1]

    @self_padding.setter
    def self_padding(self, padding: float) -> None:
        self._core.set_margins(self.padding, number(padding, "self_padding"), self.motion_tolerance)

    @property
    def motion_tolerance(self) -> float:
        """A motion that comes this near to a collision may be said to collide. It starts at 1e-5, and can be set."""
        return self._core.margins()[2]

    @motion_tolerance.setter
    def motion_tolerance(self, tolerance: float) -> None:
        self._core.set_margins(self.padding, self.self_padding, number(tolerance, "motion_tolerance"))

    def add_obstacle(self, name: str, shape: ShapeLike, *, ignore: Iterable[str] = ()) -> None:
        """Stands a placed shape in the world. `ignore` names links that may touch it, as a base does its table."""
        self._add(name, shape, None, ignore)

    def hold(self, name: str, shape: ShapeLike, link: str, *, ignore: Iterable[str] = ()) -> None:
        """Fixes a shape to a link, placed in the link's frame. `ignore` names the fingers that grip it."""
        self._add(name, shape, text(link, "link"), ignore)

    def move_obstacle(self, name: str, pose: PoseLike) -> None:
        """Moves an obstacle."""
        row = single_row(3, pose)
        self._core.move_obstacle(text(name, "name"), row)
        self._objects[name] = self._objects[name][0].shape.at(Pose._of(row)), None

    def remove(self, name: str) -> None:
        """Takes away an obstacle or a held object."""
        self._core.remove(text(name, "name"))
        del self._objects[name]
        for other in self._ignored.pop(name, {}).keys() - {name}:
            del self._ignored[other][name]

    def ignore(self, a: str, b: str, ignored: bool = True) -> None:
        """Sets whether two links, held objects or obstacles take no notice of each other, whatever the SRDF says."""
        self._core.set_ignored(text(a, "a"), text(b, "b"), bool(ignored))
        self._note_ignored(a, b, bool(ignored))

    def ignorable_pairs(self, samples: int = 10_000, margin: float = 0.02) -> dict[tuple[str, str], str]:
        """Those of `self_pairs` that need no check, each with its reason. Pass them to `ignore`, or see `to_srdf`.

        They are "Adjacent", collide in 95% of the samples ("Always"), or are within `margin` of colliding in none
        ("Never"). The last is no proof.
        """
        return {(a, b): reason for a, b, reason in self._core.ignorable_pairs(_sampling(samples, margin))}

    def to_srdf(self, samples: int | None = 10_000, margin: float = 0.02) -> str:
        """An SRDF that disables the pairs that are not checked now and, unless `samples` is None, `ignorable_pairs`.

        It keeps the groups, states and other elements of the robot's own.
        """
        return self._core.to_srdf(None if samples is None else _sampling(samples, margin))

    def sample(self, count: int | None = None, *, seed: Any = None) -> Floats:
        """Uniform configurations within the limits. A joint without limits goes from -pi to pi."""
        lowest, highest = self._ranges()
        return np.random.default_rng(seed).uniform(lowest, highest, None if count is None else (count, len(lowest)))

    def configuration(self, values: Mapping[str, ArrayLike] | str, rest: Configuration | None = None) -> Floats:
        """The configuration with these values, or those of a named state. Arrays broadcast.

        The other joints are as in `rest`, or else as near to zero as their limits allow. Fixed and mimic joints may be
        named too, as in a JointState message, and are passed over.
        """
        if isinstance(values, str):
            if values not in (states := self.states):
                raise ValueError(f"no state is named {values!r}; the SRDF has {', '.join(states) or 'none'}")
            values = states[values]
        known = self._rows(np.clip(0, *self.limits) if rest is None else rest, "rest")
        indices = {name: self._core.joint_index(text(name, "a joint's name")) for name in values}
        given = {at: numbers(values[name], name) for name, at in indices.items() if at is not None}
        shape = np.broadcast_shapes(known.shape[:-1], *(column.shape for column in given.values()))
        q = np.array(np.broadcast_to(known, (*shape, len(self._joints))), order="C")
        for at, column in given.items():
            q[..., at] = column
        return q

    def collides(self, q: Configuration, *, base: PoseLike = None, threads: int | None = None) -> Verdicts:
        """Whether any pair touches, or is within its padding."""
        rows = self._floats(q, "q")
        if base is None and rows.shape == (len(self._joints),):
            return self._core.collides(rows.tolist())
        return verdicts(ask(self._core.verdicts, self._operands(base, q=rows), threads, "q"))

    def colliding_pairs(self, q: Configuration) -> list[tuple[str, str]]:
        """Every pair that collides at one configuration."""
        return self._core.colliding_pairs(self._single(q))

    def clearance(
        self, q: Configuration, *, deepest: bool = False, base: PoseLike = None, threads: int | None = None
    ) -> Clearance:
        """The pair with the smallest gap, with both names and both world points. Padding plays no part in it.

        If any pairs touch, it is one of those, and the distance is minus its depth. `deepest` finds the deepest of
        them, as an optimiser needs, and takes several times as long there.
        """
        rows = self._floats(q, "q")
        if base is None and rows.shape == (len(self._joints),):
            found = self._core.clearance(rows.tolist(), bool(deepest))
            return Clearance._none(3) if found is None else Clearance(found[0], found[1], *found[2])
        table, names = ask(partial(self._core.clearances, bool(deepest)), self._operands(base, q=rows), threads, "q")
        return Clearance(keyed(table[..., 0], names), keyed(table[..., 1], names), *columns(table[..., 2:], 3, 3))

    def near_pairs(
        self,
        q: Configuration,
        margin: float,
        *,
        self_margin: float | None = None,
        only: Literal["self", "world"] | None = None,
        base: PoseLike = None,
        threads: int | None = None,
    ) -> NearPairs:
        """Every pair within a margin, with its distance, points, normal and gradient in the configuration.

        Its own pairs take `self_margin` if that is given. `only` leaves out the other kind. Padding plays no part.
        """
        if only not in (None, "self", "world"):
            raise ValueError(f"only must be 'self', 'world' or None, not {only!r}")
        world = number(margin, "margin")
        own = world if self_margin is None else number(self_margin, "self_margin")
        call = partial(self._core.near_pairs, [None if only == "self" else world, None if only == "world" else own])
        return NearPairs._of(*ask(call, self._operands(base, q=q), threads, "q"), len(self._joints))

    def motion_collides(
        self, q0: Configuration, q1: Configuration, *, base: PoseLike = None, threads: int | None = None
    ) -> Verdicts:
        """Whether it collides anywhere on the straight line from `q0` to `q1`. Angles are not wrapped.

        False is certain: nothing is missed between samples, however thin. True means that it collides, or comes within
        `motion_tolerance` of that. For a path, see `first_hit`.
        """
        start, end = self._floats(q0, "q0"), self._floats(q1, "q1")
        if base is None and threads is None and start.shape == end.shape == (len(self._joints),):
            try:
                return self._core.motion_collides(start.tolist(), end.tolist())
            except ValueError:
                pass  # The general path names the argument.
        return verdicts(ask(self._core.motions, self._operands(base, q0=start, q1=end), threads))

    def first_hit(self, path: Configuration, *, base: PoseLike = None, threads: int | None = None) -> MotionHit:
        """Where a path of straight motions first collides, as surely as `motion_collides` tells whether it does.

        `path` has a row for each waypoint, so one motion is `[q0, q1]`. Further axes in front make an array of paths.
        """
        if isinstance(path, list | tuple) and any(isinstance(waypoint, str | Mapping) for waypoint in path):
            path = np.array([self._single(waypoint) for waypoint in path])
        waypoints = self._rows(path, "path")
        if waypoints.ndim < 2 or not waypoints.shape[-2]:
            raise ValueError(f"path must have a row for each waypoint, but has the shape {waypoints.shape}")
        *paths, count, width = waypoints.shape
        operands = {"path": waypoints.reshape(*paths, count * width), **self._operands(base)}
        return MotionHit._of(*ask(partial(self._core.first_hits, count), operands, threads, "path"), waypoints)

    def link_poses(self, q: Configuration, *, base: PoseLike = None, threads: int | None = None) -> dict[str, Pose]:
        """Where each link stands."""
        table, names = ask(self._core.link_poses, self._operands(base, q=q), threads, "q"), self.link_names
        return dict(zip(names, map(Pose._of, np.split(table, len(names), axis=-1)), strict=True))

    def without_own_points(self, q: Configuration, points: Any, margin: float, *, sensor: PoseLike = None) -> Floats:
        """A copy of the points in which those within `margin` of a link or held object are NaN.

        They are in the frame of a sensor with this pose, or else in the world's. A margin above the cloud's radius
        plus the `padding` leaves the robot free of the cloud at `q`.
        """
        left = point_array(points, 3)
        pose = single_row(3, sensor, "sensor")
        self._core.remove_own_points(self._single(q), left.reshape(-1, 3), pose, number(margin, "margin"))
        return left

    def scene(self, q: Configuration) -> Scene:
        """The links, held objects and obstacles at one configuration, with the same pairs: for pictures and proofs."""
        poses, shapes = self.link_poses(self._single(q)), dict(self._link_shapes)
        for name, (placed, link) in self._objects.items():
            if link is not None:
                poses[name], shapes[name] = poses[link], Shape.compound([placed])
        scene = Scene({name: shape.at(poses[name]) for name, shape in shapes.items()}, dimension=3)
        for name, placed in self.obstacles.items():
            scene.add(placed, name, groups=[0], meets=[1])
        checked, own = set(map(frozenset, self.self_pairs)), list(shapes)
        skipped = [(a, b) for at, a in enumerate(own) for b in own[:at] if frozenset((a, b)) not in checked]
        named = [(a, b) for a, b, ignored in self._rules() if ignored and a != b and a in scene and b in scene]
        for a, b in [*skipped, *named]:
            scene.ignore(a, b)
        return scene

    @cached_property
    def _link_shapes(self) -> dict[str, Shape]:
        shapes = self._blueprint.link_shapes()
        return {name: shapes[name] for name in self.link_names if name in shapes}

    def __getstate__(self) -> tuple[Any, ...]:
        return self._blueprint, self.base, self._core.margins(), self._objects, self._rules()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        blueprint, base, margins, objects, ignored = state
        self._build(blueprint)
        self.base = base
        self._core.set_margins(*margins)
        for name, (placed, link) in objects.items():
            self._add(name, placed, link, ())
        for rule in ignored:
            self.ignore(*rule)

    def __repr__(self) -> str:
        counts = f"{len(self._joints)} joints, {len(self.link_names)} links, {len(self.obstacles)} obstacles"
        return f"<Robot {self.name!r}: {counts}>"

    def _repr_svg_(self) -> str | None:
        return self.scene(np.clip(0, *self.limits))._repr_svg_()

    def _add(self, name: str, shape: ShapeLike, link: str | None, ignore: Iterable[str]) -> None:
        placed = as_placed(shape, "shape", 3)
        others = [text(other, "each of ignore") for other in ([ignore] if isinstance(ignore, str) else ignore)]
        self._core.add(text(name, "name"), placed._single("shape"), link, others)
        self._objects[name] = placed, link
        for other in others:
            self._note_ignored(name, other, True)

    def _note_ignored(self, a: str, b: str, ignored: bool) -> None:
        self._ignored.setdefault(a, {})[b] = self._ignored.setdefault(b, {})[a] = ignored

    def _rules(self) -> list[tuple[str, str, bool]]:
        return [(a, b, ignored) for a, others in self._ignored.items() for b, ignored in others.items() if a <= b]

    def _ranges(self) -> Floats:
        """The limits, with a full turn where one is missing."""
        lowest, highest = self.limits
        lowest = np.where(np.isinf(lowest), np.where(np.isinf(highest), -np.pi, highest - 2 * np.pi), lowest)
        return np.array([lowest, np.where(np.isinf(highest), lowest + 2 * np.pi, highest)])

    def _floats(self, q: Any, name: str) -> Floats:
        # The test for a Mapping is slow, so the usual types skip it.
        if isinstance(q, (np.ndarray, list)) or not isinstance(q, str | Mapping):
            return floats(q, name)
        with blaming(name):
            rows = self.configuration(q)
            given = self.states[q] if isinstance(q, str) else q
            if missing := [joint for joint in self._joints if joint not in given]:
                raise ValueError(f"it has no value for {', '.join(missing)}; `configuration` can fill in the rest")
        return rows

    def _rows(self, q: Configuration, name: str) -> Floats:
        rows = self._floats(q, name)
        if rows.shape[-1:] != (len(self._joints),):
            wanted = f"{len(self._joints)} values in each row ({', '.join(self._joints)})"
            raise ValueError(f"{name} must have {wanted}, but has the shape {rows.shape}")
        return numbers(rows, name, len(self._joints)) if self._joints else rows

    def _operands(self, base: PoseLike, **configurations: Configuration) -> dict[str, Floats]:
        rows = {name: self._rows(q, name) for name, q in configurations.items()}
        return rows if base is None else {**rows, "base": pose_rows(3, base, "base")}

    def _single(self, q: Configuration) -> list[float]:
        rows = self._rows(q, "q")
        if rows.ndim != 1:
            raise ValueError(f"q must be one configuration here, not an array of the shape {rows.shape}")
        return list(rows.tolist())


def _sampling(samples: int, margin: float) -> tuple[int, float]:
    if not 1 <= whole(samples, "samples") <= MOST_SAMPLES:
        raise ValueError(f"samples must be from 1 to {MOST_SAMPLES}, not {samples}")
    return whole(samples, "samples"), number(margin, "margin")
