use proptest::prelude::*;

use super::{
    Table::{Rebuttals, Triggers},
    *,
};
use crate::{
    base::testing::{mutated, seeded},
    citation::PaperId,
};

const HEAD: &str = "## Triggers\n\n| Paper | Date | Notes |\n| --- | --- | --- |\n";

const BILL: &str = "---\nbill_name: \"[[no link]]\"\n---\n\n# Bill 2\n\n## What gets paid\n\nSee [[gaps|this]].\n\n\
    ```\n## Triggers\n[[code]]\n```\n\n## Triggers (2)\n\n| Paper | Date | Notes |\n|:--|--|--:|\n\
    |[[elm|Elm]]|2021-03|*by hand*, like [[fir]]|\n| arXiv:2501.90417v2 | 2025-01 |\n| a talk | 2025 | |\n\n\
    ## Re-poll cadence\n\n**Quarterly**, for now.\n\n## Rebuttal literature\n\n| Paper | Date | What it closes |\n\
    | --- | --- | --- |\n| ... | | |\n";

fn id(text: &str) -> PaperId {
    PaperId::parse(text).unwrap()
}

fn row(paper: &str, date: &str, note: &str) -> NewRow {
    NewRow { page: None, paper: id(paper), date: date.into(), cells: Cells { note: escape(note), ..Cells::default() } }
}

fn papers(text: &str) -> Vec<String> {
    BillBody::read(text).rows.iter().map(|row| row.paper.to_string()).collect()
}

#[test]
fn bill_ids_are_read_unless_they_hedge() {
    for text in ["Bill_8", "BILL-08", "bill8", "#8", "8.0", "Bill no. 8", "★ Bill 8 — gaps", "[[bill_08_gaps]]"] {
        assert_eq!(BillId::parse(text), Some(BillId::new(8)), "{text}");
    }
    for text in ["", "Bill", "8 bills", "Bill_8a", "Bill_8?", "Bill 8.5", "B8+B9", "Bill 8 or none", "B99999999999"] {
        assert_eq!(BillId::parse(text), None, "{text}");
    }
    let names = ["bill_08_2_or_3.md", "bill_8.md", "bill_8a.md", "bill_index.md"];
    assert_eq!(names.map(|name| BillId::from_file_name(name).map(BillId::number)), [Some(8), Some(8), None, None]);
}

#[test]
fn a_body_is_read() {
    let body = BillBody::read(BILL);
    assert_eq!(papers(BILL), ["elm", "arxiv:2501.90417"]);
    assert_eq!((body.rows[0].table, &*body.rows[0].date), (Triggers, "2021-03"));
    assert!(BILL[body.rows[0].offset..].starts_with("[[elm"));
    assert_eq!(body.links.iter().map(|link| &link.target).collect::<Vec<_>>(), ["gaps", "fir"]);
    assert_eq!(body.cadence.as_deref(), Some("quarterly"));
    assert!(body.description.starts_with("See") && body.description.ends_with("```"));
    assert_eq!(BillBody::read("## Re-poll cadence\nmonthly | quarterly").cadence, None);
}

#[test]
fn links_are_found_outside_code_and_math() {
    let targets = |text| links(text).into_iter().map(|link| link.target).collect::<Vec<_>>();
    let text = "[[a#b]] ``[[x]] ` `` \\[[x]] [[7,1,3]] [[#x]] ` [[b\\|c]]\n<!--\n[[x]]\n-->\n~~~\n[[x]]\n~~~\n[[[c]]]";
    assert_eq!(targets(text), ["a", "b", "c"]);
    assert_eq!(
        targets("$A[[x]]$, $5 ![[a]] $6\n\n$$\nk[[x]]\n$$\n\n    [[x]]\n\n[[b\\_7]] <!-- [[x]] -->"),
        ["a", "b_7"]
    );
    assert_eq!(targets("| $a | [[a|A]] |\n|-|-|-|\n| [[b]] | b$ |\n\n> ```\n> [[x]]\n> ```"), ["a", "b"]);
    assert_eq!(papers(&format!("{HEAD}| [[a\\_7]] |\n| doi:10.5555/a\\_7 |\n")), ["a_7", "doi:10.5555/a_7"]);
}

#[test]
fn a_stray_marker_hides_no_row() {
    for stray in ["|||||||", "||||||| base"] {
        let text = format!("{HEAD}{stray}\n| [[elm]] |\n");
        assert_eq!(papers(&edit_table(&text, Triggers, &[row("oak", "", "")], &[])), ["elm", "oak"]);
    }
    let opened_above = format!("<<<<<<< a\n{HEAD}| [[elm]] |\n||||||| base\n| [[fir]] |\n=======\n>>>>>>> b\n");
    assert_eq!(papers(&opened_above), ["elm"]);
}

#[test]
fn a_marker_is_not_dropped_as_a_placeholder() {
    let text = format!("{HEAD}<<<<<<<\n| [[elm]] |\n=======\n| [[fir]] |\n>>>>>>>\n");
    let added = edit_table(&text, Triggers, &[row("oak", "", "")], &[]);
    assert_eq!(added.replace("| [[oak]] | | |\n", ""), text);
}

#[test]
fn removing_the_first_of_some_parted_rows_keeps_the_others() {
    for second in ["[[fir]] | 2024", "  | [[fir]] | 2024"] {
        let text = format!("{HEAD}\n| [[elm]] |\n{second}\n");
        assert_eq!(edit_table(&text, Triggers, &[], &[id("elm")]), format!("{HEAD}\n| [[fir]] | 2024\n"));
    }
    let text = format!("{HEAD}\n| [[elm]] |\n=======\n[[fir]] | 2024\n");
    assert_eq!(papers(&edit_table(&text, Triggers, &[], &[id("elm")])), ["fir"]);
}

#[test]
fn a_note_does_not_close_a_comment_that_was_left_open() {
    let text = format!("<!-- to do\n\n{HEAD}| [[elm]] |\n");
    assert_eq!(papers(&edit_table(&text, Triggers, &[row("oak", "", "a --> b")], &[])), ["elm", "oak"]);
}

#[test]
fn rows_go_in_by_date_and_come_out_leaving_every_other_byte() {
    let add = [row("oak", "", ""), row("yew", "2022-01", ""), row("ash", "2022-01", ""), row("box", "1999", "")];
    let added: Vec<PaperId> = add.iter().map(|row| row.paper.clone()).collect();
    for text in [BILL.to_owned(), BILL.replace('\n', "\r\n"), BILL[..BILL.find("\n| a talk").unwrap()].to_owned()] {
        let edited = edit_table(&text, Triggers, &add, &[]);
        assert_eq!(papers(&edited), ["box", "elm", "ash", "yew", "arxiv:2501.90417", "oak"]);
        assert_eq!(edited.matches('\r').count(), if text.contains('\r') { edited.matches('\n').count() } else { 0 });
        assert_eq!(edit_table(&edited, Triggers, &add, &[]), edited);
        assert_eq!(edit_table(&edited, Triggers, &[], &added), text);
    }
}

#[test]
fn the_placeholder_gives_way() {
    let edited = edit_table(BILL, Rebuttals, &[row("ash", "2022", "a_b $\\mu$"), row("ash", "2023", "")], &[]);
    assert_eq!(edited, BILL.replace("| ... | | |", "| [[ash]] | 2022 | a_b $\\mu$ |"));
}

#[test]
fn other_columns_are_respected() {
    let text = "## Triggers\n| Sign | Meaning |\n|-|-|\n\n| Year | Seen | Paper | Comment |\n|-|-|-|-|\n";
    assert_eq!(
        edit_table(text, Triggers, &[row("ash", "2022", "n")], &[]),
        format!("{text}| 2022 | | [[ash]] | n |\n")
    );
}

#[test]
fn what_is_missing_is_created_in_its_place() {
    let add = |text| edit_table(text, Triggers, &[row("ash", "2022", "")], &[]);
    let table = format!("{HEAD}| [[ash]] | 2022 | |");
    assert_eq!(add("# B\n\n## Re-poll cadence\n"), format!("# B\n\n{table}\n\n## Re-poll cadence\n"));
    assert_eq!(add("# B"), format!("# B\n\n{table}"));
    assert_eq!(add("## Triggers\n## Own\n"), format!("{table}\n\n## Own\n"));
    assert_eq!(edit_table("# B", Triggers, &[], &[id("ash")]), "# B");

    let (name, text) = new_file(BillId::new(4));
    assert_eq!(BillId::from_file_name(&name), Some(BillId::new(4)));
    assert_eq!(BillBody::read(&text), BillBody::default());
    assert_eq!(add(&text), text.replace(HEAD, &format!("{table}\n")));
}

#[test]
fn redating_changes_one_cell() {
    assert_eq!(redate_row(BILL, Triggers, &id("elm"), "2030"), BILL.replace("2021-03", "2030"));
    assert_eq!(redate_row(BILL, Rebuttals, &id("elm"), "2030"), BILL);
    for short in ["| [[elm]] |", "| [[elm]] | |"] {
        let redated = redate_row(&format!("{HEAD}{short}"), Triggers, &id("elm"), "2030");
        assert_eq!(redated, format!("{HEAD}| [[elm]] | 2030 |"));
    }
}

#[test]
fn ten_thousand_rows_join_ten_thousand_others() {
    let rows = |first| -> Vec<NewRow> {
        (first..20_000).step_by(2).map(|n| row(&format!("p{n}"), &format!("{}", 1900 + n % 101), "")).collect()
    };
    let text = edit_table(&edit_table(HEAD, Triggers, &rows(0), &[]), Triggers, &rows(1), &[]);
    let rows = BillBody::read(&text).rows;
    assert!(rows.len() == 20_000 && rows.is_sorted_by_key(|row| (&row.date, &row.paper)));
}

const CONFLICT: &str = "## Triggers\n\n| Paper | Date | Notes |\n| --- | --- | --- |\n<<<<<<< ours\n\
    | [[yew]] | 2024 | |\n| [[box]] | 2020 | mine |\n| [[fir]] | 2021 | old |\n||||||| base\n| ... | | |\n\
    | [[fir]] | 2021 | old |\n| [[gone]] | 2021 | |\n=======\n| [[box]] | 2020 | yours |\n| [[fir]] | 2021 | new |\n\
    | [[ash]] | 2022 | |\n>>>>>>> theirs\n| [[ash]] | 2022 | |\n";

#[test]
fn conflicts_in_tables_keep_both_sides() {
    let prose = "\n<<<<<<< ours\nmonthly\n=======\nquarterly\n>>>>>>> theirs\n";
    let text = format!("{CONFLICT}{prose}");
    assert_eq!(BillBody::read(&text).conflicts.iter().map(|c| c.in_table).collect::<Vec<_>>(), [true, false]);
    let rows =
        "| [[box]] | 2020 | mine; yours |\n| [[fir]] | 2021 | new |\n| [[ash]] | 2022 | |\n| [[yew]] | 2024 | |\n";
    let resolved = format!("{HEAD}{rows}{prose}");
    assert_eq!(resolve_conflicts(&text.replace('\n', "\r\n")), Some(resolved.replace('\n', "\r\n")));
    assert_eq!(resolve_conflicts(&text).as_ref(), Some(&resolved));
    assert_eq!(resolve_conflicts(&resolved), None);
}

#[test]
fn a_conflict_that_reaches_out_of_its_table_is_left() {
    let text = CONFLICT.replace(">>>>>>>", "\nA remark.\n>>>>>>>");
    assert_eq!(resolve_conflicts(&text), None);
    assert!(!BillBody::read(&text).conflicts[0].in_table);
}

const PIECES: &[&str] = &[
    "|",
    "\\",
    "[[",
    "]]",
    "\n",
    "\r",
    "`",
    "```",
    "<!--",
    "-->",
    "#",
    "%41",
    "_",
    "\x1b",
    "é",
    "\n=======\n",
    "\n## ",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_stays_text(paper in mutated(&["elm_2021"], PIECES), note in mutated(&["a <b> &amp; *c*"], PIECES)) {
        let Ok(paper) = PaperId::parse(&paper) else { return Ok(()) };
        let text = edit_table(HEAD, Triggers, &[NewRow { page: Some(crate::record::paper::note_place(&paper, None, Default::default()).1), paper: paper.clone(), date: "2022".into(), cells: Cells { note: escape(&note), ..Cells::default() } }], &[]);
        let body = BillBody::read(&text);
        prop_assert!(body.links.is_empty() && body.rows.len() == 1);
        prop_assert_eq!((&body.rows[0].paper, &body.rows[0].cells.note), (&paper, &escape(&note)));

        // A Markdown renderer sees the same text in the last cell.
        use pulldown_cmark::{Event, Options, Parser, Tag};
        let mut cell = String::new();
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
            match event {
                Event::Start(Tag::TableCell) => cell.clear(),
                Event::Text(piece) => cell.push_str(&piece),
                _ => {}
            }
        }
        prop_assert_eq!(cell, cell_text(&note));
    }

    #[test]
    fn any_file_takes_a_row_and_loses_none(text in mutated(&[BILL, CONFLICT], PIECES)) {
        let before = BillBody::read(&text);
        let edited = edit_table(&text, Rebuttals, &[row("new", "2022", "")], &[]);
        prop_assert_eq!(papers(&edited).len(), before.rows.len() + 1);
        prop_assert_eq!(papers(&redate_row(&text, Triggers, &id("elm"), "2030")), papers(&text));
        let resolved = resolve_conflicts(&text);
        prop_assert_eq!(resolved.is_some(), before.conflicts.iter().any(|conflict| conflict.in_table));
        let kept = papers(&resolved.unwrap_or(text));
        prop_assert!(before.rows.iter().all(|row| kept.contains(&row.paper.to_string())));
    }
}
