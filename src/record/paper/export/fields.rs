//! From a record's tags or columns to a paper's fields.

use serde_json::{Map, Value};

use super::{
    ENTERED_FROM, HASHED, Item,
    names::{self, SHEET},
    sheet::plain_heading,
};
use crate::{
    base::digest,
    citation::{PaperId, arxiv_id, family_name, markup::one_line, mentions, title_words},
    record::paper::{
        NOTE_ORDER,
        fields::{authors, read_date},
    },
};

/// A sheet's own column is kept unless it is longer, as a list of references is, which would bury a note.
const LONGEST_OWN_CELL: usize = 1000;

impl Item {
    pub fn fields(mut self) -> Value {
        let mut own = Map::new();
        if *self.names == SHEET {
            for (heading, text) in &mut self.cells {
                let plain = plain_heading(heading);
                if !SHEET.knows(&plain) && (1..=LONGEST_OWN_CELL).contains(&text.trim().len()) {
                    own.insert(own_name(heading), text.trim().into());
                }
                *heading = plain;
            }
        }
        let names = self.names;
        let mut title = self.first(names.title);
        if *names == names::NBIB {
            title = title.map(|title| title.strip_suffix('.').map_or_else(|| title.clone(), String::from));
        }
        let (authors, date, volume, pages, pmid) =
            (self.authors(), self.date(), self.number(names.volume), self.pages(), self.pmid());
        let made = title.as_ref().map(|title| {
            let words = title_words(title).concat();
            let author = authors.first().and_then(|name| family_name(name)).unwrap_or_default();
            let year = date.as_deref().map_or("", |date| &date[..4]);
            let [volume, page] =
                [volume.as_deref(), pages.as_deref().map(first_page)].map(|it| it.unwrap_or_default().to_lowercase());
            // Stored in logs and notes, so what goes into it must never change.
            format!(
                "{HASHED}{}",
                digest::short(
                    [if words.is_empty() { title } else { &words }, &author, year, &volume, &page].join("\n")
                )
            )
        });
        let id = self.id().or_else(|| pmid.as_ref().map(|pmid| format!("pmid:{pmid}"))).or(made);
        let summary = Vec::from_iter(self.all(names.summary).filter_map(one_line)).join(" ");
        let known: [(&str, Value); 11] = [
            ("paper_id", id.into()),
            ("title", title.into()),
            ("authors", Some(authors).filter(|authors| !authors.is_empty()).into()),
            ("date", date.into()),
            ("venue", self.first(names.venue).into()),
            ("abstract", Some(summary).filter(|it| !it.is_empty() && it != "[No abstract available]").into()),
            ("volume", volume.into()),
            ("issue", self.number(names.issue).into()),
            ("pages", pages.into()),
            ("pmid", pmid.into()),
            ("publication_type", self.kind().into()),
        ];
        let known =
            known.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.to_owned(), value));
        known.chain(own).chain([(ENTERED_FROM.to_owned(), names.format.into())]).collect()
    }

    fn under(&self, name: &str) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .filter(move |(own, value)| own == name && !matches!(value.trim(), "" | "NA" | "N/A"))
            .map(|(_, value)| value.trim())
    }

    /// The values under each of these names.
    fn any(&self, names: &'static str) -> impl Iterator<Item = &str> {
        names.split(' ').filter(|name| !name.is_empty()).flat_map(|name| self.under(name))
    }

    /// The values under the first of these names that has some.
    fn all(&self, names: &'static str) -> impl Iterator<Item = &str> {
        names.split(' ').find(|name| self.under(name).next().is_some()).into_iter().flat_map(|name| self.under(name))
    }

    fn first(&self, names: &'static str) -> Option<String> {
        self.any(names).find_map(one_line)
    }

    /// A data frame writes `3.0` in a column that has gaps.
    fn number(&self, names: &'static str) -> Option<String> {
        self.first(names).map(|text| text.trim_end_matches(".0").to_owned())
    }

    fn kind(&self) -> Option<String> {
        Some(Vec::from_iter(self.all(self.names.kind).filter_map(one_line)).join("; "))
            .filter(|kinds| !kinds.is_empty())
    }

    fn is_from(&self, database: &str) -> bool {
        self.any("DB DP %~").any(|name| name.to_lowercase().contains(database))
    }

    fn id(&self) -> Option<String> {
        let parse = |text: &str| PaperId::parse(text).ok().filter(|id| id.flaw().is_none());
        let own =
            self.any("refereeid paperid").chain(self.under("AN").filter(|_| self.is_from("referee"))).find_map(parse);
        let listed =
            || self.under("id").filter_map(parse).find(|id| matches!(id.source(), "doi" | "arxiv" | "pmid" | "ref"));
        let stated = || {
            let is_address = |text: &&str| {
                !text.ends_with("[pii]")
                    && (!text.starts_with("http") || text.contains("doi.org/") || text.contains("arxiv.org/"))
            };
            let texts = self.any(self.names.ids).filter(is_address).map(|text| text.trim_end_matches("[doi]").trim());
            // A bare number is an arXiv id only where one is expected.
            let mut ids = texts.filter(|text| !text.starts_with(char::is_numeric) || text.starts_with("10."));
            let first = ids.find_map(|text| {
                parse(text).filter(PaperId::is_registered).or_else(|| parse(&mentions(text).first()?.to_string()))
            });
            first.or_else(|| parse(&format!("arxiv:{}", self.any("eprint arxivid arxiv").find_map(arxiv_id)?)))
        };
        let in_venue = || parse(&mentions(&self.first(self.names.venue)?).first()?.to_string());
        own.or_else(listed).or_else(stated).or_else(in_venue).map(|id| id.to_string())
    }

    fn pmid(&self) -> Option<String> {
        let accession = self
            .any("AN ID %M")
            .filter(|_| self.is_from("pubmed") || self.is_from("medline") && !self.is_from("embase"));
        let in_address = self.any(self.names.ids).filter_map(|text| {
            Some(text.split_once("pubmed.ncbi.nlm.nih.gov/").or(text.split_once("nih.gov/pubmed/"))?.1)
        });
        let in_remark = self.under("extra").filter_map(|text| text.split_once("PMID:")?.1.split_whitespace().next());
        self.any(self.names.pmid).chain(accession).chain(in_address).chain(in_remark).find_map(|text| {
            let labels = ["https://pubmed.ncbi.nlm.nih.gov/", "PUBMED", "PMID:", "NLM"];
            let digits = labels
                .iter()
                .fold(text, |text, label| text.trim_start_matches(label))
                .trim()
                .trim_end_matches('/')
                .trim_end_matches(".0");
            digits.parse::<u32>().ok().filter(|number| *number > 0).map(|number| number.to_string())
        })
    }

    fn date(&self) -> Option<String> {
        let year_in = |text: &str| {
            let mut numbers =
                text.split(|c: char| !c.is_ascii_digit()).filter(|digits| matches!(digits.len(), 4 | 6 | 8));
            numbers.find_map(|digits| read_date(&digits[..4]).ok().map(String::from))
        };
        let year = self.any(self.names.year).find_map(year_in)?;
        let with_month = |text: &str| {
            let word = text.split([' ', '-', '/']).find(|word| word.starts_with(char::is_alphabetic)).unwrap_or(text);
            let is_of_year = year_in(text).is_none_or(|own| own == year);
            let date = read_date(text)
                .ok()
                .map(String::from)
                .or_else(|| read_date(&format!("{year} {word}")).ok().map(String::from));
            date.filter(|date| is_of_year && date.len() > year.len())
        };
        self.any(self.names.month).find_map(with_month).or(Some(year))
    }

    fn pages(&self) -> Option<String> {
        let first = self.number(self.names.pages)?.replace(['–', '—'], "-").replace("--", "-");
        Some(match self.number(self.names.last_page).filter(|last| *last != first && !first.contains('-')) {
            Some(last) => format!("{first}-{last}"),
            None => first,
        })
    }

    fn authors(&self) -> Vec<String> {
        let written = self.all(self.names.authors);
        let names: Vec<String> = match self.names {
            names if *names == SHEET => {
                written.take(1).flat_map(|cell| in_one_cell(&cell.replace('\u{a0}', " "))).collect()
            }
            names if *names == names::WEB_OF_SCIENCE => {
                written.flat_map(|text| text.split(['\n', ';'])).map(String::from).collect()
            }
            _ => written.map(String::from).collect(),
        };
        names.iter().filter_map(|name| one_line(name)).collect()
    }
}

/// `73` of `73-76`.
fn first_page(pages: &str) -> &str {
    pages.split(['-', '–', ',', ';']).next().unwrap_or_default().trim()
}

fn in_one_cell(cell: &str) -> Vec<String> {
    let by = |separator: &str| cell.split(separator).map(String::from).collect();
    let names: Vec<String> = match ["|", ";", "//"].into_iter().find(|separator| cell.contains(separator)) {
        Some(separator) => by(separator),
        None if cell.split(" and ").all(|name| name.matches(',').count() == 1) => by(" and "),
        None => authors::split(cell).unwrap_or_else(|| by(" and ")),
    };
    // `Alder AB, Birch C.` is two people.
    let has_initials = |name: &str| {
        name.trim().rsplit_once(' ').is_some_and(|(family, last)| {
            family.contains(char::is_lowercase) && last.len() < 8 && !last.contains(char::is_lowercase)
        })
    };
    let parted = names.iter().flat_map(|name| {
        if name.split(',').all(has_initials) { name.split(',').collect() } else { vec![name.as_str()] }
    });
    // Scopus follows each name with its number.
    let bare = parted.map(|name| {
        name.trim()
            .rsplit_once(" (")
            .filter(|(_, id)| id.starts_with(char::is_numeric))
            .map_or(name.trim(), |(name, _)| name)
    });
    bare.map(|name| match name.rsplit_once(' ').filter(|_| has_initials(name) && !name.contains(',')) {
        Some((family, initials)) => format!("{family}, {initials}"),
        None => name.to_owned(),
    })
    .collect()
}

/// A column's heading as the name of a field. One that means something else in a note gets a prefix.
fn own_name(heading: &str) -> String {
    let name = Vec::from_iter(heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()))
        .join("_")
        .to_lowercase();
    let is_taken = (NOTE_ORDER.contains(&&*name) && name != "summary") || name.starts_with("candidate_");
    if is_taken || matches!(&*name, "" | "id" | "alias" | "aliases") { format!("source_{name}") } else { name }
}
