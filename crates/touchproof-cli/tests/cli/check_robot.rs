use std::fs;

use serde_json::{Value, json};

use crate::{Run, example, run};

fn check(arguments: &[&str]) -> Run {
    let files = ["check", &example("arm/arm.urdf"), &example("arm/cell.json")].map(str::to_owned);
    let fixed = files.iter().map(String::as_str).chain(["--ignore", "left_finger", "right_finger"]);
    run(&fixed.chain(arguments.iter().copied()).collect::<Vec<_>>(), "")
}

fn along(csv: impl AsRef<[u8]>, arguments: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("way.csv");
    fs::write(&path, csv).unwrap();
    check(&[&["--trajectory", path.to_str().unwrap()], arguments].concat())
}

#[test]
fn a_configuration_is_given_in_order_or_by_name() {
    let free = check(&["--configuration", "-1.3,1.5,0,0"]);
    assert!(free.status == 0 && free.stdout.ends_with("Clear: nothing touches.\n"), "{}", free.stdout);
    let hit = check(&["--configuration", "shoulder=1.5, pan=1.57", "--json"]);
    let found: Value = serde_json::from_str(&hit.stdout).unwrap();
    assert_eq!((hit.status, &found["pairs"][0]["a"], &found["pairs"][0]["b"]), (1, &"forearm".into(), &"post".into()));
    assert!(found["notes"][0].as_str().unwrap().ends_with("elbow, grip"));
    assert_eq!(check(&["--configuration", "0,1"]).status, 2);
    assert!(check(&["--configuration", "elbo=1"]).stderr.contains("did you mean \"elbow\""));
    assert!(run(&["check", &example("bracket.json"), "--hulls"], "").stderr.contains("need a .urdf"));
}

#[test]
fn a_joint_past_its_limits_is_noted() {
    let note = "these joints pass their limits, in radians or metres: grip";
    assert!(check(&["--configuration", "0,0,0,0.5"]).stdout.contains(note));
    assert!(!check(&["--configuration", "0,0,0,0.02"]).stdout.contains("limits"));
}

#[test]
fn an_obstacle_in_millimetres_is_not_taken_for_metres() {
    let with = |unit: Value| {
        let shaft = json!({"type": "mesh", "file": example("pulley.3mf"), "part": "shaft", "unit": unit});
        let arguments = ["check", &example("arm/arm.urdf"), "-", "--configuration", "0,0,0,0.02"];
        run(&arguments, &json!({"bodies": [shaft]}).to_string())
    };
    let refused = with(Value::Null);
    assert!(refused.status == 2 && refused.stderr.contains("is in mm, but other lengths are in m"));
    assert_eq!(with("m".into()).status, 1);
}

#[test]
fn one_obstacle_is_enough() {
    let scene = r#"{"bodies": [{"name": "globe", "type": "ball", "radius": 0.1, "position": [0, 0, 0.5]}]}"#;
    let found = run(&["check", &example("arm/arm.urdf"), "-", "--configuration", "0,0,0,0.02"], scene);
    assert!(found.status == 1 && found.stdout.contains("globe"), "{}", found.stderr);
}

#[test]
fn an_obstacle_may_have_the_name_of_a_link() {
    let scene = r#"{"bodies": [
        {"name": "base", "type": "ball", "radius": 0.1, "position": [0, 0, 0.5]},
        {"name": "base#2", "type": "ball", "radius": 0.1, "position": [9, 0, 0]}]}"#;
    let found = run(&["check", &example("arm/arm.urdf"), "-", "--configuration", "0,0,0,0.02", "--json"], scene);
    let report: Value = serde_json::from_str(&found.stdout).unwrap();
    assert_eq!((found.status, &report["pairs"][0]["b"]), (1, &"base#3".into()));
    assert_eq!(report["notes"][0], "base is a link, so the obstacle of that name is base#3");
}

#[test]
fn a_trajectory_has_its_first_hit_however_it_was_saved() {
    let clean = "time,pan,shoulder,elbow,grip\n0,1.3,0,0,0\n1,1.3,1.5,0,0\n2,3,1.5,0,0\n";
    let first = along(clean, &[]);
    assert!(first.status == 1 && first.stdout.contains("forearm meets post, 10."), "{}", first.stdout);
    assert!(first.stdout.ends_with("from line 3 to line 4.\n"));
    let wide: Vec<_> =
        format!("\u{feff}{clean}").replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let european = clean.replace(',', ";").replace('.', ",").replace('\n', ";\r\n") + ";;;;\r\n";
    assert_eq!([along(wide, &[]).stdout, along(european, &[]).stdout], [first.stdout.clone(), first.stdout.clone()]);
    assert_eq!(along("\n1.3,0,0,0\n1.3,1.5,0,0\n3,1.5,0,0", &[]).stdout, first.stdout);
    let two_joints = "shoulder,pan\n0,1.3\n1.5,1.3\n1.5,3\n";
    assert_eq!(along(two_joints, &["--configuration", "elbow=0,grip=0"]).stdout, first.stdout);
    let capitals = along(clean.replace("pan", "Pan"), &["--configuration", "0,0,0,0"]);
    assert_eq!(capitals.stdout, first.stdout);
    assert!(along(two_joints, &[]).stderr.contains("line 1: the header has no column for elbow, grip"));
    assert!(along(clean.replace("2,3", "2,x"), &[]).stderr.contains("way.csv, line 4: pan: expected a number"));
    assert!(along(clean, &["--svg", "-"]).stdout.contains("forearm and post: gap"));
    assert_eq!(along(&clean[..clean.len() - 12], &[]).status, 0);
}

#[test]
fn a_written_srdf_is_read_back_and_no_input_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("arm.srdf").display().to_string();
    assert_eq!(check(&["--write-srdf", &path]).status, 0);
    assert!(fs::read_to_string(&path).unwrap().contains(r#"link1="base" link2="turret" reason="Adjacent""#));
    assert_eq!(run(&["check", &example("arm/arm.urdf"), "--srdf", &path], "").status, 0);
    assert!(check(&["--srdf", &path, "--write-srdf", &path]).stderr.contains("input"));
}
