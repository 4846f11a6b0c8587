//! doi.org: one DOI to a request, and a redirect to its registrar's record in CSL JSON.

use serde_json::Value;

use super::{
    http::{Cancelled, Client, Reply},
    lookup::Report,
};
use crate::{
    base::percent,
    citation::{
        Answer, RegistryId, Work,
        markup::{one_line, without_html},
    },
};

const CSL_JSON: &str = "application/vnd.citationstyles.csl+json";

pub(super) fn look_up(client: &mut Client, url: &str, dois: &[&str], report: &mut Report) -> Result<(), Cancelled> {
    let id = |doi: &str| RegistryId::Doi(doi.to_owned());
    for (done, doi) in dois.iter().enumerate() {
        if let Some(reason) = client.given_up_on(url) {
            report(dois[done..].iter().map(|doi| (id(doi), Answer::Failed(reason.clone()))).collect());
            break;
        }
        let fetched = client.get(&format!("{}/{}", url.trim_end_matches('/'), percent::encode_path(doi)), CSL_JSON)?;
        report(vec![(id(doi), fetched.map_or_else(Answer::Failed, |reply| read(&reply)))]);
    }
    Ok(())
}

fn read(reply: &Reply) -> Answer {
    let failed = |what: &str| Answer::Failed(format!("{what}; try again later, or check it yourself and attest it"));
    match reply.status.as_u16() {
        200 => parse_record(&reply.body)
            .map_or_else(|| failed("the reply for this DOI was not a record with a title"), Answer::Found),
        // Only doi.org knows every DOI. If it redirected, the DOI exists, whatever the registrar says.
        404 if !reply.redirected => Answer::NotFound,
        status if reply.redirected => failed(&format!("the DOI's registrar answered with status {status}")),
        status => failed(&format!("doi.org answered with status {status}")),
    }
}

pub(super) fn parse_record(json: &str) -> Option<Work> {
    let record: Value = serde_json::from_str(json).ok()?;
    // An error in JSON often has a `title` too, but nothing else that a paper has.
    ["DOI", "author", "issued"].iter().find_map(|key| record.get(key))?;
    let title = text(&record["title"])?;
    let people = ["author", "editor"].iter().find_map(|role| record[role].as_array().filter(|list| !list.is_empty()));
    Some(Work {
        title: match text(&record["subtitle"]) {
            Some(subtitle) if !title.ends_with(&subtitle) => format!("{}: {subtitle}", title.trim_end_matches(':')),
            _ => title,
        },
        authors: people.into_iter().flatten().filter_map(name).collect(),
        date: ["issued", "published", "published-print", "published-online"].iter().find_map(|key| date(&record[key])),
        venue: text(&record["container-title"]).or_else(|| text(&record["publisher"])),
        summary: text(&record["abstract"]),
    })
}

/// Registrars give a string or a list of strings, with HTML, JATS or MathML in it.
fn text(value: &Value) -> Option<String> {
    one_line(&without_html(value.get(0).unwrap_or(value).as_str()?))
}

fn name(person: &Value) -> Option<String> {
    let parts = ["given", "dropping-particle", "non-dropping-particle", "family"];
    let parts: Vec<String> = parts.iter().filter_map(|part| text(&person[part])).collect();
    one_line(&parts.join(" ")).or_else(|| text(&person["literal"])).or_else(|| text(&person["name"]))
}

fn date(value: &Value) -> Option<String> {
    let part = |index: usize| {
        let part = &value["date-parts"][0][index];
        part.as_u64().or_else(|| part.as_str()?.parse().ok())
    };
    let year = part(0).filter(|year| (1000..=9999).contains(year))?;
    Some(match part(1) {
        Some(month @ 1..=12) => format!("{year}-{month:02}"),
        _ => year.to_string(),
    })
}
