use crate::{Run, run};

const APART: &str = r#"{"id": "p", "a": {"type": "box", "half_extents": [1, 1]}, "b": {"type": "ball", "radius": 1, "position": [3, 0]}}"#;

fn verify(pairs: &[&str], answers: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pairs.jsonl");
    std::fs::write(&path, pairs.join("\n")).unwrap();
    std::fs::write(
        folder.path().join("corner.obj"),
        "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n",
    )
    .unwrap();
    run(&["verify", path.to_str().unwrap(), "-"], &answers.join("\n"))
}

#[test]
fn true_proofs_are_accepted() {
    let third = r#"{"a": {"type": "convex", "vertices": [[0, 0], [3, 1]]}, "b": {"type": "capsule", "a": [1, -1], "b": [1, 1], "radius": 0}}"#;
    let answers = [
        r#"{"id": "p", "touching": false, "proof": {"axis": [1, 0]}}"#,
        r#"{"touching": true, "proof": {"simplex": [{"a": [1, "1/3"], "b": [1, "1/3"]}]}}"#,
    ];
    let run = verify(&[APART, third], &answers);
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, "2 answers: 2 proved\n", ""));
}

#[test]
fn each_kind_of_false_answer_is_rejected_with_its_line() {
    let forgeries = [
        (r#"{"touching": false, "proof": {"axis": [0, 1]}}"#, "strictly beyond"),
        (r#"{"touching": true, "proof": {"axis": [1, 0]}}"#, "its proof shows the opposite"),
        (r#"{"touching": true, "proof": {"simplex": [{"a": [2, 0], "b": [0, 0]}]}}"#, "outside the core"),
        (r#"{"touching": true, "proof": {"simplex": [{"a": [1, 0], "b": [0, 0]}]}}"#, "further from the origin"),
        (r#"{"touching": true, "proof": null}"#, "the oracle finds the opposite"),
    ];
    for (forgery, cause) in forgeries {
        let run = verify(&[APART, APART], &[r#"{"touching": false, "proof": {"axis": [1, 0]}}"#, forgery]);
        assert_eq!(run.status, 1, "{forgery}");
        let expected = [cause, "line 2", "the answer to \"p\"", "1 proved, 1 REJECTED"];
        assert!(expected.iter().all(|part| run.stdout.contains(part)), "{}", run.stdout);
    }
}

#[test]
fn the_oracle_decides_every_kind_of_shape() {
    let flat = [
        r#"{"type": "polygon", "outer": [[-1, -1], [9, -1], [9, 9], [-1, 9]], "holes": [[[2, 2], [8, 2], [8, 8], [2, 8]]]}"#,
        r#"{"type": "ellipsoid", "radii": [1, 7], "degrees": 90}"#,
    ];
    let solid = [
        r#"{"type": "ball", "radius": 1}"#,
        r#"{"type": "capsule", "a": [0, 0, 0], "b": [9, 0, 0], "radius": 1}"#,
        r#"{"type": "box", "half_extents": [9, 9, 1], "radius": 0.5}"#,
        r#"{"type": "convex", "file": "corner.obj"}"#,
        r#"{"type": "mesh", "file": "corner.obj"}"#,
        r#"{"type": "cylinder", "half_height": 9, "radius": 6}"#,
        r#"{"type": "cone", "half_height": 9, "radius": 6}"#,
        r#"{"type": "ellipsoid", "radii": [6, 6, 6]}"#,
        r#"{"type": "half_space", "normal": [1, 1, 1]}"#,
        r#"{"type": "compound", "parts": [{"type": "ball", "radius": 1}, {"type": "cone", "half_height": 9, "radius": 6}]}"#,
    ];
    let places = flat.map(|shape| (shape, ["[0, 0]", "[5, 5]"])).into_iter();
    let (mut pairs, mut truths) = (Vec::new(), Vec::new());
    for (shape, positions) in places.chain(solid.map(|shape| (shape, ["[0.5, 0.5, -0.1]", "[5, 5, 5]"]))) {
        for (position, touching) in positions.into_iter().zip([true, false]) {
            pairs.push(format!(r#"{{"a": {shape}, "b": {{"type": "ball", "radius": 0.75, "position": {position}}}}}"#));
            truths.push(touching);
        }
    }
    let pairs: Vec<&str> = pairs.iter().map(String::as_str).collect();
    let answer = |touching| if touching { r#"{"touching": true, "proof": null}"# } else { r#"{"touching": false}"# };
    let honest = verify(&pairs, &truths.iter().map(|&truth| answer(truth)).collect::<Vec<_>>());
    assert_eq!((honest.status, honest.stdout.as_str()), (0, "24 answers: 24 confirmed by the oracle\n"));
    let lying = verify(&pairs, &truths.iter().map(|&truth| answer(!truth)).collect::<Vec<_>>());
    assert_eq!((lying.status, lying.stdout.lines().last()), (1, Some("24 answers: 24 REJECTED")));
}

#[test]
fn answers_that_do_not_match_the_pairs_are_bad_input() {
    let good = r#"{"touching": false, "proof": {"axis": [1, 0]}}"#;
    let cases: [(&[&str], &[&str], &str); 6] = [
        (&[APART, APART], &[good], "the answers end after 1"),
        (&[APART], &[good, good], "the pairs end after 1"),
        (&[], &[], "nothing was checked"),
        (&[APART], &[r#"{"id": "q", "touching": false}"#], "this answers \"q\""),
        (&[APART], &[r#"{"id": "p", "error": "no"}"#], "no verdict"),
        (&[APART], &[r#"{"touching": false, "proof": {"axis": [1, 0, 0]}}"#], "2 coordinates"),
    ];
    for (pairs, answers, cause) in cases {
        let run = verify(pairs, answers);
        assert!(run.status == 2 && run.stderr.contains(cause), "{cause}: {}", run.stderr);
    }
    assert_eq!(run(&["verify", "-", "-"], "").status, 2);
}

#[test]
fn concave_pairs_are_proved_by_a_point_or_a_tree() {
    let frame = r#"{"type": "polygon", "outer": [[0, 0], [9, 0], [9, 9], [0, 9]], "holes": [[[2, 2], [8, 2], [8, 8], [2, 8]]]}"#;
    let pair = |x: u8| {
        format!(r#"{{"a": {frame}, "b": {{"type": "ball", "radius": 1, "position": [{x}, 5]}}, "relate": true}}"#)
    };
    let [in_the_hole, mating] = [pair(5), pair(3)];
    let answers = run(&["query"], &format!("{in_the_hole}\n{mating}")).stdout;
    let answers: Vec<_> = answers.lines().collect();
    assert!(answers[0].contains(r#""proof":{"tree":[{"split":"a""#), "{}", answers[0]);
    assert!(answers[1].contains(r#""proof":{"point":[2.0,5.0]},"overlapping":false"#), "{}", answers[1]);
    assert_eq!(verify(&[&in_the_hole, &mating], &answers).stdout, "2 answers: 2 proved\n");
    let swapped = verify(&[&mating, &in_the_hole], &answers).stdout;
    assert!(
        ["do not lie strictly beyond", "outside `b`", "2 REJECTED"].iter().all(|part| swapped.contains(part)),
        "{swapped}"
    );
}

#[test]
fn answers_about_sensors_shapes_are_proved() {
    let hollows = [
        r#"{"type": "point_cloud", "points": [[0, 1, 1], [2, 1, 1], null, [1, 1, -0.25]], "radius": 0.25}"#,
        r#"{"type": "height_field", "heights": [[2, 2, 2], [2, 0, 2], [2, 2, 2]], "spacing": 1}"#,
        r#"{"type": "voxels", "cells": [[-1, 1, 1], [2, 1, 1], [1, 1, -1]], "size": 1}"#,
    ];
    let pair =
        |a: &str, z: f64| format!(r#"{{"a": {a}, "b": {{"type": "ball", "radius": 0.25, "position": [1, 1, {z}]}}}}"#);
    let pairs: Vec<_> = hollows.iter().flat_map(|hollow| [pair(hollow, 1.0), pair(hollow, 0.25)]).collect();
    let answers = run(&["query", "-"], &pairs.join("\n")).stdout;
    assert_eq!(
        [r#""tree""#, r#""touching":true"#].map(|word| answers.replace(' ', "").matches(word).count()),
        [3, 3],
        "{answers}"
    );
    let run = verify(&Vec::from_iter(pairs.iter().map(String::as_str)), &[&answers]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "6 answers: 6 proved\n"), "{}", run.stderr);
}
