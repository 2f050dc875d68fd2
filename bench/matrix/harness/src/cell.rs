//! The axes of the matrix.

use crate::kinds::{Family, KINDS, Kind, POINT};

/// The sizes of the first shape. The second is always of size 1.
pub const SIZES: [u32; 2] = [1, 10];

/// A public query, and the number that stands for its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// 1 or 0.
    Touches,
    /// 1 or 0, at the margin.
    Within,
    /// The signed distance.
    Separation,
    /// The gap.
    Clearance,
    /// The least distance of its points, at the margin.
    Patch,
    /// 1 if there is one.
    Proof,
    /// The time.
    Cast,
    /// The time.
    SpinningCast,
    /// The time.
    CastRay,
    /// 1 or 0.
    Contains,
    /// The signed distance.
    NearestPoint,
    /// The width along x.
    BoundingBox,
    /// 1 if it was built.
    BuildHull,
}

pub const QUERIES: [(Query, &str); 13] = [
    (Query::Touches, "touches"),
    (Query::Within, "within"),
    (Query::Separation, "separation"),
    (Query::Clearance, "clearance"),
    (Query::Patch, "patch"),
    (Query::Proof, "proof"),
    (Query::Cast, "cast"),
    (Query::SpinningCast, "spinning_cast"),
    (Query::CastRay, "cast_ray"),
    (Query::Contains, "contains"),
    (Query::NearestPoint, "nearest_point"),
    (Query::BoundingBox, "bounding_box"),
    (Query::BuildHull, "build_hull"),
];

impl Query {
    pub fn name(self) -> &'static str {
        QUERIES.iter().find(|entry| entry.0 == self).expect("every query is listed").1
    }

    fn is_about_one_shape(self) -> bool {
        matches!(self, Self::CastRay | Self::Contains | Self::NearestPoint | Self::BoundingBox | Self::BuildHull)
    }
}

/// Where the second shape, the point or the ray's origin stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Placement {
    Far,
    Near,
    Overlapping,
    /// For a query that has no second party.
    Alone,
}

impl Placement {
    pub const ALL: [Self; 4] = [Self::Far, Self::Near, Self::Overlapping, Self::Alone];

    pub fn name(self) -> &'static str {
        match self {
            Self::Far => "far",
            Self::Near => "near",
            Self::Overlapping => "overlapping",
            Self::Alone => "alone",
        }
    }
}

/// Two kinds, and how many times as large the first is.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub dimension: usize,
    pub kinds: [&'static Kind; 2],
    pub size: u32,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub query: Query,
    pub placement: Placement,
    pub(crate) pairing: Pairing,
}

impl Cell {
    /// Whether either shape is of this family.
    pub fn has(&self, family: Family) -> bool {
        self.pairing.count(family) > 0
    }

    /// Whether either shape is made of pieces.
    pub fn has_composite(&self) -> bool {
        [Family::Polygon, Family::Mesh, Family::Compound, Family::HeightField, Family::Voxels]
            .into_iter()
            .any(|family| self.has(family))
    }
}

impl Pairing {
    /// Like sizes come in one order, and unlike sizes in both. A half-space has no size.
    pub fn all(dimension: usize) -> Vec<Self> {
        let kinds: Vec<&Kind> = KINDS.iter().filter(|kind| kind.dimensions.contains(&dimension)).collect();
        let mut all: Vec<Self> = kinds.iter().map(|&kind| Self { dimension, kinds: [kind, &POINT], size: 1 }).collect();
        for (row, &first) in kinds.iter().enumerate() {
            for (column, &second) in kinds.iter().enumerate() {
                let sized = SIZES.map(|size| Self { dimension, kinds: [first, second], size });
                all.extend(
                    sized
                        .iter()
                        .filter(|it| if it.size == 1 { row <= column } else { it.count(Family::HalfSpace) == 0 }),
                );
            }
        }
        all
    }

    pub fn count(&self, family: Family) -> usize {
        self.kinds.iter().filter(|kind| kind.family == family).count()
    }

    pub fn is_one_shape(&self) -> bool {
        self.kinds[1].name == POINT.name
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let all = QUERIES
            .into_iter()
            .flat_map(move |(query, _)| Placement::ALL.map(|placement| Cell { query, placement, pairing: self }));
        all.filter(move |cell| cell.query.is_about_one_shape() == self.is_one_shape() && self.allows(cell))
    }

    fn allows(&self, cell: &Cell) -> bool {
        // Two half-spaces at random rotations always overlap.
        let can_be_apart = self.count(Family::HalfSpace) < 2;
        match (cell.query, cell.placement) {
            (Query::BuildHull, placement) => placement == Placement::Alone && cell.has(Family::Hull),
            (Query::BoundingBox, placement) => placement == Placement::Alone,
            (_, Placement::Alone) | (Query::Clearance, Placement::Overlapping) => false,
            (_, placement) => can_be_apart || placement == Placement::Overlapping,
        }
    }
}
