use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::*;

fn read(text: &str) -> (Vec<Value>, Vec<usize>) {
    let export = Export::read(text, b",;\t").unwrap();
    let line = |problem: &Problem| text[..problem.offset].matches('\n').count() + 1;
    (export.items.into_iter().map(Item::fields).collect(), export.problems.iter().map(line).collect())
}

/// One invented paper, as each database or tool writes it.
const SPELLINGS: [&str; 15] = [
    "1.\nTY  -  JOUR\nT1  -  Tea, slowly\nA1  -  Alder, Ana\nA1  -  Birch, Ben\nY1  -  2020/02//\nJF  -  Brewing\nN2  -  It\n steeps.\nDO  -  https://dx.doi.org/10.5555/TEA\nVL  -  3\nSP  -  7\nEP  -  9\nER  -\n",
    "TY  - JOUR\rTI\u{a0} – Tea, slowly\rAU  - Alder, Ana\rAU  - Birch, Ben\rPY  - 2020\rDA  - Feb 3\rJO  - Brewing\rAB  - It steeps.\rL3  - 10.5555/tea\rVL  - 3\rSP  - 7-9\rER  - ",
    "PMID- 1\nVI  - 3\nDP  - 2020 Feb 3-10\nTI  - Tea,\n      slowly.\nPG  - 7-9\nLID - S1 [pii]\nLID - 10.5555/tea [doi]\nAB  - It steeps.\nFAU - Alder, Ana\nAU  - Alder A\nFAU - Birch, Ben\nJT  - Brewing\n",
    "FN Web of Science\nVR 1.0\nPT J\nAU Alder, A\nAF Alder, Ana\n   Birch, Ben\nTI Tea,\n   slowly\nSO Brewing\nAB It steeps.\nPD FEB 3\nPY 2020\nVL 3\nBP 7\nEP 9\nDI 10.5555/tea\nER\n\nEF",
    "PT\tAF\tTI\tSO\tAB\tPD\tPY\tVL\tBP\tEP\tDI\tFX\nJ\tAlder, Ana; Birch, Ben\tTea, slowly\tBrewing\tIt steeps.\tFEB\t2020\t3\t7\t9\t10.5555/tea\t\"Thanks\n",
    "RT Journal Article\nA1 Alder, Ana\nA1 Birch, Ben\nT1 Tea, slowly\nJF Brewing\nYR 2020\nFD Feb\nVO 3\nSP 7\nOP 9\nAB It steeps.\nDO 10.5555/tea\n",
    "%0 Journal Article\n%A Alder, Ana\n%A Birch, Ben\n%T Tea, slowly\n%J Brewing\n%D 2020\n%8 Feb\n%V 3\n%P 7-9\n%X It steeps.\n%R 10.5555/tea\n",
    "% By a@example.org\n@string{b = \"Brew\"}\n@Article{van Alder 2020,\n title = {{T}ea, slowly},\n author = \"Alder, Ana AND Birch,~Ben\", journal = b # {ing}, year = 2020, month = feb,\n volume = 3, pages = {7--9}, abstract = {It\n steeps.}, doi = {10.5555/tea}}",
    "@article(a, title={Tea, slowly}, author={Alder, Ana and Birch, Ben}, journaltitle={Brewing}, date={2020-02-03}, volume={3}, pages={7--9}, abstract={It steeps.}, url={https://doi.org/10.5555/tea})",
    "id,doi,display_name,publication_year,publication_date,primary_location.source.display_name,authorships.author.display_name,abstract,biblio.volume,biblio.first_page,biblio.last_page\nW1,https://doi.org/10.5555/tea,\"Tea, slowly\",2020,2020-02-03,Brewing,\"Alder, Ana|Birch, Ben\",It steeps.,3,7,9\n",
    "key,title,year,month,journal,volume,pages,authors,abstract,doi\nr-1,\"Tea, slowly\",2020,2,Brewing,3,7-9,\"Alder, Ana and Birch, Ben\",It steeps.,10.5555/tea",
    "title,abstract,publicationDate,contributors,source,volume,pageStart,pageEnd,doi\r\n\"Tea, slowly\",It steeps.,20200203,\"Alder, Ana ; Birch, Ben\",Brewing,3,7,9,10.5555/tea\r\n",
    "sep=;\nTitel;Autor;Jahr;Month;Zeitschrift;Abstract;Jahrgang;Pages;DOI\nTea, slowly;\"Alder, Ana; Birch, Ben\";2020.0;02;Brewing;\"It\nsteeps.\";3.0;7–9;doi:10.5555/tea\n;;;;\n",
    "\"SEARCH QUERY\",\"tea\"\n---\n\nTitle Primary,\"Authors, Primary\",Periodical Full,Pub Year,Pub Date Free Form,Volume,Start Page,Other Pages,Abstract,DOI\n\"Tea, slowly\",\"Alder, Ana;Birch, Ben\",Brewing,2020,Feb,3,7,9,It steeps.,10.5555/tea\n",
    "Author full names,Article Title,Source Title,Publication Date,Publication Year,Volume,Start Page,End Page,Abstract,DOI\n\"Alder, Ana (571); Birch, Ben (572)\",\"Tea, slowly\",Brewing,FEB,2020,3,7,9,It steeps.,10.5555/tea\n",
];

#[test]
fn every_dialect_gives_the_same_paper_also_when_two_files_are_joined() {
    let expected = json!({
        "paper_id": "doi:10.5555/tea", "title": "Tea, slowly", "authors": ["Alder, Ana", "Birch, Ben"], "date": "2020-02",
        "venue": "Brewing", "abstract": "It steeps.", "volume": "3", "pages": "7-9",
    });
    for text in SPELLINGS {
        let joined = format!("{text}\n\u{feff}{text}");
        let is_plain = !text.starts_with(['"', 's']);
        for (text, number) in [(text, 1)].into_iter().chain(is_plain.then_some((&*joined, 2))) {
            let (papers, problems) = read(text);
            assert_eq!((papers.len(), problems), (number, vec![]), "{text}");
            for (name, value) in expected.as_object().unwrap() {
                assert_eq!(&papers[number - 1][name], value, "{text}");
            }
        }
    }
}

#[test]
fn an_id_is_a_doi_or_arxivs_or_pubmeds_or_made_from_the_citation() {
    let (papers, _) = read(
        "title,authors,year,volume,pages,journal,url,pmid,verdict\n\
         A,,,,,arXiv preprint arXiv:2401.90001,,,\n\
         A,,,,,,https://example.org/2401.90001,7,\n\
         Thé à deux.,\"Alder AB, Birch C.\",2020,3,7-9,,,,in\n\
         THE A DEUX,\"Alder, Ana\",2020,3,7,Other,,,\n\
         The a deux,\"Alder, Ana\",2020,3,8,,,,\n",
    );
    let ids = Vec::from_iter(papers.iter().map(|paper| paper["paper_id"].as_str().unwrap()));
    assert_eq!(ids[..4], ["arxiv:2401.90001", "pmid:7", "ref:d83f24468c43df31", "ref:d83f24468c43df31"]);
    assert_ne!(ids[3], ids[4]);
    assert_eq!(
        (&papers[2]["authors"], &papers[2]["source_verdict"]),
        (&json!(["Alder, AB", "Birch, C."]), &json!("in"))
    );
}

#[test]
fn a_broken_record_is_reported_on_its_line_and_costs_no_other() {
    for (text, papers, line) in [
        ("TY  - JOUR\nTI  - A\nER  - \nTY  - JOUR\nTI  - B", 2, 4),
        ("title,year\nA,2020\nB, and more,2020\nC,2020\n", 2, 3),
        ("title,year\nA,2020\n\"B,2020\nC,2020\n", 1, 3),
        ("year,title\n2020,A\n2020,\"Cut o", 1, 3),
        (
            "@string{a = a # a}\n@book{k, title = {A $1}, note = a}\n@book{k, title = {B}\n@book{k, title = {C}, crossref = {k}}",
            2,
            3,
        ),
    ] {
        let (read, problems) = read(text);
        assert_eq!((read.len(), problems), (papers, vec![line]), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_written_is_read_back(
        id in r"doi:10\.5555/a[_%&#{<]b|arxiv:2401\.90001|pmid:7|ref:0123456789abcdef|my_name",
        texts in prop::collection::vec(r#"T( ?(\\input|[{}$%&#_^~"@,é中]|--|and|ER  - |\n@misc\{|others)){0,6}x"#, 3),
    ) {
        let paper = json!({ "paper_id": id, "title": texts[0], "authors": [texts[1], texts[2], "et al."] });
        let tidy = |value: &Value| value.to_string().replace(r"\n", " ").split_whitespace().collect::<Vec<_>>().join(" ");
        for written in [ris(&paper), bibtex(&paper)] {
            let (read, problems) = read(&written);
            prop_assert_eq!((read.len(), problems.len()), (1, 0), "{}", written);
            for name in ["paper_id", "title", "authors"] {
                prop_assert_eq!(tidy(&read[0][name]), tidy(&paper[name]), "{}", written);
            }
        }
    }

    #[test]
    fn no_cut_and_no_stray_sign_makes_it_panic(which in 0..SPELLINGS.len(), at in 0..300_usize, sign in r#"[{}"\\$é\n,@]{0,3}"#, is_cut: bool) {
        let (before, after) = SPELLINGS[which].split_at(SPELLINGS[which].floor_char_boundary(at));
        let text = [before, &sign, if is_cut { "" } else { after }].concat();
        for item in Export::read(&text, b",;\t").unwrap_or_default().items {
            prop_assert!(text.get(item.range.clone()).is_some() && item.fields().is_object());
        }
    }
}
