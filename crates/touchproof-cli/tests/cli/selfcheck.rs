use crate::run;

#[test]
fn an_honest_build_passes() {
    let run = run(&["selfcheck", "--pairs", "301", "--seed", "7"], "");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{}", run.stdout);
    assert!(run.stdout.contains("301 from seed 7") && run.stdout.contains("Passed"), "{}", run.stdout);
}

#[test]
fn tampering_is_caught_with_a_pair_that_is_really_apart() {
    let caught = run(&["selfcheck", "--tamper"], "");
    assert_eq!(caught.status, 1);
    assert!(caught.stdout.contains("any axis overlaps") && !caught.stdout.contains("Passed"), "{}", caught.stdout);
    let pair = caught.stdout.lines().last().unwrap();
    assert!(pair.contains("two diamonds whose boxes overlap"), "{pair}");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pair.jsonl");
    std::fs::write(&path, pair).unwrap();
    assert_eq!(run(&["verify", path.to_str().unwrap(), "-"], r#"{"touching": false}"#).status, 0);
}

#[test]
fn a_check_of_no_pairs_is_refused() {
    assert_eq!(run(&["selfcheck", "--pairs", "0"], "").status, 2);
}
