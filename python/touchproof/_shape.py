"""Shapes, and what they are built from."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import LIMIT, blaming, floats, frozen, number, packed, place, points, unpacked, vector, warn
from ._placed import Placed
from ._pose import Pose, PoseLike, checked_dimension, pose_rows
from ._results import Drawing, MassProperties
from ._sensors import cell_indices, height_fields, point_array

# A Shape, or what `Shape.of` takes; where a place is needed, also a Placed.
ShapeLike: TypeAlias = Any


class Shape:
    """A closed, solid shape in its own frame. It cannot be changed, and the length of its vectors tells 2D from 3D."""

    __slots__ = ("_core", "_dimension", "_fields", "_kind", "_radius")
    _core: _core.Shape
    _dimension: int
    _fields: dict[str, Any]
    _kind: str
    _radius: float

    def __init__(self) -> None:
        raise TypeError("build a Shape with one of its class methods, such as Shape.box or Shape.of")

    @classmethod
    def ball(cls, radius: float, *, dimension: int = 3) -> Shape:
        """A sphere about the origin, or with `dimension=2` a disc."""
        return built("ball", {"dimension": checked_dimension(dimension)}, number(radius, "radius"))

    @classmethod
    def capsule(cls, a: ArrayLike, b: ArrayLike, radius: float) -> Shape:
        """Every point within `radius` of the segment from `a` to `b`."""
        start = vector(a, "a")
        return built("capsule", {"a": start, "b": vector(b, "b", len(start))}, number(radius, "radius"))

    @classmethod
    def box(cls, half_extents: ArrayLike, *, radius: float = 0.0) -> Shape:
        """A rectangle or box about the origin, from HALF the length of each side, widened by `radius`."""
        return built("box", {"half_extents": vector(half_extents, "half_extents", lowest=0)}, number(radius, "radius"))

    @classmethod
    def convex(cls, vertices: Any, *, radius: float = 0.0) -> Shape:
        """The convex hull of points, or of anything that `Shape.of` takes, widened by `radius`."""
        if hasattr(vertices, "__geo_interface__"):
            vertices = _corners(vertices.__geo_interface__)
        elif hasattr(vertices, "to_mesh") and not hasattr(vertices, "vertices"):
            vertices = vertices.to_mesh()
        table = points(getattr(vertices, "vertices", vertices), "vertices", 2, 3)
        return built("convex", {"vertices": table}, number(radius, "radius"))

    @classmethod
    def cylinder(cls, *, half_height: float, radius: float) -> Shape:
        """A cylinder about the origin, whose axis is z."""
        return built(
            "cylinder", {"half_height": number(half_height, "half_height"), "radius": number(radius, "radius")}
        )

    @classmethod
    def cone(cls, *, half_height: float, radius: float) -> Shape:
        """A cone with its apex at `z = half_height` and its base at `z = -half_height`."""
        return built("cone", {"half_height": number(half_height, "half_height"), "radius": number(radius, "radius")})

    @classmethod
    def ellipsoid(cls, radii: ArrayLike) -> Shape:
        """An ellipse or ellipsoid about the origin."""
        return built("ellipsoid", {"radii": vector(radii, "radii", lowest=0)})

    @classmethod
    def half_space(cls, normal: ArrayLike) -> Shape:
        """Every point `p` with `normal @ p <= 0`, so the normal points out of it."""
        return built("half_space", {"normal": vector(normal, "normal")})

    @classmethod
    def polygon(cls, outer: ArrayLike, holes: Iterable[ArrayLike] = ()) -> Shape:
        """The region within an outline, which may be concave, and outside its holes. Rings run either way."""
        rings = [points(hole, f"holes[{at}]", 2) for at, hole in enumerate(holes)]
        return built("polygon", {"outer": points(outer, "outer", 2), "holes": rings})

    @classmethod
    def mesh(cls, vertices: ArrayLike, triangles: ArrayLike) -> Shape:
        """The solid that the triangles enclose. An open mesh is only its surface, and gets a warning."""
        table = points(vertices, "vertices", 3)
        return warned(built("mesh", {"vertices": table, "triangles": _indices(triangles, len(table))}), "the mesh")

    @classmethod
    def compound(cls, parts: Iterable[ShapeLike]) -> Shape:
        """The union of shapes, each placed in the new shape's frame."""
        placed = [as_placed(part, f"parts[{at}]") for at, part in enumerate(parts)]
        with blaming("parts"):
            return built("compound", {"parts": placed})

    @classmethod
    def point_cloud(cls, points: Any, radius: float = 0.0) -> Shape:
        """A ball about each point: an array (n, 2), (n, 3) or (height, width, 3), or a cloud of trimesh or Open3D.

        A point with a NaN or an infinity is missing. An answer's `part` is a point's index, counted row by row.
        `depth_to_points` takes a depth image, and `load_points` a PLY or PCD file.
        """
        array = point_array(points, 2, 3)
        table = frozen(array.reshape(-1, array.shape[-1]))
        return built("point_cloud", {"points": table, "radius": number(radius, "radius")})

    @classmethod
    def height_field(cls, heights: ArrayLike, spacing: ArrayLike, *, base: float | None = None) -> Shape:
        """The solid under a grid: `heights[row, column]` stands at `x = column * spacing[0], y = row * spacing[1]`.

        One number serves as both spacings. Cells beside a NaN are holes. The solid ends at the height `base`, or else
        a tenth of its longer side below its lowest point.
        """
        return built("height_field", height_fields(heights, spacing, base))

    @classmethod
    def voxels(cls, cells: ArrayLike, size: float) -> Shape:
        """Cubes on a grid, from their indices (n, 3) or from booleans `cells[i, j, k]`.

        A cell reaches from `size` times its indices to `size` times the next ones.
        """
        return built("voxels", {"cells": cell_indices(cells), "size": number(size, "size")})

    @classmethod
    def of(cls, thing: ShapeLike) -> Shape:
        """The shape of a trimesh mesh or scene, or of anything with `__geo_interface__`, such as shapely's geometry."""
        if isinstance(thing, Shape):
            return thing
        if hasattr(thing, "__geo_interface__"):
            return _geographic(thing.__geo_interface__)
        if hasattr(thing, "vertices") and hasattr(thing, "faces"):
            return cls.mesh(thing.vertices, thing.faces)
        if hasattr(thing, "to_mesh"):
            return cls.of(thing.to_mesh())
        raise TypeError(f"expected a Shape, a trimesh mesh or shapely geometry, not {type(thing).__name__}")

    def at(
        self,
        pose: PoseLike = None,
        *,
        position: ArrayLike | None = None,
        quaternion: ArrayLike | None = None,
        angle: ArrayLike | None = None,
        rotation: Any = None,
    ) -> Placed:
        """The shape standing at a pose, or at an array of them, ready for queries. With none, at the origin.

        `pose` is a position, a homogeneous matrix (4x4, or 3x3 in 2D), a 3x3 rotation matrix in 3D, a tuple of a
        position and a quaternion or angle, a `Pose`, a SciPy Rotation or RigidTransform, or a pinocchio SE3. A matrix
        that is not rigid is refused.

        A position may instead go with one of `quaternion` (in the order x, y, z, w, of any length), `angle` (2D, in
        radians, anticlockwise) and `rotation` (a matrix or a SciPy Rotation). They broadcast against each other.
        """
        if position is None and quaternion is None and angle is None and rotation is None:
            one = self._core.at_plain(pose)
            if one is not None:
                return Placed(self, one)
        rows = pose_rows(
            self._dimension, pose, position=position, quaternion=quaternion, angle=angle, rotation=rotation
        )
        return Placed(self, self._core.at(rows.tolist()) if rows.ndim == 1 else None, Pose._of(rows))

    def rounded(self, radius: float) -> Shape:
        """The same ball, capsule, box or hull, widened by this radius in place of the one that it had."""
        widening = number(radius, "radius")
        return _wrapped(self._core.rounded(widening), self._kind, self._fields, widening)

    @property
    def kind(self) -> str:
        """Its `type` in a scene file, such as "box"."""
        return self._kind

    @property
    def dimension(self) -> int:
        """2 or 3."""
        return self._dimension

    @property
    def reach(self) -> float:
        """How far it reaches from its own origin, rounded up. That of a half-space counts as zero."""
        return self._core.reach()

    @property
    def open_edges(self) -> int:
        """How many edges of its meshes have an odd number of triangles. A mesh with any is only a surface."""
        return self._core.open_edges()

    def mass_properties(self) -> MassProperties:
        """Its volume, centre of mass and inertia, at uniform density."""
        return MassProperties(*self._core.mass_properties())

    def drawing(self) -> Drawing:
        """Triangles or outlines for a viewer. Curves are approximated, and half-spaces left out."""
        return Drawing(*self._core.drawing())

    def convex_pieces(self) -> list[Shape]:
        """Convex shapes whose union is exactly this polygon."""
        if self._kind != "polygon":
            raise ValueError(f"only a polygon is cut into convex pieces, not a {self._kind}")
        return [Shape.convex(corners) for corners in self._core.convex_pieces() or []]

    def offset(self, distance: float) -> Shape:
        """This polygon with its boundary moved outwards by `distance`, or inwards where that is negative.

        Corners that open up become arcs, cut into chords that fall short by up to 1e-4 of the distance. A polygon that
        falls apart gives a compound, and one that vanishes a `ValueError`.
        """
        from ._files import from_dict

        if self._kind != "polygon":
            raise ValueError(f"only a polygon has an offset, not a {self._kind}")
        return from_dict({**self.to_dict(), "offset": number(distance, "distance", -LIMIT)}).shape

    def to_dict(self) -> dict[str, Any]:
        """The shape as in a scene file, in plain lists."""
        widening = {"radius": self._radius} if self._radius or self._kind in ("ball", "capsule") else {}
        fields = {name: _plain(value, name) for name, value in self._fields.items() if value is not None}
        return {"type": self._kind, **fields, **widening}

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._kind, {name: packed(value) for name, value in self._fields.items()}, self._radius)

    def __repr__(self) -> str:
        if self._kind == "height_field":
            return "<3D height_field: {} by {} heights>".format(*self._fields["heights"].shape)
        if self._kind in ("convex", "polygon", "mesh", "compound", "point_cloud", "voxels"):
            counts = [_counted(name, value) for name, value in self._fields.items()]
            radius = f", radius {self._radius}" if self._radius else ""
            return f"<{self._dimension}D {self._kind}: {', '.join(counts)}{radius}>"
        shown = {name: value for name, value in self.to_dict().items() if (name, value) != ("dimension", 3)}
        return f"Shape.{shown.pop('type')}({', '.join(f'{name}={value}' for name, value in shown.items())})"

    def _repr_svg_(self) -> str | None:
        return self.at()._repr_svg_()


def built(kind: str, fields: dict[str, Any], radius: float = 0.0) -> Shape:
    """A shape from fields that have been checked. They are named as in a scene file."""
    arguments = {"parts": [part._one for part in fields["parts"]]} if kind == "compound" else fields
    core = getattr(_core.Shape, kind)(**arguments)
    return _wrapped(core.rounded(radius) if radius else core, kind, fields, radius)


def _wrapped(core: _core.Shape, kind: str, fields: dict[str, Any], radius: float) -> Shape:
    shape = object.__new__(Shape)
    shape._core, shape._kind, shape._fields, shape._radius = core, kind, fields, radius
    shape._dimension = core.dimension()
    return shape


def _unpickled(kind: str, fields: dict[str, Any], radius: float) -> Shape:
    return built(kind, {name: unpacked(value) for name, value in fields.items()}, radius)


def warned(shape: Shape, name: str) -> Shape:
    """The same shape, after a warning if it is open."""
    if shape.open_edges:
        warn(f"{name} is open along {shape.open_edges} edges, so it is only a surface and contains nothing")
    return shape


def as_placed(thing: ShapeLike, name: str, dimension: int | None = None) -> Placed:
    """Something that stands at one pose. A bare shape stands at the origin."""
    if not isinstance(thing, Placed):
        with blaming(name):
            shape = Shape.of(thing)
        thing = shape.at([0.0] * shape.dimension)
    placed: Placed = thing
    placed._single(name)
    if dimension not in (None, placed.shape.dimension):
        raise ValueError(f"{name} is {placed.shape.dimension}D, where {dimension}D is needed")
    return placed


def _counted(name: str, value: Any) -> str:
    return f"{name} {value}" if isinstance(value, float) else f"{len(value)} {'points' if name == 'outer' else name}"


def _plain(value: Any, name: str = "") -> Any:
    if name == "points":
        return [point if all(map(math.isfinite, point)) else None for point in value.tolist()]
    if name == "heights":
        return [[None if math.isnan(height) else height for height in row] for row in value.tolist()]
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Placed):
        return value.to_dict()
    return value.tolist() if isinstance(value, np.ndarray) else value


def _indices(triangles: ArrayLike, count: int) -> NDArray[np.uint32]:
    table = floats(triangles, "triangles")
    if table.ndim != 2 or table.shape[1] != 3:
        raise ValueError(f"triangles must have the shape (n, 3), not {table.shape}")
    is_sound = ((table >= 0) & (table < count) & (table == np.floor(table))).all(axis=1)
    if not is_sound.all():
        row = int(np.argmin(is_sound))
        raise ValueError(f"{place('triangles', [row])} is {table[row]}, but must be indices from 0 to {count - 1}")
    return frozen(table.astype(np.uint32))


def _simple_geometries(geo: Mapping[str, Any] | None) -> list[tuple[str, list[Any]]]:
    """Each point, line and polygon of a GeoJSON object, as its type and a list of rings or runs of x and y."""
    if geo is None:
        return []
    if "coordinates" not in geo:
        members = geo.get("features", geo.get("geometries", [geo.get("geometry")]))
        return [simple for member in members for simple in _simple_geometries(member)]
    kind = geo["type"].removeprefix("Multi")
    members = [member for member in (geo["coordinates"] if kind != geo["type"] else [geo["coordinates"]]) if member]
    runs = [member if kind == "Polygon" else [[member]] if kind == "Point" else [member] for member in members]
    tables = [[floats(run, "coordinates")[:, :2] for run in member if len(run)] for member in runs]
    return [(kind, member) for member in tables if member]


def _corners(geo: Mapping[str, Any]) -> Any:
    return np.concatenate([np.zeros((0, 2)), *(runs[0] for _, runs in _simple_geometries(geo))])


def _geographic(geo: Mapping[str, Any]) -> Shape:
    parts = []
    for kind, (first, *holes) in _simple_geometries(geo):
        if kind == "Polygon":
            parts.append(Shape.polygon(first, holes))
        else:
            parts += [Shape.capsule(a, b, 0) for a, b in pairwise(first)] or [Shape.convex(first)]
    if not parts:
        raise ValueError("the geometry is empty")
    return parts[0] if len(parts) == 1 else Shape.compound(parts)
