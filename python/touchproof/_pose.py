"""Poses, in every form that users have them in."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Floats, floats, frozen, numbers
from ._results import Numbers
from ._rows import ask

# What `Shape.at` describes. Other packages' classes are among it, so it has no narrower type.
PoseLike: TypeAlias = Any

NOTHING = frozen(np.zeros(0))


class Pose:
    """A position and a rotation, or an array of them. It cannot be changed.

    It takes what `Shape.at` takes. The dimension is that of the arguments; a lone 3x3 matrix needs it said.
    """

    __slots__ = ("_rows",)
    _rows: Floats

    def __init__(
        self,
        pose: PoseLike = None,
        *,
        position: ArrayLike | None = None,
        quaternion: ArrayLike | None = None,
        angle: ArrayLike | None = None,
        rotation: Any = None,
        dimension: int | None = None,
    ) -> None:
        turn = {"quaternion": quaternion, "angle": angle, "rotation": rotation}
        if dimension is None:
            dimension = _dimension_of(pose if position is None else position, turn)
        self._rows = frozen(pose_rows(checked_dimension(dimension), pose, position=position, **turn))

    @classmethod
    def _of(cls, rows: ArrayLike) -> Pose:
        pose = object.__new__(cls)
        pose._rows = frozen(np.asarray(rows, dtype=np.float64))
        return pose

    @property
    def dimension(self) -> int:
        """2 or 3."""
        return 2 if self._rows.shape[-1] == 4 else 3

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the array of poses, which for one pose is `()`."""
        return self._rows.shape[:-1]

    @property
    def position(self) -> Floats:
        """Where the origin stands."""
        return self._rows[..., : self.dimension]

    @property
    def quaternion(self) -> Floats:
        """The rotation in 3D, as x, y, z, w. It keeps the length that it was given with."""
        if self.dimension != 3:
            raise AttributeError("a 2D pose has an angle, not a quaternion")
        return self._rows[..., 3:]

    @property
    def angle(self) -> Numbers:
        """The rotation in 2D, anticlockwise in radians from -pi to pi."""
        if self.dimension != 2:
            raise AttributeError("a 3D pose has a quaternion, not an angle")
        return np.arctan2(self._rows[..., 3], self._rows[..., 2])

    @property
    def matrix(self) -> Floats:
        """The homogeneous matrix: 3x3 in 2D, 4x4 in 3D."""
        side = self.dimension + 1
        table = ask(partial(_core.pose_matrices, self.dimension), {"pose": self._rows}, None)
        return table.reshape(*self.shape, side, side)

    def inverse(self) -> Pose:
        """The pose that undoes this one: it takes world points to local ones."""
        return Pose._of(ask(partial(_core.pose_inverses, self.dimension), {"pose": self._rows}, None))

    def apply(self, points: ArrayLike) -> Floats:
        """The world points that these local ones stand at. Arrays broadcast, and a missing point stays NaN."""
        local, matrix, size = floats(points, "points"), self.matrix, self.dimension
        if local.shape[-1:] != (size,):
            raise ValueError(f"points must have {size} numbers each, but have the shape {local.shape}")
        world: Floats = np.einsum("...ij,...j->...i", matrix[..., :size, :size], local) + self.position
        return world

    def compose(self, inner: PoseLike) -> Pose:
        """The pose of something that stands at `inner` within this pose's frame. Arrays broadcast.

        For two of the class `Pose`, `outer @ inner` is the same.
        """
        operands = {"pose": self._rows, "inner": pose_rows(self.dimension, inner, "inner")}
        return Pose._of(ask(partial(_core.pose_products, self.dimension), operands, None))

    def __matmul__(self, inner: Pose) -> Pose:
        return self.compose(inner) if isinstance(inner, Pose) else NotImplemented

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("one pose has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Pose]:
        return (self[at] for at in range(len(self)))

    def __getitem__(self, index: Any) -> Pose:
        return Pose._of(self._rows[(*np.index_exp[index], slice(None))])

    def __reduce__(self) -> tuple[Any, ...]:
        return Pose._of, (self._rows,)

    def __repr__(self) -> str:
        if self.shape:
            return f"<{self.dimension}D poses of the shape {self.shape}>"
        turn = f"angle={float(self.angle)}" if self.dimension == 2 else f"quaternion={self.quaternion.tolist()}"
        return f"Pose({self.position.tolist()}, {turn})"


def checked_dimension(dimension: object) -> int:
    """2 or 3."""
    if dimension not in (2, 3):
        raise ValueError(f"dimension must be 2 or 3, not {dimension!r}")
    return 2 if dimension == 2 else 3


def single_row(dimension: int, pose: PoseLike, name: str = "pose") -> list[float]:
    """The row of a pose that must be one."""
    rows = pose_rows(dimension, pose, name)
    if rows.ndim != 1:
        raise ValueError(f"{name} must be one pose, not an array of the shape {rows.shape[:-1]}")
    return list(rows.tolist())


def pose_rows(dimension: int, pose: PoseLike, name: str = "pose", *, position: Any = None, **turns: Any) -> Floats:
    """A new or read-only array of checked rows, as the compiled part takes them."""
    turns = {kind: turn for kind, turn in turns.items() if turn is not None}
    if len(turns) > 1:
        raise TypeError(f"give only one of {' and '.join(turns)}")
    if pose is not None and position is not None:
        raise TypeError(f"give only one of {name} and position")
    if pose is None or turns:
        return _assembled(dimension, position if pose is None else pose, "position", *turns.items())
    if isinstance(pose, Pose):
        if pose.dimension != dimension:
            raise ValueError(f"{name} is {pose.dimension}D, where {dimension}D is needed")
        return pose._rows
    if hasattr(pose, "as_quat"):
        return _assembled(dimension, None, name, ("rotation", pose))
    if _is_pair(pose):
        kind = "angle" if dimension == 2 else "quaternion"
        return _assembled(
            dimension, pose[0], f"{name}[0]", ("rotation" if hasattr(pose[1], "as_quat") else kind, pose[1])
        )
    array, side = floats(_matrix_of(pose), name), dimension + 1
    if array.shape[-2:] == (side, side):
        return _rows(dimension, NOTHING, _flat(numbers(array, name, side, side)), name)
    if dimension == 3 and array.shape[-2:] == (3, 3):
        try:
            return _rows(dimension, np.zeros(3), _flat(numbers(array, name, 3, 3)), name)
        except ValueError as error:
            raise ValueError(f"{error}; if these are three positions, pass them as position=") from None
    if array.shape[-1:] not in [(dimension,), (0,)]:
        wanted = f"positions (..., {dimension}) or matrices (..., {side}, {side})"
        raise ValueError(f"{name} in {dimension}D must be {wanted}, not of the shape {array.shape}")
    return _assembled(dimension, array, name)


def _matrix_of(pose: Any) -> Any:
    """The matrix of SciPy's RigidTransform or pinocchio's SE3, and anything else as it is."""
    return pose.as_matrix() if hasattr(pose, "as_matrix") else getattr(pose, "homogeneous", pose)


def _is_pair(pose: Any) -> bool:
    """Whether it is a position with a rotation. Two positions or two matrices have one shape."""
    if not (isinstance(pose, tuple) and len(pose) == 2):
        return False
    return hasattr(pose[1], "as_quat") or floats(pose[0], "pose[0]").shape != floats(pose[1], "pose[1]").shape


def _dimension_of(pose: Any, turn: dict[str, Any]) -> int:
    if isinstance(pose, Pose):
        return pose.dimension
    if pose is None or hasattr(pose, "as_quat"):
        is_planar = turn["angle"] is not None or np.shape(_matrix_of(turn["rotation"]))[-1:] == (2,)
        return 2 if is_planar else 3
    shape = floats(pose[0] if _is_pair(pose) else _matrix_of(pose), "pose").shape
    if shape[-2:] == (3, 3) and all(given is None for given in turn.values()):
        raise ValueError("a 3x3 matrix is a whole pose in 2D and a rotation in 3D; say which with dimension=")
    return 2 if shape[-1:] == (2,) else 3


def _assembled(dimension: int, position: Any, name: str, turn: tuple[str, Any] | None = None) -> Floats:
    position = np.zeros(dimension) if position is None else numbers(position, name, dimension)
    if turn is None:
        return _rows(dimension, position, NOTHING, name)
    kind, given = turn
    is_quaternion = kind == "quaternion" or hasattr(given, "as_quat")
    if dimension == 2 and is_quaternion:
        raise ValueError(f"{kind} is 3D, and a rotation in 2D is an angle")
    if dimension == 3 and kind == "angle":
        raise ValueError("angle is 2D, and a rotation in 3D is a quaternion (x, y, z, w) or a matrix")
    if is_quaternion:
        rotation = numbers(given.as_quat() if hasattr(given, "as_quat") else given, kind, 4)
    elif kind == "angle":
        rotation = numbers(given, kind)[..., None]
    else:
        rotation = _flat(numbers(given, kind, dimension, dimension))
    return _rows(dimension, position, rotation, kind)


def _flat(matrices: Floats) -> Floats:
    return matrices.reshape(*matrices.shape[:-2], matrices.shape[-1] ** 2)


def _rows(dimension: int, position: Floats, rotation: Floats, name: str) -> Floats:
    return ask(partial(_core.pose_rows, dimension), {"position": position, "rotation": rotation}, None, name)
