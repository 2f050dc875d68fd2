use serde_json::json;
use touchproof::{Pose, Shape, Vec2};
use touchproof_io::{Geometry, Part, Polygon};

use crate::{assert_refused, names, parts_of, read};

fn polygon(part: &Part) -> &Polygon {
    let Geometry::Polygon(polygon) = part.shape.as_ref().unwrap().geometry() else { panic!("not a polygon") };
    polygon
}

fn area(ring: &[[f64; 2]]) -> f64 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(p, q)| p[0] * q[1] - p[1] * q[0]).sum::<f64>().abs() / 2.0
}

pub fn shape_of(polygon: &Polygon) -> Shape<Vec2> {
    Shape::polygon_with_holes(&polygon.outer, &polygon.holes).unwrap()
}

pub fn area_of(part: &Part) -> f64 {
    part.shape.as_ref().unwrap().shape::<Vec2>().unwrap().mass_properties().volume
}

pub fn contains(part: &Part, point: [f64; 2]) -> bool {
    part.shape.as_ref().unwrap().shape::<Vec2>().unwrap().at(Pose::IDENTITY).contains(point)
}

fn svg(body: &str) -> touchproof_io::Result<Vec<Part>> {
    parts_of("plan.svg", format!(r#"<svg xmlns="http://www.w3.org/2000/svg" id="root">{body}</svg>"#))
}

#[test]
fn a_bad_feature_does_not_spoil_the_map() {
    let ring = json!([[0, 0], [4, 0, 99], [0, 4], [0, 0]]);
    let map = json!({"type": "FeatureCollection", "features": [
        {"properties": {"NAME": "Côte"}, "geometry": {"type": "Polygon", "coordinates": [ring, ring]}},
        {"id": 7, "geometry": {"type": "Polygon", "coordinates": 0}},
        {"geometry": {"type": "Point", "coordinates": [0, 0]}}, {"geometry": null},
        {"geometry": {"type": "MultiPolygon", "coordinates": [[ring], [], [ring]]}}]});
    let touchproof_io::FileParts { parts, warnings, .. } = read("map.geojson", map.to_string()).unwrap();
    assert_eq!(warnings, ["skipped: Point (1), empty polygons (1), features with no geometry (1)"]);
    assert_eq!(names(&parts), ["Côte", "7", "map"]);
    assert_eq!((polygon(&parts[0]).outer[1], polygon(&parts[0]).holes.len()), ([4.0, 0.0], 1));
    assert!(parts[1].shape.is_err());
    assert!(matches!(parts[2].shape.as_ref().unwrap().geometry(), Geometry::Compound { parts } if parts.len() == 2));
}

#[test]
fn svg_keeps_its_digits_names_and_transforms() {
    let parts = svg(r##"<defs><polygon id="tooth" points="0.1,0 1,0 0,1"/></defs><text>no</text>
        <g id="left" transform="scale(2)"><rect width="1" height="2"/><rect display="none" width="1" height="1"/></g>
        <use id="copy" href="#tooth" y="5"/><circle r="1"/><rect width="4" height="2" rx="2" ry="1"/>"##)
    .unwrap();
    assert_eq!(names(&parts), ["left", "copy", "plan", "plan#2"]);
    assert_eq!(area(&polygon(&parts[0]).outer), 8.0);
    assert_eq!(polygon(&parts[1]).outer, [[0.1, -5.0], [1.0, -5.0], [0.0, -6.0]]);
    assert!((area(&polygon(&parts[2]).outer) - std::f64::consts::PI).abs() < 2e-3);
    assert!((area(&polygon(&parts[3]).outer) - std::f64::consts::TAU).abs() < 4e-3);
}

#[test]
fn svg_holes_follow_the_fill_rule() {
    let holes = |style: &str, inner: &str| {
        polygon(&svg(&format!(r#"<path style="{style}" d="{inner} M0 0H4V4H0Z"/>"#)).unwrap()[0]).holes.len()
    };
    let (same_way, other_way) = ("M1 1H2V2H1Z", "M1 1V2H2V1Z");
    assert_eq!([holes("", same_way), holes("", other_way)], [0, 1]);
    assert_eq!([holes("fill-rule: evenodd", same_way), holes("fill:none;stroke:red", same_way)], [1, 1]);
}

#[test]
fn svg_is_read_as_it_is_drawn() {
    const PLATE: &str = r#"d="M0 0H30V30H0Z M10 10H20V20H10Z""#;
    const TEN: &str = r#"<rect width="10" height="10""#;
    for (body, area, inside) in [
        (format!(r#"{TEN} style="transform:translate(50px,0) rotate(90deg)"/>"#), 100.0, [40.0, -10.0]),
        (format!(r#"{TEN} transform="rotate(180)" transform-origin="50 50"/>"#), 100.0, [100.0, -100.0]),
        (
            format!(r#"<g visibility="hidden">{TEN} x="20"/>{TEN} visibility="visible"/></g>{TEN} fill="none"/>"#),
            100.0,
            [0.0, 0.0],
        ),
        (
            format!(
                r#"<style>g .a {{fill-rule:evenodd !important}}</style><g><path class="a" style="fill-rule:nonzero" {PLATE}/></g>"#
            ),
            800.0,
            [0.0, 0.0],
        ),
        (
            format!(
                r##"<symbol id="s" fill-rule="evenodd"><path fill-rule="inherit" {PLATE}/></symbol><use href="#s"/>"##
            ),
            800.0,
            [0.0, 0.0],
        ),
        (
            format!(r##"<symbol id="s" viewBox="0 0 10 10">{TEN}/></symbol><use href="#s" width="40" height="20"/>"##),
            400.0,
            [30.0, -20.0],
        ),
        (
            format!(r#"<svg x="10" width="4" height="50">{TEN}/></svg><rect width="100%" height="100%"/>"#),
            40.0,
            [14.0, -10.0],
        ),
        (
            format!(
                r#"<clipPath id="c"><rect width="5" height="5"/></clipPath><g clip-path="url(#c)">{TEN}/>{TEN} x="6"/></g>"#
            ),
            25.0,
            [5.0, -5.0],
        ),
        (
            format!(
                r#"<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width=".5" height="1"/></clipPath>{TEN} x="2" clip-path="url(#c)"/>"#
            ),
            50.0,
            [7.0, 0.0],
        ),
        (
            format!(r#"<switch><foreignObject requiredExtensions="x"/>{TEN} rx="4" ry="0"/><circle r="9"/></switch>"#),
            100.0,
            [0.0, 0.0],
        ),
        (r#"<path d="M10 10l20 0l0 20l-20 0l0.001 -20.001z"/>"#.into(), 400.0, [30.0, -30.0]),
        (r#"<path fill-rule="evenodd" d="M0 0H30V30H0Z M20 10H30V20H20Z"/>"#.into(), 800.0, [20.0, -15.0]),
        (
            r#"<g fill="none" stroke="red"><path d="M0 0H4M4 3V0"/><line x1="4" y1="3"/><path d="M9 0V9H20"/></g>"#
                .into(),
            6.0,
            [4.0, -3.0],
        ),
    ] {
        let parts = svg(&body).unwrap();
        assert!(parts.len() == 1 && (area_of(&parts[0]) - area).abs() < 0.1 && contains(&parts[0], inside), "{body}");
    }
}

#[test]
fn tangled_paths_fill_what_their_winding_numbers_say_and_keep_their_digits() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..200 {
        // Few distinct coordinates make edges that overlap, and corners that lie on edges.
        let mut corner = |_| [0, 1].map(|_| f64::from(random.u8(..6)) * 0.1 + 1000.0);
        let rings = [0, 1, 2].map(|_| [0; 5].map(&mut corner));
        let data: String =
            rings.iter().map(|ring| format!("M{}Z", ring.map(|[x, y]| format!("{x} {y}")).join(" "))).collect();
        let rule = ["nonzero", "evenodd"][round % 2];
        let part = &svg(&format!(r#"<path fill-rule="{rule}" d="{data}"/>"#)).unwrap()[0];
        for _ in 0..20 {
            let [x, y] = [0, 1].map(|_| random.f64() * 0.5 + 1000.0);
            let edges = rings.iter().flat_map(|ring| (0..5).map(|at| (ring[at], ring[(at + 1) % 5])));
            let crossed = edges
                .filter(|(p, q)| (p[1] < y) != (q[1] < y) && x < p[0] + (y - p[1]) / (q[1] - p[1]) * (q[0] - p[0]));
            let winding: i32 = crossed.map(|(p, q)| if p[1] < q[1] { 1 } else { -1 }).sum();
            assert_eq!(
                contains(part, [x, -y]),
                if rule == "nonzero" { winding != 0 } else { winding % 2 != 0 },
                "{data}"
            );
        }
    }
    let parts = svg(r#"<path d="M1e-9 0.1H1000.7V9H1e-9Z M5 5H6V20H5Z"/>"#).unwrap();
    assert!(polygon(&parts[0]).outer.contains(&[1e-9, -0.1]));
}

#[test]
fn a_slanted_line_that_is_drawn_over_many_times_adds_no_area() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut square_with_spike = |strokes: usize| {
        let spike: String = (0..strokes).map(|_| format!("V{}", 6.0 + 100.0 * random.f64())).collect();
        svg(&format!("<path transform='rotate(60)' d='M0 0H6V6{spike}V6H0Z'/>")).unwrap().remove(0)
    };
    for strokes in [3, 30, 100] {
        assert!((area_of(&square_with_spike(strokes)) - 36.0).abs() < 1e-9);
    }
    assert_refused(square_with_spike(1000).shape, "too tangled");
}

#[test]
fn arcs_of_any_size_are_round_and_end_where_they_say() {
    for radius in [1e-140, 1e-9, 1.0, 1e29] {
        let part = &svg(&format!("<path d='M0 0a{radius} {radius} 0 0 1 {} 0z'/>", 2.0 * radius)).unwrap()[0];
        let ring = &polygon(part).outer;
        assert!(ring.len() > 50 && ring.contains(&[2.0 * radius, 0.0]));
        assert!(ring.iter().all(|[x, y]| ((x - radius).hypot(*y) - radius).abs() < part.faceting / 2.0));
    }
}

#[test]
fn a_curve_that_is_lost_in_rounding_is_cheap() {
    let parts = svg("<circle r='1e-160'/><circle r='1' cx='1e20'/><circle r='1'/>").unwrap();
    assert!(parts.iter().all(|part| polygon(part).outer.len() < 500));
}

#[test]
fn svg_has_a_unit_where_it_gives_its_size_on_paper() {
    let unit = |size: &str| {
        read("a.svg", format!("<svg {size}><circle r='1'/></svg>")).unwrap().unit.map(|unit| unit.to_string())
    };
    assert_eq!(unit("width='10cm' height='5cm' viewBox='0 0 100 50'").unwrap(), "mm");
    assert_eq!(unit("width='100mm' viewBox='0 0 400 50'").unwrap(), "0.25 mm");
    assert_eq!(unit("width='100' viewBox='0 0 400 50'"), None);
}

#[test]
fn svg_without_end_is_refused() {
    assert_refused(svg(r##"<g id="loop"><use href="#loop"/></g>"##), "nested past the limit");
    let scribble: String = (0..3000).map(|at| format!("{} {} ", at % 2, at * 1231 % 3000)).collect();
    assert_refused(svg(&format!("<polygon points='{scribble}'/>")).unwrap().remove(0).shape, "too tangled");
    assert!(svg(&format!("{}{}", "<g>".repeat(100_000), "</g>".repeat(100_000))).is_err());
}
