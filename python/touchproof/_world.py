"""Bodies that move from impact to impact, and rest, slide and roll on each other."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import LIMIT, Floats, Key, as_key, blaming, group_bits, number, vector, warn
from ._body import Body, as_body, lasting
from ._events import EVENT_TYPES, Contact, Event, Ledger, StallError, Totals
from ._files import PathLike, body_keys, dumped, existing, rebuilt
from ._joint import Joint, Joints
from ._keyed import Keyed
from ._placed import MOST_DRAWN, Placed
from ._pose import Pose, checked_dimension, pose_rows
from ._results import Hit
from ._rows import ask, cast_terms, hits, keyed, motions, rays, thread_limit
from ._scene import Groups
from ._shape import Shape, ShapeLike, as_placed, warned

Excluded = Key | Iterable[Key]


class World(Keyed[Body]):
    """Rigid bodies in motion, as a mapping from names or numbers to each `Body` as it stands now.

    Flight and frictionless impacts at restitution 1 conserve energy, momentum and angular momentum to round-off, and
    nothing tunnels. `restitution` and the three frictions apply between bodies that have none of their own. The
    dimension is that of gravity, or else of the first body.
    """

    def __init__(
        self,
        bodies: Mapping[Any, Body] | Iterable[Body] = (),
        *,
        gravity: ArrayLike | None = None,
        restitution: float = 1.0,
        friction: float = 0.0,
        time: float = 0.0,
        dimension: int | None = None,
        joints: Mapping[Any, Joint] | Iterable[Joint] = (),
        rolling_friction: float = 0.0,
        spinning_friction: float = 0.0,
        accuracy: float = 1e-5,
    ) -> None:
        super().__init__()
        lengths = () if dimension is None else (checked_dimension(dimension),)
        pull = [0.0] * max(lengths, default=3) if gravity is None else vector(gravity, "gravity", *lengths)
        laws = number(restitution, "restitution", 0, 1), number(friction, "friction"), number(time, "time", -LIMIT)
        resistances = number(rolling_friction, "rolling_friction"), number(spinning_friction, "spinning_friction")
        self._core = _core.World(pull, *laws, (*resistances, number(accuracy, "accuracy")))
        self._is_settled = gravity is not None or dimension is not None
        self._described: dict[Key, tuple[Shape, dict[str, Any]]] = {}
        self._has_run = False
        self._next_joint = 0
        self._fill(bodies)
        self.joints.update(joints.items() if isinstance(joints, Mapping) else enumerate(joints))

    @classmethod
    def load(cls, path: PathLike) -> World:
        """The world of a scene file or, where there is no such file, the shipped scene of this name, such as "pile"."""
        shipped = _core.shipped_scene(path) if isinstance(path, str) and not os.path.exists(path) else None
        if shipped is not None:
            return cls.from_dict(json.loads(shipped))
        file = existing(path, "path")
        return cls._read(*_core.read_scene(file, "", True), json.loads(_core.read_json(file)))

    @classmethod
    def from_dict(cls, scene: Mapping[str, Any]) -> World:
        """The world that a dict of the scene format describes. One from `to_dict` goes on bit for bit."""
        text = dumped(scene)
        return cls._read(*_core.read_scene(None, text, True), json.loads(text))

    @staticmethod
    def shipped() -> list[str]:
        """The names of the scenes that `load` has without a file."""
        return _core.shipped_scenes()

    @classmethod
    def _read(cls, dimension: int, described: list[Any], core: _core.World, scene: dict[str, Any]) -> World:
        world, bodies = cls(dimension=dimension), scene["bodies"]
        world._core, world._has_run = core, "resume" in scene
        for index, (key, placed, body) in enumerate(zip(body_keys(bodies), rebuilt(described), bodies, strict=True)):
            is_floor = {"fixed": True} if placed.shape._core.is_unbounded() else {}
            world._described[key] = warned(placed.shape, repr(key)), lasting(body | is_floor)
            world._indices[key] = index
            core.set_key(index, key)
        core.set_joint_keys(body_keys(scene.get("joints") or []))
        return world

    def to_dict(self) -> dict[str, Any]:
        """The world as `touchproof simulate --json` prints it."""
        shapes = [(index, dumped(self._described[key][0])) for key, index in self._indices.items()]
        return dict(json.loads(self._core.to_json(shapes)))

    @property
    def dimension(self) -> int:
        """2 or 3."""
        return len(self.gravity)

    @property
    def time(self) -> float:
        """What its clock shows."""
        return self._core.laws()[3]

    @property
    def gravity(self) -> Floats:
        """The acceleration of free flight. Setting it wakes every body."""
        gravity = self._core.laws()[0]
        gravity.flags.writeable = False
        return gravity

    @gravity.setter
    def gravity(self, gravity: ArrayLike) -> None:
        core = self._core_for(len(vector(gravity, "gravity")))
        core.set_gravity(vector(gravity, "gravity", len(core.laws()[0])))
        self._core, self._is_settled = core, True

    @property
    def restitution(self) -> float:
        """From 0 to 1."""
        return self._core.laws()[1]

    @restitution.setter
    def restitution(self, restitution: float) -> None:
        self._core.set_restitution(number(restitution, "restitution", 0, 1))

    @property
    def friction(self) -> float:
        """Coulomb's coefficient."""
        return self._core.laws()[2]

    @friction.setter
    def friction(self, friction: float) -> None:
        self._core.set_friction(number(friction, "friction"))

    @property
    def rolling_friction(self) -> float:
        """A length: a contact resists rolling with a torque of up to this times its normal force."""
        return self._core.laws()[4][0]

    @rolling_friction.setter
    def rolling_friction(self, length: float) -> None:
        self._core.set_rolling_friction(number(length, "rolling_friction"), self.spinning_friction)

    @property
    def spinning_friction(self) -> float:
        """The same for spin about a contact's normal, in 3D."""
        return self._core.laws()[4][1]

    @spinning_friction.setter
    def spinning_friction(self, length: float) -> None:
        self._core.set_rolling_friction(self.rolling_friction, number(length, "spinning_friction"))

    @property
    def accuracy(self) -> float:
        """About how far the energy of a mechanism without losses may stray, as a share. From 1e-10 to 0.1."""
        return self._core.laws()[4][2]

    @accuracy.setter
    def accuracy(self, accuracy: float) -> None:
        self._core.set_accuracy(number(accuracy, "accuracy"))

    @property
    def joints(self) -> Joints:
        """Its joints, as a mapping to read and edit."""
        return Joints(self)

    @property
    def poses(self) -> Pose:
        """Where every body stands, in the world's order."""
        return Pose._of(self._states()[:, :-6])

    @property
    def velocities(self) -> Floats:
        """The velocity of every body."""
        return self._states()[:, -6:-3][:, : self.dimension]

    @property
    def spins(self) -> Floats:
        """The spin of every body."""
        return self._states()[:, -1] if self.dimension == 2 else self._states()[:, -3:]

    @property
    def ledger(self) -> Ledger:
        """The books as they stand."""
        text, collisions = self._core.ledger()
        entries: dict[str, Any] = json.loads(text)
        entries |= {name: _totals(**entry) for name, entry in entries.items() if isinstance(entry, dict)}
        return Ledger(**entries, collisions=collisions)

    def add(self, body: Body, key: Key | None = None) -> Key:
        """Adds a body under a new key, or else under the next number, and returns that."""
        return self._add_under(key, lambda free: self.__setitem__(free, body))

    def apply_impulse(self, key: Key, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """Gives a free body this momentum, at a world point or else at its centre of mass, and wakes it."""
        index = self._index(key)
        at = vector(self[key].center if point is None else point, "point", self.dimension)
        self._core.apply_impulse(index, vector(impulse, "impulse", self.dimension), at)

    def is_asleep(self, key: Key) -> bool:
        """Whether a body has come to rest, and costs nothing until it is disturbed."""
        return self._core.is_asleep(self._index(key))

    def contacts(self, key: Key) -> list[Contact]:
        """The points at which a body rests, slides or rolls on others, with their forces. One in flight has none."""
        return [Contact(*fields) for fields in self._core.contacts(self._index(key))]

    def overlaps(self) -> list[tuple[Key, Key, float]]:
        """The pairs that are inside each other, and how deep. A world runs with them too, and warns at its start."""
        return self._core.overlaps()

    def touching(
        self,
        probe: ShapeLike,
        *,
        within: float = 0.0,
        exclude: Excluded = (),
        sensors: bool = False,
        groups: Groups = None,
        meets: Groups = None,
    ) -> list[Key]:
        """The bodies that touch a probe as they stand, or are `within` a distance of it.

        `exclude` leaves out one key or several, and `sensors` count only if asked for. With `groups` or `meets`, only
        the bodies count that a body in those groups would meet.
        """
        placed = as_placed(probe, "probe")
        core, wanted = self._asked_by(placed.shape.dimension, "probe"), self._filter(exclude, sensors, groups, meets)
        return _core.world_near(core, placed._single("probe"), number(within, "within"), wanted)

    def cast_ray(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_time: ArrayLike = np.inf,
        *,
        exclude: Excluded = (),
        sensors: bool = False,
        groups: Groups = None,
        meets: Groups = None,
        threads: int | None = None,
    ) -> Hit:
        """The first body that `origin + time * direction` meets, for one ray or an array.

        The filters are those of `touching`.
        """
        call = partial(_core.world_cast_ray, self._core, self._filter(exclude, sensors, groups, meets))
        return self._hits(ask(call, rays(origin, direction, max_time, self.dimension), threads), self.dimension)

    def cast_shape(
        self,
        probe: Placed,
        duration: ArrayLike,
        *,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
        margin: ArrayLike = 0,
        sliding: bool = False,
        exclude: Excluded = (),
        sensors: bool = False,
        groups: Groups = None,
        meets: Groups = None,
        threads: int | None = None,
    ) -> Hit:
        """The first body that a probe meets within `duration`, while the bodies stand still.

        The options are those of `Placed.time_of_impact`, and the filters those of `touching`.
        """
        probe = probe if isinstance(probe, Placed) else as_placed(probe, "probe")
        dimension, wanted = probe.shape.dimension, self._filter(exclude, sensors, groups, meets)
        call = partial(_core.world_cast_shape, self._asked_by(dimension, "probe"), wanted, probe.shape._core)
        operands = {
            "probe": pose_rows(dimension, probe.pose, "probe"),
            "motion": motions("", velocity, spin, dimension),
            "duration": cast_terms(duration, margin, sliding),
        }
        return self._hits(ask(call, operands, threads), dimension)

    def advance(self, duration: float, *, events: bool = True, threads: int | None = None) -> list[Event]:
        """Moves on by `duration`. See `advance_to`."""
        # The clock keeps what rounding drops from the sum of the durations, so that sixty sixtieths make one.
        terms = [self.time, self._core.clock_remainder(), number(duration, "duration")]
        time = max(math.fsum(terms), self.time)
        return self._run(number(time, "time", self.time), math.fsum([*terms, -time]), events, threads)

    def advance_to(self, time: float, *, events: bool = True, threads: int | None = None) -> list[Event]:
        """Moves on until the clock shows `time`, and returns what happened, in order, unless `events` is False.

        It raises `StallError` if it cannot get there. After that, or Ctrl-C, the world stands at the time reached.
        Separate heaps and mechanisms are solved on every core, or on at most `threads`, to the same bits.
        """
        return self._run(number(time, "time", self.time), 0.0, events, threads)

    def _run(self, time: float, remainder: float, events: bool, threads: int | None) -> list[Event]:
        most_threads = thread_limit(threads)
        if not self._has_run and (overlaps := self.overlaps()):
            a, b, depth = overlaps[0]
            others = f", as do {len(overlaps) - 1} more pairs" if len(overlaps) > 1 else ""
            warn(f"{a!r} and {b!r} start overlapping, by {depth:.2e}{others}")
        arrived = False
        happened: list[Event] = []
        while not arrived:
            found, arrived, stall = self._core.run((time, remainder), bool(events), most_threads)
            self._has_run = True
            happened += [EVENT_TYPES[kind](*fields) for kind, *fields in found]
            if stall is not None:
                raise StallError(self.time, *stall, happened)
        return happened

    def to_svg(self) -> str:
        """A picture of the world as it stands. Fixed bodies are grey."""
        figures = [(str(key), body.placed._single("body"), "fixed" not in body._given) for key, body in self.items()]
        return _core.picture(self.dimension, f"bodies: {len(self)}, time: {self.time:g}", figures, [], self._core)

    def __getitem__(self, key: Key) -> Body:
        return Body._of(self._core.body(self._indices[key]), *self._described[key])

    def __setitem__(self, key: Key, body: Body) -> None:
        """Adds a body, or puts it in another's place."""
        key = as_key(key)
        core = self._core_for(as_body(body, f"the body {key!r}").shape.dimension)
        if self._is_settled and body.shape.dimension != self.dimension:
            raise ValueError(f"the body {key!r} is {body.shape.dimension}D, and the world is {self.dimension}D")
        with blaming(f"the body {key!r}"):
            if key in self._indices:
                core.replace(self._indices[key], body._core)
            else:
                self._indices[key] = core.add(key, body._core)
        self._core, self._is_settled = core, True
        self._described[key] = body.shape, body._given

    def __delitem__(self, key: Key) -> None:
        self._core.remove(self._indices[key])
        del self._indices[key], self._described[key]

    def __getstate__(self) -> tuple[Any, ...]:
        bodies = {key: self[key] for key in sorted(self, key=self._indices.__getitem__)}
        rest = self._is_settled, self._has_run, self._next_key, self._next_joint
        return self._core.laws(), bodies, dict(self.joints), list(self), self._core.snapshot(), rest

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (gravity, restitution, friction, time, fine), bodies, joints, order, snapshot, rest = state
        laws = dict(zip(("rolling_friction", "spinning_friction", "accuracy"), fine, strict=True))
        laws |= {"gravity": gravity, "restitution": restitution, "friction": friction, "time": time}
        World.__init__(self, bodies, joints=joints, **laws)
        self._core.restore(snapshot)
        self._indices = {key: self._indices[key] for key in order}
        self._is_settled, self._has_run, self._next_key, self._next_joint = rest

    def __repr__(self) -> str:
        return f"<{self.dimension}D World of {len(self)} bodies at time {self.time:g}>"

    def _repr_svg_(self) -> str | None:
        return self.to_svg() if 0 < len(self) <= MOST_DRAWN else None

    def _core_for(self, dimension: int) -> _core.World:
        """The compiled world or, while the dimension is open, a new one. It is kept only if the edit succeeds."""
        return self._core if self._is_settled else _core.World([0.0] * dimension, *self._core.laws()[1:])

    def _asked_by(self, dimension: int, name: str) -> _core.World:
        """The compiled world, for a question in this dimension."""
        if self._is_settled and dimension != self.dimension:
            raise ValueError(f"{name} is {dimension}D, and the world is {self.dimension}D")
        return self._core_for(dimension)

    def _filter(
        self, exclude: Excluded, sensors: bool, groups: Groups, meets: Groups
    ) -> tuple[tuple[int, int], bool, list[int]]:
        keys = exclude if isinstance(exclude, Iterable) and not isinstance(exclude, str) else [exclude]
        return group_bits(groups, meets), bool(sensors), [self._index(key, "exclude") for key in keys]

    def _hits(self, table: Floats, dimension: int) -> Hit:
        """Only the keys of the bodies that are hit are looked up, so a ray costs no more in a large world."""
        indices, places = np.unique(table[..., 0], return_inverse=True)
        keys = _core.world_keys(self._core, [int(index) for index in indices])
        return hits(table[..., 1:], dimension, keyed(places.reshape(table.shape[:-1]).astype(float), keys))

    def _states(self) -> Floats:
        """For each body its pose, then its velocity and its spin in three numbers each."""
        return self._core.states(list(self._indices.values())).reshape(-1, (4 if self.dimension == 2 else 7) + 6)


def _totals(energy: float, momentum: list[float], angular_momentum: Any) -> Totals:
    spin = np.array(angular_momentum) if isinstance(angular_momentum, list) else angular_momentum
    return Totals(energy, np.array(momentum), spin)
