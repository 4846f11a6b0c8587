//! What each format calls a paper's fields. Of several names, the first that has a value counts.

use crate::base::is_among;

#[derive(Debug, PartialEq)]
pub struct Names {
    pub format: &'static str,
    pub title: &'static str,
    pub authors: &'static str,
    pub year: &'static str,
    /// A whole date, or only the month.
    pub month: &'static str,
    pub venue: &'static str,
    pub summary: &'static str,
    /// Where a DOI, an arXiv id or an address may stand.
    pub ids: &'static str,
    pub pmid: &'static str,
    pub volume: &'static str,
    pub issue: &'static str,
    pub pages: &'static str,
    pub last_page: &'static str,
    pub kind: &'static str,
}

impl Names {
    pub fn knows(&self, name: &str) -> bool {
        let Self {
            title, authors, year, month, venue, summary, ids, pmid, volume, issue, pages, last_page, kind, ..
        } = self;
        [title, authors, year, month, venue, summary, ids, pmid, volume, issue, pages, last_page, kind]
            .iter()
            .any(|names| is_among(names, name))
    }
}

/// Also as Ovid (PsycINFO, ERIC), EBSCO (CINAHL), ProQuest, Citavi, OpenAlex and Web of Science write it.
pub const RIS: Names = Names {
    format: "RIS",
    title: "TI T1 CT BT",
    authors: "AU A1",
    year: "PY Y1 DA",
    month: "DA Y1 PY PD",
    venue: "JF T2 JO JA J2 J1 BT",
    summary: "AB N2",
    ids: "DO DI DOI L3 M3 UR L2 AN",
    pmid: "PM PMID C2 C5 C3 U2",
    volume: "VL",
    issue: "IS CP",
    pages: "SP PG C7",
    last_page: "EP",
    kind: "M3 PT TY",
};

pub const NBIB: Names = Names {
    format: "NBIB",
    title: "TI BTI TT",
    authors: "FAU AU CN",
    year: "DP DEP",
    month: "DP",
    venue: "JT TA BTI",
    summary: "AB OAB",
    ids: "AID LID",
    pmid: "PMID",
    volume: "VI",
    issue: "IP",
    pages: "PG",
    last_page: "",
    kind: "PT",
};

/// Its plain text and its tab-delimited file.
pub const WEB_OF_SCIENCE: Names = Names {
    format: "Web of Science",
    title: "TI",
    authors: "AF AU CA",
    year: "PY EA",
    month: "PD",
    venue: "SO JI J9",
    summary: "AB",
    ids: "DI DL",
    pmid: "PM",
    volume: "VL",
    issue: "IS",
    pages: "BP AR",
    last_page: "EP",
    kind: "DT",
};

pub const REFWORKS: Names = Names {
    format: "RefWorks",
    title: "T1",
    authors: "A1",
    year: "YR FD",
    month: "FD",
    venue: "JF JO T2",
    summary: "AB",
    ids: "DO LK UL",
    pmid: "PMID",
    volume: "VO",
    issue: "IS",
    pages: "SP",
    last_page: "OP",
    kind: "RT",
};

pub const ENDNOTE: Names = Names {
    format: "EndNote",
    title: "%T",
    authors: "%A",
    year: "%D %8",
    month: "%8",
    venue: "%J %B",
    summary: "%X",
    ids: "%R %U",
    pmid: "",
    volume: "%V",
    issue: "%N",
    pages: "%P",
    last_page: "",
    kind: "%9 %0",
};

pub const BIBTEX: Names = Names {
    format: "BibTeX",
    title: "title",
    authors: "author",
    year: "year date",
    month: "month date",
    venue: "journal journaltitle booktitle school institution",
    summary: "abstract",
    ids: "doi eprint url",
    pmid: "pmid",
    volume: "volume",
    issue: "number issue",
    pages: "pages",
    last_page: "",
    kind: "type @",
};

/// Headings in lower case, without blanks and signs.
pub const SHEET: Names = Names {
    format: "CSV",
    title: "title articletitle documenttitle itemtitle titleprimary primarytitle papertitle displayname titel ti",
    authors: "authorfullnames authors author authornames authorsprimary authorshipsauthordisplayname \
        authorshipsrawauthorname contributors creators authoreditorororganization autorherausgeberoderinstitution autor autoren",
    year: "year publicationyear publishedyear pubyear yearderived jahr jahrermittelt date publicationdate pubdate \
        dateofpublication coverdate",
    month: "publicationdate date pubdate dateofpublication month publishedmonth pubdatefreeform",
    venue: "venue journal journaltitle journalname sourcetitle publicationtitle journalbook periodicalfull periodical \
        pubtitle primarylocationsourcedisplayname primarylocationdisplayname hostvenuedisplayname publication \
        zeitschriftzeitung zeitschrift secondarytitle source",
    summary: "abstract abstractnote notesabstract",
    ids: "doi itemdoi digitalobjectidentifier doilink idsdoi arxivid arxiv url link articleurl links",
    pmid: "pmid pubmedid medlinepmid idspmid",
    volume: "volume vol bibliovolume journalvolume jahrgang",
    issue: "issue number biblioissue journalissue heftnummer",
    pages: "pages pagerange pagestart startpage firstpage bibliofirstpage artno articlenumber seitenvonbis",
    last_page: "pageend endpage lastpage bibliolastpage otherpages",
    kind: "documenttype publicationtype doctype doctypes itemtype referencetype type",
};
