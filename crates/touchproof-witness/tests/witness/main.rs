//! The witness against answers known by construction.

mod cases;
mod curved;
mod oracle;
mod proofs;

use touchproof_witness::{Form, Shape, Solid};

fn solid<const D: usize>(shape: impl Into<Shape<D>>) -> Solid<D> {
    shape.into().solid().unwrap()
}

/// The triangles of cubes around the origin; a negative half-side turns one inside out.
fn cubes(halves: &[f64]) -> (Vec<[f64; 3]>, Vec<[usize; 3]>) {
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for half in halves {
        let first = vertices.len();
        vertices.extend((0..8).map(|signs| [1, 2, 4].map(|bit| if signs & bit == 0 { -half } else { *half })));
        triangles.extend(quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|t| t.map(|i| i + first)));
    }
    (vertices, triangles)
}

fn mesh((vertices, triangles): (Vec<[f64; 3]>, Vec<[usize; 3]>)) -> Shape<3> {
    Form::Mesh { vertices, triangles }.into()
}
