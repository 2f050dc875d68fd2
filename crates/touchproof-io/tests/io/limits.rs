use touchproof_io::Document;
use touchproof_io::limits::{BODIES, SVG_POINTS, VERTICES};

use crate::{assert_refused, parts_of};

#[test]
fn a_list_past_the_limit_is_refused_before_it_is_built() {
    let parsed = |items: String| Document::parse(&format!("{{a: '\\'\\\\', /* \" */ // '\nb: [{items}]}}")).map(drop);
    assert_refused(parsed("{},".repeat(BODIES + 1)), "line 2: this list is past the limit of 1000000 items");
    assert_refused(parsed("0,".repeat(VERTICES + 1)), "line 2: this list is past the limit of 10000000 items");
    let commas = ",".repeat(BODIES + 1);
    parsed(format!("{{}}, \"\\\"{commas}\", /*{commas}*/ //{commas}\n")).unwrap();
}

#[test]
fn mesh_files_are_counted_before_they_are_parsed() {
    assert_refused(parts_of("a.obj", "v\n".repeat(VERTICES + 1)), "limit of 10000000 vertices");
    assert_refused(parts_of("a.obj", format!("f 1 1{}", " 1".repeat(VERTICES + 1))), "vertices or triangles");
    assert_refused(parts_of("a.obj", "o\n".repeat(BODIES + 1)), "limit of 1000000 objects");
    assert_refused(parts_of("a.stl", "solid\nendsolid\n".repeat(BODIES + 1)), "limit of 1000000 solids");
}

#[test]
fn a_small_svg_cannot_grow_without_end() {
    let with_entity =
        |value: &str, body: &str| parts_of("a.svg", format!("<!DOCTYPE svg [<!ENTITY e '{value}'>]><svg>{body}</svg>"));
    let square = "<rect id='&e;' width='1' height='1'/>";
    assert_eq!(with_entity("plate", square).unwrap()[0].name, "plate");
    assert_refused(with_entity(&"x".repeat(1 << 20), &square.repeat(300)), "entities are past the limit");
    assert_refused(with_entity("", &"<g/>".repeat(2 * BODIES)), "limit of 1000000 elements");
    let loops = format!("<path d='M0 0{}'/>", "C9 0 0 9 0 0".repeat(SVG_POINTS / 20));
    assert_refused(with_entity("", &loops).unwrap().remove(0).shape, "limit of 4000000 points");
}
