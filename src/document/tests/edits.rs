use serde_json::{Value, json};

use crate::{
    base::Pointer,
    document::{
        Change::{self, Push, Remove, Set},
        Syntax, edit, parse, split_list, write_new,
    },
};

fn at(path: &str) -> Pointer {
    Pointer::dotted(path, &Value::Null)
}

fn order(_: &Pointer) -> Vec<String> {
    ["id", "title", "status", "lean", "review_receipts", "sources", "notes"].map(String::from).into()
}

#[track_caller]
fn yaml(before: &str, change: Change, after: &str) {
    assert_eq!(edit(before, Syntax::Yaml, &[change], &order).as_deref(), Ok(after));
}

#[track_caller]
fn json(before: &str, change: Change, after: &str) {
    assert_eq!(edit(before, Syntax::Json, &[change], &order).as_deref(), Ok(after));
}

fn refusal(text: &str, syntax: Syntax, change: Change) -> String {
    edit(text, syntax, &[change], &order).unwrap_err()
}

#[test]
fn scalars_keep_their_quoting_and_comments() {
    yaml("a:   old  # why\n", Set(at("a"), json!("new")), "a:   new  # why\n");
    yaml("a: 'old'\n", Set(at("a"), json!("it's")), "a: 'it''s'\n");
    yaml("a: \"old\"\n", Set(at("a"), json!(1)), "a: 1\n");
    yaml("a: # why\nb: 1\n", Set(at("a"), json!("x")), "a: x # why\nb: 1\n");
    yaml("a: &name old\n", Set(at("a"), json!("x")), "a: &name x\n");
    yaml("- &name old\n", Set(at("0"), json!(["x"])), "- &name\n  - x\n");
    yaml("a: 'x'\n", Set(at("b"), json!("z")), "a: 'x'\nb: 'z'\n");
    yaml("- \"a: b\"\n", Push(at(""), json!("c")), "- \"a: b\"\n- c\n");
}

#[test]
fn a_key_that_is_omitted_is_not_written_a_second_time() {
    let nameless = || Pointer::default().key("");
    yaml("? \n: old\n", Set(nameless(), json!("new")), "? \n: new\n");
    assert!(refusal("? ", Syntax::Yaml, Set(nameless(), json!("new"))).ends_with("edit it by hand"));
}

#[test]
fn text_blocks_stay_blocks_and_wrap_alike() {
    let before = "a: >- # why\n    one two three four five six seven eight\n    nine\n\nb: 1\n";
    let after = "a: >- # why\n    zero one two three four five six seven\n    eight nine\n\nb: 1\n";
    yaml(before, Set(at("a"), json!("zero one two three four five six seven eight nine")), after);
    yaml("a: |\n  x\n\nb: 1\n", Set(at("a"), json!("y\n\nz")), "a: |-\n  y\n\n  z\n\nb: 1\n");
    yaml("a: x # why\n", Set(at("a"), json!("y\nz\n")), "a: | # why\n  y\n  z\n");
    yaml("a: x\n    # deep\n", Set(at("a"), json!("y\nz")), "a: \"y\\nz\"\n    # deep\n");
    yaml("a: |+\n  x\n\n", Set(at("b"), json!(1)), "a: |+\n  x\n\nb: 1\n");
}

#[test]
fn new_keys_go_in_their_usual_place() {
    yaml("id: a\n\n# why\nnotes: b\n", Set(at("status"), json!("c")), "id: a\nstatus: c\n\n# why\nnotes: b\n");
    yaml("id: a\nnotes: b\n", Set(at("other.deep"), json!(1)), "id: a\nnotes: b\nother:\n  deep: 1\n");
    let all = json!({"sources": 3, "id": 1, "notes": 4, "title": 2});
    yaml("id: 1\nnotes: 4\n", Set(at(""), all), "id: 1\ntitle: 2\nsources: 3\nnotes: 4\n");
    yaml("# empty\n", Set(at("a"), json!(1)), "# empty\na: 1\n");
}

#[test]
fn new_lists_follow_the_others() {
    yaml("a:\n- x\n", Push(at("b"), json!("z")), "a:\n- x\nb:\n- z\n");
    yaml("a:\n    -   x\nb: [] # why\n", Push(at("b"), json!("z")), "a:\n    -   x\nb: # why\n    -   z\n");
    yaml("a: [x]\n", Push(at("b"), json!("p, q")), "a: [x]\nb: [\"p, q\"]\n");
    let item = json!({"id": "c", "title": "d"});
    let before = "- id: a\n\n- id: b\n  title: >-\n    t\n";
    yaml(before, Push(at(""), item), &format!("{before}\n- id: c\n  title: >-\n    d\n"));
}

#[test]
fn removal_takes_one_entry_and_its_own_comment() {
    yaml("- x # one\n- x # two\n", Remove(at("0")), "- x # two\n");
    yaml("- id: a\n  b: 1\n", Remove(at("0.id")), "- b: 1\n");
    yaml("- id: a\n", Remove(at("0.id")), "- {}\n");
    yaml("a: # why\n  # above\n  - x\nb: 1\n", Remove(at("a.0")), "a: [] # why\n  # above\nb: 1\n");
    yaml("- a\n\n- b\n\n- c\n", Remove(at("1")), "- a\n\n- c\n");
    yaml("a: [x, # one\n  z]\n", Remove(at("a.1")), "a: [x, # one\n  ]\n");
    yaml("a: [\n  x, # one\n  z # two\n]\n", Remove(at("a.1")), "a: [\n  x # one\n]\n");
}

#[test]
fn setting_a_list_touches_only_what_differs() {
    let before = "- a # 1\n- b # 2\n- c # 3\n- d # 4\n";
    yaml(before, Set(at(""), json!(["z", "a", "c"])), "- z\n- a # 1\n- c # 3\n");
    yaml("- a # 1\n- b # 2\n", Set(at("0"), json!("b")), "- b # 1\n- b # 2\n");
    yaml("a: { b: 0x10, c: 2 }\n", Set(at("a"), json!({"b": 16, "d": 3})), "a: { b: 0x10, d: 3 }\n");
}

#[test]
fn line_ends_and_the_byte_order_mark_stay() {
    yaml("\u{feff}a: 1\r\nb: 2", Push(at("c"), json!("x")), "\u{feff}a: 1\r\nb: 2\r\nc:\r\n  - x");
    yaml("a: 1\nb: 2", Remove(at("b")), "a: 1");
    yaml("a: |\n  x", Set(at("b"), json!(1)), "a: |-\n  x\nb: 1");
    yaml("a: |\n  x\nb: 1", Remove(at("b")), "a: |\n  x\n");
}

#[test]
fn json_keeps_its_layout() {
    json("{\"a\":1}", Set(at("b"), json!([1, {"c": 2}])), "{\"a\":1,\"b\":[1,{\"c\":2}]}");
    json("{\n\t\"a\": []\n}\n", Push(at("a"), json!("é")), "{\n\t\"a\": [\n\t\t\"é\"\n\t]\n}\n");
    json("{\n \"a\": [1, 2]\n}", Push(at("b"), json!(3)), "{\n \"a\": [1, 2],\n \"b\": [3]\n}");
    json("{\n  \"a\": 1.50,\n  \"b\": 2\n}\n", Remove(at("b")), "{\n  \"a\": 1.50\n}\n");
    json("[\"\\u00e9\"]", Push(at(""), json!("😀")), "[\"\\u00e9\", \"\\ud83d\\ude00\"]");
}

#[test]
fn anchors_are_respected() {
    let text = "base: &base\n  a: 1\nuser:\n  <<: *base\ncopy: *base\n";
    yaml(text, Set(at("user.a"), json!(2)), &text.replace("<<: *base\n", "<<: *base\n  a: 2\n"));
    yaml(text, Set(at("copy.a"), json!(2)), &text.replace("copy: *base", "copy:\n  a: 2"));
    let changes = [Set(at("base.a"), json!(2)), Remove(at("user.a")), Remove(at("base"))];
    insta::assert_snapshot!(changes.map(|change| refusal(text, Syntax::Yaml, change)).join("\n"));
}

#[test]
fn unsafe_edits_are_refused_with_the_reason() {
    yaml("a: 1\na: 2\nb: 1\n", Set(at("b"), json!(3)), "a: 1\na: 2\nb: 3\n");
    let texts = [("a: 1\na: 2\n", Syntax::Yaml), ("{", Syntax::Json), ("{}", Syntax::LooseJson)];
    insta::assert_snapshot!(texts.map(|(text, syntax)| refusal(text, syntax, Set(at("a"), json!(3)))).join("\n"));
}

#[test]
fn strings_are_quoted_if_any_yaml_would_misread_them() {
    for text in ["no", "On", "1.0", "1_000", "12:30", "1e3", "0o7", "2024-12-01", "2024-12-01T10:00:00Z", "---", ""] {
        assert_eq!(write_new(&json!([text]), Syntax::Yaml), format!("- \"{text}\"\n"));
    }
    for text in ["2024-12", "arxiv:2412.01234", "1.2.3", "a/b#c", "é"] {
        assert_eq!(write_new(&json!([text]), Syntax::Yaml), format!("- {text}\n"));
    }
}

#[test]
fn new_documents_have_one_plain_style() {
    let value = json!({"a": [{"b": "x\ny\n", "c": []}], "d": "\u{1b}", "e": 1e-7});
    let expected = "a:\n  - b: |\n      x\n      y\n    c: []\nd: \"\\u001b\"\ne: 1.0e-7\n";
    assert_eq!(write_new(&value, Syntax::Yaml), expected);
    assert_eq!(write_new(&value, Syntax::Json), format!("{value:#}\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn promoting_a_real_claim_again_gives_its_maintainers_bytes() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpora/research-stack/claims.yaml");
    let file = std::fs::read_to_string(path).unwrap();
    let piece = split_list(&file, "claims").unwrap().remove(0);
    for (original, claim) in [(&file[..], at("claims.0")), (&file[piece], at("0"))] {
        let (status, receipts) = (claim.key("status"), claim.key("review_receipts"));
        let demote = [Remove(receipts.clone()), Set(status.clone(), json!("conjecture"))];
        let demoted = edit(original, Syntax::Yaml, &demote, &order).unwrap();
        assert_eq!(demoted.lines().count() + 3, original.lines().count());

        let value = parse(original, Syntax::Yaml).unwrap().value;
        let mut promote = vec![Set(status, json!("verified-by-ai"))];
        let paths = receipts.get(&value).unwrap().as_array().unwrap();
        promote.extend(paths.iter().map(|path| Push(receipts.clone(), path.clone())));
        assert_eq!(edit(&demoted, Syntax::Yaml, &promote, &order).unwrap(), original);
    }
}
