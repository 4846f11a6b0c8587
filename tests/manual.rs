//! The manual says what the program does.

use std::{fs, path::Path};

use crate::support::Repo;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_tour_runs_as_written() {
    let repo = Repo::demo();
    let tour = fs::read_to_string(checkout().join("docs/tour.md")).unwrap();
    let blocks = tour.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ referee ").skip(1)).collect();
    assert!(steps.len() > 10);
    for step in steps {
        let mut lines = step.lines();
        let args = shell_words::split(lines.next().unwrap()).unwrap();
        let run = repo.run(&args.iter().map(String::as_str).collect::<Vec<_>>());
        // A step that ends in errors or a refusal shows them.
        let run = if step.trim().contains('\n') { run } else { run.ok() };
        lines.fold(run, |run, line| run.says(line));
    }
    assert_eq!(repo.git(&["status", "--short"]), "");
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let pages = fs::read_dir(checkout().join("docs")).unwrap().map(|page| page.unwrap().path());
    for page in pages.chain([checkout().join("README.md")]).filter(|page| page.extension().unwrap() == "md") {
        let text = fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let exists = target.contains("://") || page.with_file_name(target).exists();
            assert!(exists, "{} links to {target}", page.display());
        }
    }
}
