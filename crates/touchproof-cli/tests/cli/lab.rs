//! The ways in which `lab` does not start. The page's tests run it in a browser.

use std::net::TcpListener;

use crate::run;

#[test]
fn a_bad_scene_is_refused_before_anything_is_served() {
    let run = run(&["lab", "-", "--no-open", "--port", "0"], r#"{"bodies": [{"type": "bal"}]}"#);
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("standard input, line 1"), "{}", run.stderr);
}

#[test]
fn a_port_in_use_is_named_with_the_way_out() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let run = run(&["lab", "--no-open", "--port", &port], "");
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains(&port) && run.stderr.contains("--port 0"), "{}", run.stderr);
}
