//! Output files are whole or untouched.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::touchproof;

const SCENE: &str = r#"{"bodies": [{"type": "convex", "file": "part.obj", "spin": [1, 2, 3]}]}"#;
const PART: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
const FILES: [(&str, &str); 3] = [("old.csv", "old"), ("part.obj", PART), ("scene.json", SCENE)];

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn simulate(folder: &Path, options: &[&str]) -> Command {
    let mut command = touchproof(&[&["simulate"], options].concat());
    command.current_dir(folder);
    command
}

#[track_caller]
fn assert_untouched(folder: &Path) {
    assert_eq!(fs::read_dir(folder).unwrap().count(), FILES.len());
    FILES.iter().for_each(|(name, text)| assert_eq!(fs::read_to_string(folder.join(name)).unwrap(), *text));
}

#[track_caller]
fn assert_refused(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
}

#[test]
fn an_output_never_replaces_an_input_or_another_output() {
    let folder = folder();
    for (output, cause) in [
        ("./scene.json", "it is an input"),
        ("part.obj", "it is an input"),
        ("./old.csv", "another output goes there"),
        ("no/such.svg", "cannot write no/such.svg"),
        (".", "cannot write ."),
    ] {
        assert_refused(&mut simulate(folder.path(), &["scene.json", "--impacts", "old.csv", "--svg", output]), cause);
    }
    let scene = fs::File::open(folder.path().join("scene.json")).unwrap();
    assert_refused(simulate(folder.path(), &["-", "--svg", "scene.json"]).stdin(scene), "it is an input");
    assert_untouched(folder.path());
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder();
    let at = |name| folder.path().join(name);
    symlink("old.csv", at("link.csv")).and(symlink("scene.json", at("link.svg"))).unwrap();
    fs::set_permissions(at("old.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    assert_refused(&mut simulate(folder.path(), &["scene.json", "--svg", "link.svg"]), "it is an input");
    assert!(simulate(folder.path(), &["scene.json", "--impacts", "link.csv"]).output().unwrap().status.success());
    assert!(at("link.csv").is_symlink() && fs::read_to_string(at("old.csv")).unwrap().starts_with("time,a,b"));
    assert_eq!(fs::metadata(at("old.csv")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named_and_spoils_no_other_output() {
    let folder = folder();
    let options = ["scene.json", "--trajectory", "old.csv", "--svg", "/dev/full"];
    assert_refused(&mut simulate(folder.path(), &options), "cannot write /dev/full: No space left");
    assert_untouched(folder.path());
}

#[test]
#[cfg(unix)]
fn an_interrupt_or_a_closed_pipe_leaves_nothing_behind() {
    use std::io::Read;
    for expected in [130, 141] {
        let folder = folder();
        let options = ["scene.json", "--duration", "1e6", "--trajectory", "-", "--impacts", "old.csv"];
        let mut child = simulate(folder.path(), &options).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        if expected == 130 {
            assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap().success());
        } else {
            drop(child.stdout.take());
        }
        assert_eq!(child.wait().unwrap().code(), Some(expected));
        assert_untouched(folder.path());
    }
}
