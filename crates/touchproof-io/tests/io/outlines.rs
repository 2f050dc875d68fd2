use serde_json::json;
use touchproof_io::{Geometry, Part, Polygon};

use crate::{assert_refused, names, parts_of};

fn polygon(part: &Part) -> &Polygon {
    let Geometry::Polygon(polygon) = part.shape.as_ref().unwrap().geometry() else { panic!("not a polygon") };
    polygon
}

fn area(ring: &[[f64; 2]]) -> f64 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(p, q)| p[0] * q[1] - p[1] * q[0]).sum::<f64>().abs() / 2.0
}

fn svg(body: &str) -> touchproof_io::Result<Vec<Part>> {
    parts_of("plan.svg", format!(r#"<svg xmlns="http://www.w3.org/2000/svg" id="root">{body}</svg>"#))
}

#[test]
fn a_bad_feature_does_not_spoil_the_map() {
    let ring = json!([[0, 0], [4, 0, 99], [0, 4], [0, 0]]);
    let map = json!({"type": "FeatureCollection", "features": [
        {"properties": {"NAME": "Côte"}, "geometry": {"type": "Polygon", "coordinates": [ring, ring]}},
        {"id": 7, "geometry": {"type": "Point", "coordinates": [0, 0]}},
        {"geometry": {"type": "MultiPolygon", "coordinates": [[ring], [ring]]}}]});
    let parts = parts_of("map.geojson", map.to_string()).unwrap();
    assert_eq!(names(&parts), ["Côte", "7", "map"]);
    assert_eq!((polygon(&parts[0]).outer[1], polygon(&parts[0]).holes.len()), ([4.0, 0.0], 1));
    assert_refused(parts[1].shape.clone(), "Point encloses no area");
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
    assert_eq!([holes("fill-rule: evenodd", same_way), holes("fill:none", same_way)], [1, 1]);
}

#[test]
fn svg_without_end_is_refused() {
    assert_refused(svg(r##"<g id="loop"><use href="#loop"/></g>"##), "nested past the limit");
    assert!(svg(&format!("{}{}", "<g>".repeat(100_000), "</g>".repeat(100_000))).is_err());
}
