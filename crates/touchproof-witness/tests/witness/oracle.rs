use touchproof_witness::{Error, Form, Shape};

use crate::{cubes, mesh, solid};

#[test]
fn gaps_between_every_kind_of_feature() {
    let cube = solid(Shape::cuboid([1.0; 3]));
    let skew = Shape::capsule([5.0, -5.0, 0.0], [-5.0, 5.0, 0.0], 0.0);
    for (shape, gap) in [
        (Shape::ball(1.0).at([0.3, 0.1, 4.0]), 2.0),
        (Shape::ball(1.0).at([4.0, 5.0, 0.5]), 4.0),
        (Shape::ball(0.0).at([2.0, 3.0, 3.0]), 3.0),
        (Shape::capsule([8.0, 2.0, 0.5], [0.0, 8.0, 0.5], 1.0), 4.0),
        (skew.at([0.0, 0.0, 3.0]), 2.0),
        (Shape::cuboid([1.0, 2.0, 3.0]).turned([0.1; 4]).at([5.0, 0.0, 0.0]), 1.0),
    ] {
        let other = solid(shape);
        for (a, b) in [(&cube, &other), (&other, &cube)] {
            assert_eq!(a.distance(b), Ok(gap));
            assert_eq!((a.within(b, gap), a.within(b, f64::next_down(gap))), (Ok(true), Ok(false)));
        }
    }
}

#[test]
fn a_needle_through_a_plate_touches_though_no_vertex_is_inside() {
    let plate = solid(Shape::cuboid([4.0, 4.0, 0.0]));
    let needle = |x| solid(Shape::convex(&[[x, 1.0, -1.0], [x, 1.5, 2.0]]));
    assert_eq!(plate.touches(&needle(2.0)), Ok(true));
    assert_eq!(plate.distance(&needle(5.0)), Ok(1.0));
}

#[test]
fn hulls_of_lattice_points_hold_exactly_their_lattice_points() {
    let range = || (-4..=4).map(f64::from);
    let all: Vec<[f64; 3]> = range().flat_map(|x| range().flat_map(move |y| range().map(move |z| [x, y, z]))).collect();
    let inside = |[x, y, z]: [f64; 3]| x.abs() + y.abs() + z.abs() <= 4.0 && z <= 2.0;
    let hull = solid(Shape::convex(&all.iter().copied().filter(|&point| inside(point)).collect::<Vec<_>>()));
    for point in all {
        assert_eq!(hull.contains(point), Ok(inside(point)), "{point:?}");
    }
}

#[test]
fn a_polygon_has_holes_and_notches() {
    let outer = vec![[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [4.0, 4.0], [0.0, 8.0], [0.0, 0.0]];
    let polygon = solid(Form::Polygon { outer, holes: vec![vec![[1.0, 1.0], [3.0, 1.0], [3.0, 3.0], [1.0, 3.0]]] });
    for (point, inside) in [([4.0, 1.0], true), ([4.0, 4.0], true), ([4.0, 5.0], false), ([1.0, 0.5], true)] {
        assert_eq!(polygon.contains(point), Ok(inside), "{point:?}");
    }
    assert_eq!(polygon.distance(&solid(Shape::ball(0.25).at([2.0, 2.0]))), Ok(0.75));
    assert_eq!(polygon.touches(&solid(Shape::cuboid([20.0, 20.0]))), Ok(true));
    assert_eq!(polygon.ray([4.0, 10.0], [0.0, -2.0]), Ok(Some(3.0)));
}

#[test]
fn a_mesh_is_solid_only_when_closed() {
    let ball = solid(Shape::ball(0.5));
    assert_eq!(solid(mesh(cubes(&[4.0]))).touches(&ball), Ok(true));
    assert_eq!(solid(mesh(cubes(&[4.0, 2.0]))).touches(&ball), Ok(true), "overlapping shells");
    assert_eq!(solid(mesh(cubes(&[4.0, -2.0]))).distance(&ball), Ok(1.5), "a cavity");

    let (vertices, mut triangles) = cubes(&[4.0]);
    triangles[2].reverse();
    assert_eq!(solid(mesh((vertices.clone(), triangles.clone()))).touches(&ball), Ok(true), "one flipped face");
    triangles.pop();
    assert_eq!(solid(mesh((vertices, triangles))).distance(&ball), Ok(3.5), "open");
}

#[test]
fn any_shell_of_a_mesh_may_be_the_one_inside() {
    let (mut vertices, triangles) = cubes(&[1.0, 1.0]);
    vertices[8..].iter_mut().for_each(|vertex| vertex[0] += 10.0);
    assert_eq!(
        solid(mesh((vertices, triangles))).touches(&solid(Shape::cuboid([2.0; 3]).at([10.0, 0.0, 0.0]))),
        Ok(true)
    );
}

#[test]
fn tori_of_thousands_of_triangles_link_without_touching() {
    let (around, across) = (64, 24);
    let angle = |step: usize, steps: usize| (std::f64::consts::TAU * step as f64 / steps as f64).sin_cos();
    let vertex = |index| {
        let ((sin, cos), (up, out)) = (angle(index / across, around), angle(index % across, across));
        [(4.0 + out) * cos, (4.0 + out) * sin, up]
    };
    let at = |i: usize, j: usize| i % around * across + j % across;
    let quad = |index| {
        let (i, j) = (index / across, index % across);
        [[at(i, j), at(i + 1, j), at(i + 1, j + 1)], [at(i, j), at(i + 1, j + 1), at(i, j + 1)]]
    };
    let torus = mesh(((0..around * across).map(vertex).collect(), (0..around * across).flat_map(quad).collect()));
    let link = |x| solid(torus.clone().turned([1.0, 0.0, 0.0, 1.0]).at([x, 0.0, 0.0]));
    let ring = solid(torus.clone());
    assert!((ring.distance(&link(5.5)).unwrap() - 0.5).abs() < 0.01);
    assert_eq!(ring.touches(&link(6.1)), Ok(true));
    assert_eq!((ring.contains([4.0, 0.0, 0.0]), ring.contains([0.0; 3])), (Ok(true), Ok(false)));
}

#[test]
fn poses_of_a_compound_compose_without_rounding() {
    let part = Shape::cuboid([2.0, 1.0, 1.0]).turned([0.0, 0.0, 3.0, 3.0]).at([1e-30, 0.0, 0.0]);
    let compound = Shape::from(Form::Compound { parts: vec![Shape::ball(0.5), part] });
    let compound = solid(compound.turned([0.0, 0.0, 0.7, 0.7]).at([0.0, 1.0, 0.0]));
    assert_eq!(compound.distance(&solid(Shape::ball(0.0).at([2.0, 0.0, 0.0]))), Ok(1e-30));
    assert_eq!(compound.contains([2.0, 1e-30, 0.0]), Ok(true));
}

#[test]
fn a_plane_rotation_is_scaled_to_unit_length_but_leaves_the_radius_alone() {
    for sin in [1.0, 5.0, 1e-300] {
        let capsule = solid(Shape::capsule([0.0, 0.0], [2.0, 0.0], 1.0).turned([0.0, sin]));
        assert_eq!(capsule.ray([0.0, 10.0], [0.0, -1.0]), Ok(Some(7.0)));
    }
    let nearly = solid(Shape::capsule([0.0, 0.0], [1.0, 0.0], 1.0).turned([1.0 + 2.0 * f64::EPSILON, 0.0]));
    assert_eq!(nearly.contains([2.0 + 2.0 * f64::EPSILON, 0.0]), Ok(true));
    assert_eq!(nearly.contains([0.0, 1.0 + f64::EPSILON]), Ok(false));
}

#[test]
fn a_half_space_meets_the_lowest_point() {
    let floor = solid(
        Shape::from(Form::HalfSpace { normal: [0.0, 3.0, 0.0] }).turned([1.0, 0.0, 0.0, 1.0]).at([9.0, 9.0, -5.0]),
    );
    assert_eq!(floor.distance(&solid(Shape::ball(1.0))), Ok(4.0));
    assert_eq!(solid(Form::Cone { half_height: 2.0, radius: 1.0 }).distance(&floor), Ok(3.0));
    assert_eq!(solid(Shape::cuboid([1.0; 3])).first_touch(&floor, [7.0, 0.0, 2.0]), Ok(Some(2.0)));
    assert_eq!(floor.touches(&floor), Err(Error::TwoHalfSpaces));
}

#[test]
fn curved_solids_answer_points_and_rays_and_say_when_they_cannot_answer() {
    let cone = solid(Form::Cone { half_height: 2.0, radius: 4.0 });
    assert_eq!(cone.ray([5.0, 0.0, 0.0], [-1.0, 0.0, 0.0]), Ok(Some(3.0)));
    assert_eq!(cone.ray([5.0, 0.0, 3.0], [-1.0, 0.0, 0.0]), Ok(None));
    let cylinder = solid(Form::Cylinder { half_height: 1.0, radius: 5.0 });
    assert_eq!(cylinder.ray([10.0, 4.0, 1.0], [-1.0, 0.0, 0.0]), Ok(Some(7.0)));
    assert_eq!(cylinder.contains([3.0, 4.0_f64.next_up(), 0.0]), Ok(false));
    let ellipse = solid(Shape::from(Form::Ellipsoid { radii: [10.0, 5.0] }).turned([0.0, 1.0]));
    assert_eq!(ellipse.ray([4.0, 10.0], [0.0, -1.0]), Ok(Some(4.0)));
    assert_eq!(cone.touches(&cylinder), Ok(true));
    assert_eq!(cylinder.touches(&solid(Shape::ball(5.0).at([6.0, 8.0, 0.0]))), Err(Error::Curved));
    assert_eq!(cone.touches(&solid(Shape::ball(1.0).at([9.0, 0.0, 0.0]))), Ok(false));
}

#[test]
fn a_sweep_finds_what_both_its_ends_miss() {
    let wall = solid(Shape::cuboid([0.0, 1.0, 1.0]));
    let bullet = |y: f64| solid(Shape::cuboid([0.5; 3]).at([-4.5, y, 0.0]));
    let velocity = [8.0, 0.0, 0.0];
    assert_eq!(wall.touches_by(&bullet(1.5), velocity, 100.0), Ok(true));
    assert_eq!(wall.touches_by(&bullet(1.5_f64.next_up()), velocity, 100.0), Ok(false));
    assert_eq!(wall.touches_by(&bullet(0.0), velocity, 0.5_f64.next_down()), Ok(false));
    assert_eq!(wall.first_touch(&bullet(0.0), velocity), Ok(Some(0.5)));
    assert_eq!(wall.first_touch(&bullet(0.0), [0.0; 3]), Ok(None));
    assert_eq!(
        solid(Shape::ball(2.0)).first_touch(&solid(Shape::ball(3.0).at([10.0, 3.0])), [-2.0, 0.0]),
        Ok(Some(3.0))
    );
    assert_eq!(wall.ray([0.0; 3], velocity), Ok(Some(0.0)));
}

#[test]
fn bad_data_is_an_error_that_names_the_field() {
    let nested = (0..100).fold(Shape::ball(1.0), |part, _| Form::Compound { parts: vec![part] }.into());
    for (shape, name) in [
        (Shape::ball(-1.0), "radius"),
        (Shape::ball(1.0).at([f64::NAN, 0.0, 0.0]), "position"),
        (Shape::ball(1.0).turned([0.0; 4]), "rotation"),
        (Shape::ball(1.0).turned([1.0, 0.0]), "rotation"),
        (Shape::cuboid([1.0, -1.0, 1.0]), "half_extents"),
        (Shape::convex(&[]), "vertices"),
        (Shape::convex(&[[2e30, 0.0, 0.0]]), "vertices"),
        (mesh((vec![[0.0; 3]], vec![[0, 0, 1]])), "triangles"),
        (Form::HalfSpace { normal: [0.0; 3] }.into(), "normal"),
        (Form::Polygon { outer: vec![[0.0; 3]], holes: vec![] }.into(), "type"),
        (nested, "parts"),
    ] {
        assert!(matches!(shape.solid(), Err(Error::Invalid { field, .. }) if field == name), "{shape:?}");
    }
    let ball = solid(Shape::<2>::ball(1.0));
    assert!(ball.within(&ball, f64::NAN).is_err() && ball.ray([0.0; 2], [f64::INFINITY, 0.0]).is_err());
}
