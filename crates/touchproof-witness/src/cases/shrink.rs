//! Makes a failing pair simple enough to read and to keep as a test.

use crate::{Form, Pair, Shape};

/// A number is tried at these many significant bits, fewest first.
const PRECISIONS: [i32; 7] = [0, 1, 2, 4, 8, 16, 32];

/// A pair with fewer vertices, parts and digits that still `fails`, or the pair itself. Only valid pairs are tried.
///
/// It ends because every step takes something away.
pub fn shrink<const D: usize>(pair: &Pair<D>, fails: impl Fn(&Pair<D>) -> bool) -> Pair<D> {
    let sides: [Side<D>; 2] = [|pair| &mut pair.a, |pair| &mut pair.b];
    let mut best = pair.clone();
    let mut improved = true;
    while std::mem::take(&mut improved) {
        for side in sides {
            for step in [drop_rotation, drop_element, shorten_number] {
                // Each step is tried at every place where it applies.
                for place in 0.. {
                    let mut candidate = best.clone();
                    if step(side(&mut candidate), place).is_none() {
                        break;
                    }
                    if candidate != best && candidate.solids().is_ok() && fails(&candidate) {
                        (best, improved) = (candidate, true);
                    }
                }
            }
        }
    }
    best
}

type Side<const D: usize> = fn(&mut Pair<D>) -> &mut Shape<D>;

fn drop_rotation<const D: usize>(shape: &mut Shape<D>, place: usize) -> Option<()> {
    (place == 0).then(|| shape.rotation.clear())
}

fn drop_element<const D: usize>(shape: &mut Shape<D>, place: usize) -> Option<()> {
    fn remove<T>(list: &mut Vec<T>, place: usize) -> Option<()> {
        (place < list.len()).then(|| drop(list.remove(place)))
    }
    match &mut shape.form {
        Form::Convex { vertices, .. } => remove(vertices, place),
        Form::Polygon { holes, .. } => remove(holes, place),
        Form::Mesh { triangles, .. } => remove(triangles, place),
        Form::Compound { parts } => remove(parts, place),
        _ => None,
    }
}

fn shorten_number<const D: usize>(shape: &mut Shape<D>, place: usize) -> Option<()> {
    let (index, bits) = (place / PRECISIONS.len(), PRECISIONS[place % PRECISIONS.len()]);
    let number = match index.checked_sub(shape.rotation.len()) {
        None => &mut shape.rotation[index],
        Some(index) => shape.lengths_mut().into_iter().nth(index)?,
    };
    let (fraction, exponent) = libm::frexp(*number);
    *number = libm::scalbn(libm::scalbn(fraction, bits).trunc(), exponent - bits) + 0.0;
    Some(())
}
