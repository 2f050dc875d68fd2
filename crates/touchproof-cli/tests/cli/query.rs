use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::{example, run, touchproof};

const APART: &str = r#"{"id": 7, "a": {"type": "ball", "radius": 1}, "b": {"type": "box", "half_extents": [1, 2], "position": [3, 0]}}"#;

fn answers(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn answered(pair: &Value) -> Value {
    answers(&run(&["query"], &pair.to_string()).stdout).remove(0)
}

#[test]
fn an_answer_has_the_verdict_the_place_and_a_proof() {
    let mut answer = answers(&run(&["query", "-"], APART).stdout).remove(0);
    assert!(answer["proof"].take()["axis"][0].as_f64().unwrap() > 0.0);
    let expected = json!({"id": 7, "touching": false, "distance": 1.0, "normal": [1.0, 0.0], "point_a": [1.0, 0.0],
        "point_b": [2.0, 0.0], "proof": null});
    assert_eq!(answer, expected);
}

#[test]
fn the_examples_are_answered_with_proofs_that_verify_accepts() {
    let pairs = example("pairs.jsonl");
    let answered = run(&["query", &pairs], "");
    let verdicts: Vec<_> =
        answers(&answered.stdout).iter().map(|answer| answer["touching"].as_bool().unwrap()).collect();
    assert_eq!(verdicts, [false, true, false, true, true, false]);
    assert_eq!((answered.status, run(&["verify", &pairs, "-"], &answered.stdout).status), (0, 0));
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_answered() {
    let bad = [
        (r#"{"id": "x", "a": {"type": "ball", "radius": NaN}}"#.to_owned(), "NaN is not a finite number"),
        (APART.replace("[1, 2]", "[1, -2]"), "b.half_extents[1]: expected a number that is not negative"),
        (APART.replace("[3, 0]", "[3, 0, 0]"), "this is 3D, but what comes before it is 2D"),
        (APART.replace("position", "postion"), "did you mean \"position\"?"),
        (APART.replace(r#""ball", "radius": 1"#, r#""convex", "file": "gone.stl""#), "gone.stl: cannot read it"),
        (APART.replace(r#""radius": 1"#, r#""radius": 0, "mass": 1"#), "a: a free body with no volume"),
        (APART[..40].to_owned(), "bad JSON"),
    ];
    let input: String = bad.iter().map(|(line, _)| format!("{line}\r\n")).chain([APART.to_owned()]).collect();
    let run = run(&["query"], &input);
    let answers = answers(&run.stdout);
    for (index, (answer, (_, cause))) in answers.iter().zip(&bad).enumerate() {
        let error = answer["error"].as_str().unwrap();
        assert!(
            error.starts_with(&format!("standard input, line {}: ", index + 1)) && error.contains(cause),
            "{error}"
        );
        assert_eq!(answer["id"], if index == 0 { json!("x") } else { json!(7) });
    }
    assert_eq!((run.status, &answers[bad.len()]["distance"]), (2, &json!(1.0)));
    assert!(run.stderr.starts_with("error: 7 of 8 pairs have no answer"), "{}", run.stderr);
}

#[test]
fn a_bounce_follows_the_restitution_and_books_what_a_wall_takes() {
    let mut pair = json!({
        "a": {"type": "box", "half_extents": [1, 1], "velocity": [4, 0], "mass": 2},
        "b": {"type": "box", "half_extents": [1, 9], "position": [2, 0], "fixed": true},
        "restitution": 0.5,
    });
    let near = |found: &Value, expected: f64| assert!((found.as_f64().unwrap() - expected).abs() < 1e-13, "{found}");
    let answer = answered(&pair);
    near(&answer["after"]["a"]["velocity"][0], -2.0);
    near(&answer["after"]["a"]["spin"], 0.0);
    near(&answer["momentum"]["to_fixed"][0], 12.0);
    near(&answer["energy"]["before"], 16.0);
    near(&answer["energy"]["after"], 4.0);
    pair["a"]["restitution"] = json!(0.75);
    near(&answered(&pair)["after"]["a"]["velocity"][0], -3.0);
    pair["b"]["restitution"] = json!(0.25);
    near(&answered(&pair)["after"]["a"]["velocity"][0], -1.0);
    pair["a"]["velocity"] = json!([-4, 0]);
    near(&answered(&pair)["after"]["a"]["velocity"][0], -4.0);
    pair["a"]["position"] = json!([-1, 0]);
    assert_eq!(answered(&pair)["after"], Value::Null);
}

#[test]
fn an_open_mesh_comes_with_a_warning() {
    let sheet = json!({"type": "mesh", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]]});
    let answer = answered(&json!({"a": {"type": "mesh", "file": example("wedge.obj")}, "b": sheet}));
    assert_eq!(
        answer["warnings"],
        json!(["\"b\" is an open mesh (3 open edges), so it is only a surface, with no inside"])
    );
}

#[test]
fn explain_shows_each_test_and_the_books() {
    let words =
        |file| run(&["query", "--explain", &example(file)], "").stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let (strike, pairs) = (words("square-strikes-diamond.json"), words("pairs.jsonl"));
    for expected in ["exact test yes", "momentum (6, 0) (6, 0)", "kinetic energy 9 9"] {
        assert!(strike.contains(expected), "{strike}");
    }
    assert!(pairs.contains("bounding boxes maybe they overlap, although the shapes are apart"), "{pairs}");
}

#[test]
fn each_line_is_answered_before_the_next_arrives_and_a_closed_pipe_ends_quietly() {
    let mut child = touchproof(&["query"]).spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    writeln!(stdin, "{APART}").unwrap();
    let mut line = String::new();
    stdout.read_line(&mut line).unwrap();
    assert_eq!(answers(&line)[0]["id"], 7);
    drop(stdout);
    // A process that another test is starting may hold the pipe open for a moment.
    while writeln!(stdin, "{APART}").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &[][..]));
}

#[test]
fn answers_are_never_appended_to_the_pairs() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, APART).unwrap();
    let appending = std::fs::File::options().append(true).open(&file).unwrap();
    let output = touchproof(&["query", file.path().to_str().unwrap()]).stdout(appending).output().unwrap();
    assert_eq!((output.status.code(), std::fs::read_to_string(&file).unwrap()), (Some(2), APART.to_owned()));
}
