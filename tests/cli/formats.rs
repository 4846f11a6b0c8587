//! SARIF, annotations, CSV and Markdown: a user's text stays text in each.

use super::*;

/// A root below the top of the work tree, whose name and whose one finding both need escaping.
fn awkward() -> Repo {
    let claims = [CLAIMS, "    sources: [\"docs/{0}%\\n::warning::x.md\"]\n"].concat();
    Repo::with(&[("lab: a,é/claims.yaml", &claims)])
}

#[test]
fn annotations_are_escaped_and_start_from_the_work_tree() {
    let _wording = wording();
    let run = awkward().run(&["-C", "lab: a,é", "check", "--format", "github"]).exits(1);
    let [line] = run.out.lines().collect::<Vec<_>>()[..] else { panic!("{}", run.out) };
    assert!(line.starts_with("::error file=lab%3A a%2Cé/claims.yaml,line=8,col=15,title=claim/"), "{line}");
    assert!(line.contains("docs/{0}%25%0A::warning::x.md"), "{line}");
    pin(run.err);
}

#[test]
fn each_severity_has_its_annotation() {
    let repo = Repo::demo();
    let out = repo.run(&["check", "--format", "github"]).exits(1).out;
    let commands: Vec<_> = out.lines().map(|line| &line[2..line.find(' ').unwrap()]).collect();
    let expected = column(&repo.json(&["check"])["findings"], "severity").join(" ").replace("note", "notice");
    assert_eq!(commands.join(" "), expected);
}

#[test]
fn sarif_is_escaped_and_starts_from_the_work_tree() {
    let run = awkward().run(&["-C", "lab: a,é", "check", "--format", "sarif"]).exits(1);
    let log: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!([&log["version"], &log["runs"][0]["columnKind"]], ["2.1.0", "unicodeCodePoints"]);
    let result = &log["runs"][0]["results"][0];
    let place = json!({
        "artifactLocation": { "uri": "lab%3A%20a%2C%C3%A9/claims.yaml" },
        "region": { "startLine": 8, "startColumn": 15 },
    });
    assert_eq!(result["locations"], json!([{ "physicalLocation": place }]));
    assert!(result["message"]["text"].as_str().unwrap().contains("docs/{{0}}%\n"), "{result}");
}

#[test]
fn sarif_describes_each_rule_that_it_reports() {
    let log = |repo: &Repo| serde_json::from_str::<Value>(&repo.run(&["check", "--format", "sarif"]).out).unwrap();
    let repo = Repo::demo();
    let (run, report) = (&log(&repo)["runs"][0], repo.json(&["check"]));
    assert_eq!(column(&run["results"], "ruleId"), column(&report["findings"], "rule"));
    assert_eq!(column(&run["results"], "level"), column(&report["findings"], "severity"));
    for result in run["results"].as_array().unwrap() {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
    }
    assert_eq!(log(&claims())["runs"][0]["results"], json!([]));
}

#[test]
fn no_csv_cell_is_a_formula() {
    let titles = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "a, \"b\"\nc"];
    let claim = |(at, title)| json!({ "id": format!("claim-{at}"), "title": title, "status": "conjecture" });
    let registry = json!({ "claims": titles.iter().enumerate().map(claim).collect::<Value>() });
    let repo = Repo::with(&[("claims.yaml", &serde_yaml::to_string(&registry).unwrap())]);
    let out = repo.run(&["list", "claims", "--format", "csv"]).ok().out;
    assert!(out.starts_with("kind,id,title,state,path,line,errors,warnings\n"), "{out}");
    let cells: Vec<_> =
        csv::Reader::from_reader(out.as_bytes()).records().map(|row| row.unwrap()[2].to_owned()).collect();
    assert_eq!(cells, ["'=1+1", "'+1", "'-1+1", "'@SUM(A1)", "'    =1", titles[5]]);
}

#[test]
fn a_papers_csv_has_what_triage_decides() {
    let out = wiki(&[paper(TEAPOT)]).run(&["list", "papers", "--format", "csv"]).ok().out;
    assert!(out.contains(",citation,verdict,bill,meta_cost,confidence,date\n"), "{out}");
    assert!(out.ends_with(",unchecked,known_bill,Bill_1,,0.95,2024-12\n"), "{out}");
}

#[test]
fn a_markdown_cell_cannot_leave_its_column() {
    let repo = Repo::with(&[("sweeps/a|<b>_.json", &json!([paper(TEAPOT)]).to_string())]);
    repo.run(&["report", "sweeps", "--format", "markdown"]).ok().says(r"a\|\<b>\_.json | 1 |");
}
