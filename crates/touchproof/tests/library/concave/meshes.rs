//! What a mesh encloses, and what it weighs.

use touchproof::Error;
use touchproof::d3::{MassProperties, Pose, Shape};

use super::made::Soup;

fn cube(half: f64) -> Soup {
    Soup::block([half; 3], 1)
}

fn holds(shape: &Shape, point: [f64; 3]) -> bool {
    shape.at(Pose::IDENTITY).touches(&Shape::ball(0.0).unwrap().at(Pose::from_position(point).unwrap()))
}

fn assert_same(found: MassProperties, expected: MassProperties) {
    let numbers = |mass: MassProperties| {
        [&[mass.volume], &<[f64; 3]>::from(mass.center)[..], mass.unit_inertia.as_flattened()].concat()
    };
    assert!(numbers(found).iter().zip(numbers(expected)).all(|(x, y)| (x - y).abs() < 1e-12), "{found:?} {expected:?}");
}

#[test]
fn a_cavity_is_empty_and_the_overlap_of_two_shells_is_not() {
    let hollow = cube(2.0).and(cube(1.0).inside_out()).shape();
    assert_eq!([0.0, 1.0, 1.5, 2.0, 2.5].map(|x| holds(&hollow, [x, 0.0, 0.0])), [false, true, true, true, false]);
    assert!((hollow.mass_properties().volume - 56.0).abs() < 1e-12);
    assert!(holds(&cube(1.0).and(cube(1.0).moved([0.5; 3])).shape(), [0.25; 3]));
}

#[test]
fn an_open_mesh_is_a_surface_and_says_so() {
    let mut soup = cube(1.0);
    assert_eq!(soup.shape().open_edges(), 0);
    soup.0.pop();
    let open = soup.shape();
    assert_eq!((open.open_edges(), open.mass_properties().volume), (3, 0.0));
    assert!(!holds(&open, [0.0; 3]) && holds(&open, [1.0, 0.0, 0.0]));
    assert_eq!(Shape::compound(&[(open, Pose::IDENTITY)]).unwrap().open_edges(), 3);
}

#[test]
fn mass_and_drawing_do_not_depend_on_how_triangles_are_wound() {
    let (half, at) = ([1.0, 2.0, 0.5], [3.0, 1.0, -2.0]);
    let (first, second) = (Soup::block(half, 2), Soup::block(half, 1).moved(at));
    let boxes = [[0.0; 3], at].map(|at| (Shape::cuboid(half).unwrap(), Pose::from_position(at).unwrap()));
    let expected = Shape::compound(&boxes).unwrap().mass_properties();
    let mut jumbled = first.clone().and(second.clone());
    jumbled.0.iter_mut().step_by(3).for_each(|triangle| triangle.reverse());
    for soup in [first.clone().and(second.clone()), first.and(second.inside_out()), jumbled] {
        assert_same(soup.shape().mass_properties(), expected);
        let drawing = soup.shape().drawing();
        let volume = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| drawing.vertices[corner as usize]);
            touchproof::Vector::dot(touchproof::Vector::cross(a, b), c) / 6.0
        };
        assert!((drawing.triangles.iter().map(volume).sum::<f64>() - 16.0).abs() < 1e-12);
    }
}

#[test]
fn a_turned_part_weighs_what_its_hull_does() {
    let pose = Pose::new([1.0, -2.0, 0.5], [0.3, -0.2, 0.9, 0.4]).unwrap();
    let soup = Soup::block([1.0, 2.0, 0.5], 1);
    let corners: Vec<_> = soup.0.as_flattened().iter().map(|&corner| pose.apply(corner)).collect();
    let (compound, hull) = (Shape::compound(&[(soup.shape(), pose)]).unwrap(), Shape::convex(&corners).unwrap());
    assert_same(compound.mass_properties(), hull.mass_properties());
    let [own, theirs] = [&compound, &hull].map(|shape| shape.at(pose).bounding_box());
    assert!((0..3).all(|i| (own.min[i] - theirs.min[i]).abs() + (own.max[i] - theirs.max[i]).abs() < 1e-10));
    assert!(compound.reach() >= hull.reach() && compound.drawing().triangles.len() == 12);
}

#[test]
fn bad_meshes_are_refused() {
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let missing = Error::NoSuchVertex { triangle: 1, vertex: 3, count: 3 };
    assert_eq!(Shape::mesh(&corners, &[[0, 1, 2], [0, 3, 1]]).err(), Some(missing));
    assert!(Shape::mesh(&corners, &[]).is_err());
    assert_eq!(Shape::mesh(&[[f64::NAN; 3]], &[[0; 3]]).err(), Some(Error::NotFinite("a vertex")));
}
