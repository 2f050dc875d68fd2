use serde_json::{Value, json};
use touchproof::d3::{Pose, Vec3};
use touchproof_io::{Geometry, Loader, Result, ShapeSpec};

use crate::{assert_refused, parts_of, shape_from, utf16};

const POINTS: [[f32; 3]; 4] = [[1.0, 2.0, 3.0], [f32::NAN; 3], [-0.5, 0.25, 8.0], [-0.5, 0.25, 8.0]];
const TEXT: &str = "7 1 2 3\n7 nan nan nan\n7 -0.5 0.25 8\n7 -5e-1 .25 +8.\n";

/// A colour comes before the coordinates.
fn header(data: &str) -> String {
    format!(
        "# .PCD v0.7\nVERSION 0.7\nFIELDS rgb x y z\nSIZE 4 4 4 4\nTYPE U F F F\nCOUNT 1 1 1 1\nWIDTH 2\nHEIGHT 2\n\
         VIEWPOINT 0 0 0 1 0 0 0\nPOINTS 4\nDATA {data}\n"
    )
}

fn binary() -> Vec<u8> {
    let numbers = POINTS.iter().flat_map(|&[x, y, z]| [7.0, x, y, z]);
    header("binary").bytes().chain(numbers.flat_map(f32::to_le_bytes)).collect()
}

/// The colours are one byte and a long copy that runs into itself. Each last coordinate is a short copy.
fn compressed(claimed: u32) -> Vec<u8> {
    let mut packed = vec![0, 7, 7 << 5, 15 - 9, 0];
    for axis in 0..3 {
        packed.push(11);
        packed.extend(POINTS[..3].iter().flat_map(|point| point[axis].to_le_bytes()));
        packed.extend([2 << 5, 3]);
    }
    let sizes = [packed.len() as u32, claimed].map(u32::to_le_bytes);
    [header("binary_compressed").as_bytes(), sizes.as_flattened(), &packed].concat()
}

fn cloud(file: &str, content: impl AsRef<[u8]>) -> Result<Vec<Option<[f64; 3]>>> {
    let spec = shape_from(file, content, json!({"type": "point_cloud"}))?;
    let Geometry::PointCloud { points, .. } = spec.geometry() else { panic!("{spec:?}") };
    Ok(points.iter().map(|&point| point[0].is_finite().then_some(point)).collect())
}

fn described(fields: Value) -> Result<touchproof::d3::Shape> {
    ShapeSpec::from_json(&fields, &mut Loader::without_files())?.0.shape()
}

#[test]
fn every_encoding_gives_the_same_points() {
    let expected = POINTS.map(|point| point[0].is_finite().then_some(point.map(f64::from)));
    let text = header("ascii") + TEXT;
    let old = text.replace("COUNT 1 1 1 1\n", "").replace("POINTS 4\n", "");
    let padded = [binary(), vec![0; 100]].concat();
    for content in [
        text.clone().into(),
        text.replace('\n', "\r\n").into(),
        utf16(&text),
        old.into(),
        binary(),
        padded,
        compressed(64),
    ] {
        assert_eq!(cloud("scan.PCD", content).unwrap(), expected);
    }
    let properties = ["red", "x", "y", "z"].map(|name| format!("property float {name}\n")).concat();
    let ply = format!("ply\nformat ascii 1.0\nelement vertex 4\n{properties}end_header\n{TEXT}");
    assert_eq!(cloud("scan.ply", &ply).unwrap(), expected);
    for parts in [parts_of("scan.ply", &ply), parts_of("scan.pcd", binary())].map(Result::unwrap) {
        assert_eq!(parts[0].shape.as_ref().unwrap().geometry().type_name(), "point_cloud");
        assert!(parts[0].rounding < 1e-6);
    }
}

#[test]
fn coordinates_may_be_of_any_type() {
    let mut file = b"FIELDS x _ y z\nSIZE 2 1 8 1\nTYPE I U F U\nCOUNT 1 3 1 1\nPOINTS 1\nDATA binary\n".to_vec();
    file.extend([&(-300_i16).to_le_bytes()[..], &[9; 3], &0.1_f64.to_le_bytes(), &[200]].concat());
    assert_eq!(cloud("scan.pcd", file).unwrap(), [Some([-300.0, 0.1, 200.0])]);
}

#[test]
fn damaged_clouds_are_refused() {
    let text = header("ascii") + TEXT;
    for (old, new, cause) in [
        ("POINTS 4", "POINTS 5", "cut off"),
        ("POINTS 4", "POINTS 3", "line 15: there are more than the 3 points"),
        ("POINTS 4", "POINTS 4000000000", "past the limit of 10000000"),
        ("7 1 2 3", "7 1 2", "line 12: expected 4 numbers, found 3"),
        ("0.25", "0,25", "line 14: \"0,25\" is not a number"),
        ("x y z", "x y w", "has no z"),
        ("COUNT 1 1", "COUNT 1 2", "do not make x one number"),
        ("COUNT 1", "COUNT 4000000000", "limit of 10000 numbers"),
        ("DATA ascii", "DATA zipped", "not ascii, binary or binary_compressed"),
        ("DATA ascii", "", "no PCD header"),
        ("7 1 2 3", "7 1 2 3e30", "1e30"),
    ] {
        assert_refused(cloud("scan.pcd", text.replacen(old, new, 1)), cause);
    }
    assert_refused(cloud("scan.pcd", [binary(), vec![1; 16]].concat()), "more than the 4 points");
    assert_refused(cloud("scan.pcd", compressed(48)), "are not the 4 points");
    assert_refused(cloud("scan.pcd", compressed(u32::MAX)), "larger than the limit");
    let mut reaching_back = compressed(64);
    *reaching_back.last_mut().unwrap() = 200;
    assert_refused(cloud("scan.pcd", reaching_back), "damaged");
    for whole in [binary(), compressed(64)] {
        (0..whole.len()).for_each(|end| assert!(cloud("scan.pcd", &whole[..end]).is_err(), "{end}"));
    }
    assert_refused(shape_from("scan.pcd", &text, json!({"type": "mesh"})), "as a \"point_cloud\"");
}

#[test]
fn a_file_gives_a_cloud_with_a_radius_or_a_hull() {
    let nearest = |fields| {
        let shape = shape_from("scan.pcd", binary(), fields).unwrap().shape::<Vec3>().unwrap();
        let found = shape.at(Pose::IDENTITY).nearest_point([-1.0, 0.5, 20.0]).unwrap();
        (found.distance, found.sub_shape.part().is_some_and(|point| point >= 2))
    };
    assert_eq!(nearest(json!({"type": "point_cloud", "scale": 2, "radius": 0.25})), (3.5, true));
    assert_eq!(nearest(json!({"type": "convex", "scale": 2})), (4.0, false));
}

#[test]
fn sensors_shapes_are_spelt_out_in_json() -> Result<()> {
    let volume = |fields| described(fields).map(|shape| shape.mass_properties().volume);
    let heights = json!([[1, 1, 1], [1, 1, null]]);
    assert!(
        (volume(json!({"type": "height_field", "heights": heights, "spacing": [1, 3], "base": 0, "scale": 2}))? - 24.0)
            .abs()
            < 1e-12
    );
    assert!(
        (volume(json!({"type": "voxels", "cells": [[0, 0, 0], [0, -1, 0]], "size": 1, "scale": 2}))? - 16.0).abs()
            < 1e-12
    );
    let cloud = described(json!({"type": "point_cloud", "points": [null, [0, 0, 1]], "radius": 0.25, "scale": 2}))?;
    let nearest = cloud.at(Pose::IDENTITY).nearest_point([0.0; 3])?;
    assert_eq!((nearest.distance, nearest.sub_shape.part()), (1.5, Some(1)));

    let ragged = json!({"type": "height_field", "heights": [[0, 0], [0]], "spacing": 1});
    assert_refused(described(ragged), "heights[1]: this row has 1 heights, but the first has 2");
    assert_refused(described(json!({"type": "voxels", "cells": [[0, 0.5, 0]], "size": 1})), "cells[0][1]");
    assert_refused(
        described(json!({"type": "point_cloud", "points": [null], "dimension": 3})),
        "a point cloud is empty",
    );
    Ok(())
}
