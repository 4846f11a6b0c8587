//! arXiv's query API: many ids to a request, an Atom feed in reply.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::{
    http::{Cancelled, Client, Reply},
    lookup::Report,
};
use crate::citation::{Answer, RegistryId, Work, arxiv_id, markup::one_line};

const BATCH: usize = 100;
/// Enough halvings in a row to isolate a bad id or two; any more, and arXiv is refusing everything.
const MOST_HALVINGS: u32 = 12;
const ATOM: &str = "http://www.w3.org/2005/Atom";

pub(super) enum Feed {
    Entries {
        works: HashMap<String, Work>,
        /// Every result was delivered and understood, so an id that is missing does not exist.
        complete: bool,
    },
    /// The whole request was refused, with this message, usually for one id's sake.
    Refusal(String),
}

pub(super) fn look_up(client: &mut Client, url: &str, ids: &[&str], report: &mut Report) -> Result<(), Cancelled> {
    let mut batches: Vec<Vec<&str>> = ids.chunks(BATCH).rev().map(<[_]>::to_vec).collect();
    let mut halvings = 0;
    while let Some(mut batch) = batches.pop() {
        let joiner = if url.contains('?') { '&' } else { '?' };
        let query = format!("{url}{joiner}id_list={}&max_results={}", batch.join(","), batch.len());
        let mut answers = Vec::new();
        let mut answer = |id: &str, answer| answers.push((RegistryId::Arxiv(id.to_owned()), answer));
        let failed = |reason: &str| Answer::Failed(reason.to_owned());

        // Whatever is still in `batch` after this is asked about again. Each round makes it smaller.
        match client.get(&query, "application/atom+xml")?.and_then(|reply| read(&reply)) {
            Ok(Feed::Entries { mut works, complete }) => {
                halvings = 0;
                let asked = batch.len();
                batch.retain(|id| works.remove(*id).map(|work| answer(id, Answer::Found(work))).is_none());
                // An entry left over means that this feed answers some other question.
                if complete && works.is_empty() {
                    batch.drain(..).for_each(|id| answer(id, Answer::NotFound));
                } else if batch.len() == asked {
                    batch.drain(..).for_each(|id| answer(id, failed("arXiv's reply was incomplete; try again later")));
                }
            }
            Ok(Feed::Refusal(message)) => {
                if let Some(culprit) = batch.iter().position(|id| message.contains(id)) {
                    answer(batch.remove(culprit), failed("arXiv says that the id is malformed; correct it"));
                } else if batch.len() > 1 && halvings < MOST_HALVINGS {
                    halvings += 1;
                    batches.push(batch.split_off(batch.len() / 2));
                } else {
                    let reason = "arXiv refused the request; check the id, or try again later";
                    batch.drain(..).for_each(|id| answer(id, failed(reason)));
                }
            }
            Err(reason) => batch.drain(..).for_each(|id| answer(id, failed(&reason))),
        }
        if !answers.is_empty() {
            report(answers);
        }
        if !batch.is_empty() {
            batches.push(batch);
        }
    }
    Ok(())
}

fn read(reply: &Reply) -> Result<Feed, String> {
    match (reply.status.as_u16(), parse_feed(&reply.body)) {
        (200, Some(feed)) | (400, Some(feed @ Feed::Refusal(_))) => Ok(feed),
        (400, _) => Ok(Feed::Refusal(String::new())),
        (200, None) => {
            Err("arXiv's reply was not a whole feed; sign in to the network if it asks, or try later".into())
        }
        (status, _) => Err(format!("arXiv answered with status {status}; try again later")),
    }
}

pub(super) fn parse_feed(xml: &str) -> Option<Feed> {
    let document = Document::parse(xml).ok()?;
    let feed = Some(document.root_element()).filter(|root| root.has_tag_name((ATOM, "feed")))?;
    let mut works = HashMap::new();
    let mut understood = true;
    for entry in children(feed, "entry") {
        let address = text(entry, "id").unwrap_or_default();
        match (address.split_once("/abs/").and_then(|(_, id)| arxiv_id(id)), text(entry, "title")) {
            (Some(id), Some(title)) => drop(works.insert(id, work(entry, title))),
            (None, Some(title)) if title == "Error" => {
                return Some(Feed::Refusal(format!("{address} {}", text(entry, "summary").unwrap_or_default())));
            }
            _ => understood = false,
        }
    }
    let promised = text(feed, "totalResults").and_then(|count| count.parse().ok()).unwrap_or(0);
    Some(Feed::Entries { complete: understood && works.len() >= promised, works })
}

fn work(entry: Node, title: String) -> Work {
    let published = text(entry, "published").and_then(|stamp| stamp.get(..10)?.parse::<jiff::civil::Date>().ok());
    Work {
        title,
        authors: children(entry, "author").filter_map(|author| text(author, "name")).collect(),
        date: published.map(|date| format!("{:04}-{:02}", date.year(), date.month())),
        venue: text(entry, "journal_ref")
            .or_else(|| one_line(&format!("arxiv:{}", children(entry, "primary_category").next()?.attribute("term")?))),
        summary: text(entry, "summary"),
    }
}

fn children<'a, 'xml>(parent: Node<'a, 'xml>, name: &'static str) -> impl Iterator<Item = Node<'a, 'xml>> {
    parent.children().filter(move |child| child.tag_name().name() == name)
}

fn text(parent: Node, name: &'static str) -> Option<String> {
    let element = children(parent, name).next()?;
    one_line(&element.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect::<String>())
}
