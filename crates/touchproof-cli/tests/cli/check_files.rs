//! How `check` reads its parts.

use crate::check::{cube, findings, in_folder, listed};

fn drawing(size: &str, body: &str) -> String {
    format!("<svg {size} viewBox='0 0 100 100'>{body}</svg>")
}

#[test]
fn one_part_is_no_pass_and_its_shells_are_checked_on_request() {
    let nested = (cube("", 2.0, 6) + &cube("", 1.0, 6)).replace("o \n", "");
    let (_folder, check) = in_folder(&[("one.obj", &nested), ("other.obj", &cube("tray", 3.0, 5))]);
    let alone = check("one.obj");
    assert!(alone.status == 2 && alone.stderr.contains("only one part") && alone.stderr.contains("--shells"));
    assert_eq!(listed(&check("one.obj --shells --json")), ["one one#2 overlapping"]);
    assert!(check("one.obj other.obj").stdout.contains("without --shells: \"one\" has 2"));
}

#[test]
fn one_plain_part_is_not_called_clear_and_is_no_error() {
    let scored = drawing("", "<path fill='none' stroke='red' d='M0 0V50H50'/><rect x='5' width='9' height='9'/>");
    let shells = (cube("", 2.0, 6) + &cube("", 1.0, 6)).replace("o \n", "");
    let (_folder, check) = in_folder(&[("a.svg", &scored), ("b.obj", &cube("b", 1.0, 6)), ("c.obj", &shells)]);
    for files in ["a.svg", "b.obj", "c.obj --whole"] {
        let text = check(files);
        assert!(text.status == 0 && text.stdout.ends_with("Nothing was checked: there is only one part.\n"));
        assert_eq!(findings(&check(&format!("{files} --json")))["clear"], false);
    }
}

#[test]
fn units_are_stated_converted_and_never_mixed() {
    let square = |left: u32, side: u32| format!("<rect x='{left}' width='{side}' height='{side}'/>");
    let (metric, imperial) = (drawing("width='100mm'", &square(0, 20)), drawing("width='100in'", &square(1, 1)));
    let (plain, scene) = (drawing("", &square(30, 1)), r#"{"bodies": [{"type": "polygon", "file": "b.svg"}]}"#);
    let (_folder, check) = in_folder(&[("a.svg", &metric), ("b.svg", &imperial), ("c.svg", &plain), ("d.json", scene)]);
    assert!(check("a.svg d.json").stderr.contains("b.svg is in in, but other lengths are in mm"));
    assert_eq!(findings(&check("c.svg d.json --json"))["unit"], "in");
    assert!(check("a.svg b.svg").stderr.contains("a.svg is in mm but b.svg is in in"));
    let converted = findings(&check("a.svg b.svg --unit cm --json"));
    assert!(converted["unit"] == "cm" && (converted["pairs"][0]["distance"].as_f64().unwrap() - 0.54).abs() < 1e-12);
    let text = check("a.svg c.svg").stdout;
    assert!(text.contains("is taken to be in mm") && text.contains("The unit of length is mm"), "{text}");
    assert_eq!(check("a.svg c.svg --unit furlong").status, 2);
}

#[test]
fn loose_strokes_are_parts_and_the_rest_is_counted() {
    let cuts = "<g fill='none' stroke='red'><path d='M0 0H9M9 9V0'/><path d='M0 0V9H9'/><circle cx='9' cy='9' r='2'/>
        <circle cx='3' cy='3' r='1'/><path d='M20 0V9H30'/><text>a</text></g>";
    let (_folder, check) = in_folder(&[("a.svg", &drawing("", cuts))]);
    let run = check("a.svg --json");
    assert_eq!(listed(&run), ["a a#2 overlapping"]);
    assert!(
        run.stdout.contains("skipped: <text> (1), strokes that close no outline (1)")
            && run.stdout.contains("holes (1)")
    );
}
