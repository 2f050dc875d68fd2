//! Convex pairs whose verdicts are known from how they are made.

use crate::{Form, MAX_MAGNITUDE, Pair, Shape};

/// A pair, named by its `id`, and its verdict.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Case<const D: usize> {
    /// The shapes.
    pub pair: Pair<D>,
    /// Whether they touch.
    pub touching: bool,
}

/// A vector in the xy plane.
fn xy<const D: usize>(x: f64, y: f64) -> [f64; D] {
    std::array::from_fn(|axis| [x, y].get(axis).copied().unwrap_or_default())
}

/// The points at distance 1 along each axis: a diamond, or an octahedron.
fn diamond<const D: usize>() -> Shape<D> {
    let tip = |axis, length| std::array::from_fn(|other| if other == axis { length } else { 0.0 });
    Shape::convex(&(0..D).flat_map(|axis| [tip(axis, 1.0), tip(axis, -1.0)]).collect::<Vec<_>>())
}

fn segment<const D: usize>([x, y]: [f64; 2], [u, v]: [f64; 2]) -> Shape<D> {
    Shape::convex(&[xy(x, y), xy(u, v)])
}

fn point<const D: usize>() -> Shape<D> {
    Shape::convex(&[[0.0; D]])
}

/// The constructed pairs for `D` dimensions, the two diamonds whose boxes overlap first.
pub fn constructed<const D: usize>() -> Vec<Case<D>> {
    let cube = |half: f64| Shape::cuboid([half; D]);
    let (tiny, huge) = (0.0_f64.next_up(), MAX_MAGNITUDE);
    let quarter_turn = if D == 2 { vec![0.0, 1.0] } else { vec![0.0, 0.0, 0.1, 0.1] };
    let mut cases = Vec::new();
    let mut add =
        |name: &str, touching, a: Shape<D>, b: Shape<D>| cases.push(Case { pair: Pair::new(name, a, b), touching });

    add("two diamonds whose boxes overlap", false, diamond(), diamond().at(xy(1.5, 1.5)));
    add("two diamonds that overlap", true, diamond(), diamond().at(xy(0.75, 0.75)));
    add("boxes that overlap on one axis only", false, cube(1.0), cube(1.0).at(xy(3.0, 0.5)));
    add("a box inside a box", true, cube(4.0), cube(1.0).at(xy(1.0, 2.0)));
    add("a box around a ball", true, Shape::ball(1.0), cube(4.0));
    add("coincident diamonds", true, diamond(), diamond());
    add("crossed bars", true, Shape::cuboid(xy(4.0, 0.5)), Shape::cuboid(xy(0.5, 4.0)));
    add("a point inside a diamond", true, diamond(), point().at(xy(0.25, 0.25)));
    add("crossing segments", true, segment([-1.0, -1.0], [1.0, 1.0]), segment([-1.0, 1.0], [1.0, -1.0]));
    add("parallel segments", false, segment([0.0, 0.0], [2.0, 2.0]), segment([1.0, 0.0], [3.0, 2.0]));
    add("a point in line with a segment", false, segment([0.0, 0.0], [1.0, 1.0]), point().at(xy(2.0, 2.0)));
    add("a ball off a corner", false, cube(1.0), Shape::ball(1.0).at(xy(1.75, 1.75)));

    // Each of these touches at its position, and is apart at the next float along x.
    let rounded = Shape::from(Form::Box { half_extents: [1.0; D], radius: 2.0 });
    let collinear = Shape::convex(&[xy(1.0, 1.0), xy(0.0, 0.0), xy(2.0, 2.0), xy(1.0, 1.0)]);
    let ties = [
        ("a shared corner", cube(1.0), cube(1.0).at([2.0; D])),
        ("a shared face", cube(1.0), cube(1.0).at(xy(2.0, 0.5))),
        ("diamonds side to side", diamond(), diamond().at(xy(1.25, 0.75))),
        ("a diamond's tip on a face", cube(1.0), diamond().at(xy(2.0, 0.25))),
        ("a quarter turn", cube(1.0), Shape::cuboid(xy(3.0, 1.0)).turned(quarter_turn).at(xy(2.0, 3.0))),
        ("tangent balls", Shape::ball(2.0), Shape::ball(3.0).at(xy(3.0, 4.0))),
        ("a ball on a rounded corner", rounded, Shape::ball(3.0).at(xy(4.0, 5.0))),
        (
            "capsules side by side",
            Shape::capsule(xy(0.0, -1.0), xy(0.0, 1.0), 0.25),
            Shape::capsule(xy(0.0, 0.0), xy(0.0, 3.0), 0.5).at(xy(0.75, 0.0)),
        ),
        ("the same point", point().at(xy(0.1, 0.2)), point().at(xy(0.1, 0.2))),
        ("a point on a segment", collinear.clone(), point().at(xy(0.1, 0.1))),
        ("segments end to end", segment([0.0, 0.0], [1.0, 0.0]), segment([0.0, 0.0], [1.0, 0.0]).at(xy(1.0, 0.0))),
        ("segments on one line", collinear.clone(), collinear.at(xy(0.5, 0.5))),
        ("subnormal boxes", cube(tiny), cube(tiny).at(xy(2.0 * tiny, tiny))),
        ("subnormal balls", Shape::ball(2.0 * tiny), Shape::ball(3.0 * tiny).at(xy(3.0 * tiny, 4.0 * tiny))),
        ("huge boxes", cube(huge / 4.0), cube(huge / 4.0).at(xy(huge / 2.0, 1.0))),
        ("the least box on the greatest", cube(huge).at(xy(-huge, 0.0)), cube(tiny).at(xy(tiny, 0.0))),
        ("boxes far from the origin", cube(1.0).at([1e15; D]), cube(1.0).at([1e15 + 2.0; D])),
    ];
    for (name, a, b) in ties {
        let mut parted = b.clone();
        parted.position[0] = parted.position[0].next_up();
        add(name, true, a.clone(), b);
        add(&format!("{name}, one float apart"), false, a, parted);
    }
    cases
}
