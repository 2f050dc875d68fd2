//! Pairs that broke other libraries. Each line of `reports.jsonl` names the public report that its numbers come from.

use serde_json::Value;
use touchproof::{Vec2, Vec3, Vector};
use touchproof_witness::{Form, Pair, Shape};

use crate::{curved, pairs};

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().into_iter().flatten().map(|number| number.as_f64().unwrap()).collect()
}

fn shape<const D: usize>(json: &Value) -> Shape<D> {
    let point = |list: &Value| numbers(list).try_into().unwrap();
    let [half_height, radius] = ["half_height", "radius"].map(|field| json[field].as_f64().unwrap_or(0.0));
    let form = match json["type"].as_str().unwrap() {
        "ball" => Form::Ball { radius },
        "capsule" => Form::Capsule { a: point(&json["a"]), b: point(&json["b"]), radius },
        "box" => Form::Box { half_extents: point(&json["half_extents"]), radius },
        "convex" => Form::Convex { vertices: json["vertices"].as_array().unwrap().iter().map(point).collect(), radius },
        "cylinder" => Form::Cylinder { half_height, radius },
        "cone" => Form::Cone { half_height, radius },
        "ellipsoid" => Form::Ellipsoid { radii: point(&json["radii"]) },
        other => panic!("no such type: {other}"),
    };
    Shape { form, position: point(&json["position"]), rotation: numbers(&json["rotation"]) }
}

fn check<V: Vector, const D: usize>(report: &Value) {
    for [a, b] in [["a", "b"], ["b", "a"]] {
        let pair = Pair::<D>::new(report["source"].as_str().unwrap(), shape(&report[a]), shape(&report[b]));
        if [&pair.a, &pair.b].iter().all(|shape| shape.form.points_and_radius().is_some()) {
            pairs::check::<V, D>(&pair);
        } else {
            curved::pairs::check::<V, D>(&pair);
        }
    }
}

#[test]
fn reported_pairs_are_answered_rightly() {
    let reports: Vec<Value> =
        include_str!("reports.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(reports.len(), 44);
    for report in &reports {
        if numbers(&report["a"]["position"]).len() == 2 { check::<Vec2, 2>(report) } else { check::<Vec3, 3>(report) }
    }
}
