//! A loopback server that stands in for arXiv, doi.org and a DOI registrar.

// Each test crate that includes this file uses a different part of it.
#![allow(dead_code)]

use std::collections::{HashMap, VecDeque};
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Condvar, Mutex, MutexGuard},
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

const CSL_JSON: &str = "application/vnd.citationstyles.csl+json";
const WEB_PAGE: &str = "<!DOCTYPE html><html><head><title>Welcome</title></head><body>Please sign in.</body></html>";

/// What to do with a request instead of answering it properly.
#[derive(Debug, Clone)]
pub enum Failure {
    Status(u16),
    /// A 429 with this `Retry-After`.
    RetryAfter(String),
    /// A 200 with a sign-in page.
    Html,
    /// Half of the proper reply.
    CutOff,
    HangUp,
    /// This status with this body.
    Body(u16, String),
    Redirect(String),
}

#[derive(Debug, Clone)]
pub struct Request {
    /// Path and query, percent-decoded.
    pub target: String,
    /// By name in lower case.
    pub headers: HashMap<String, String>,
    pub arrived: Instant,
    pub body: String,
}

#[derive(Default)]
struct State {
    works: HashMap<String, Work>,
    next_failures: VecDeque<Failure>,
    standing_failures: Vec<(String, Failure)>,
    requests: Vec<Request>,
    held: bool,
    stopped: bool,
}

struct Work {
    title: String,
    authors: Vec<String>,
    date: String,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

/// The server, which stops when this is dropped.
pub struct Registry {
    address: SocketAddr,
    shared: Arc<Shared>,
}

impl Registry {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a loopback port is free");
        let registry = Self { address: listener.local_addr().unwrap(), shared: Arc::default() };
        let shared = Arc::clone(&registry.shared);
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !shared.state.lock().unwrap().stopped) {
                let shared = Arc::clone(&shared);
                thread::spawn(move || serve(&stream, &shared));
            }
        });
        registry
    }

    /// The value for `REFEREE_ARXIV_URL`.
    pub fn arxiv_url(&self) -> String {
        format!("http://{}/api/query", self.address)
    }

    /// The value for `REFEREE_DOI_URL`.
    pub fn doi_url(&self) -> String {
        format!("http://{}/doi", self.address)
    }

    /// As a proxy it forwards nothing, and answers whatever is sent through it.
    pub fn proxy_url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Registers `arxiv:…` or `doi:…`, dated `YYYY-MM`. Its abstract is "Abstract of TITLE."
    pub fn add(&self, id: &str, title: &str, authors: &[&str], date: &str) {
        let authors = authors.iter().map(|&name| name.to_owned()).collect();
        self.state().works.insert(id.to_lowercase(), Work { title: title.into(), authors, date: date.into() });
    }

    /// Spoils the next requests, one failure each.
    pub fn fail_next(&self, failures: impl IntoIterator<Item = Failure>) {
        self.state().next_failures.extend(failures);
    }

    /// Spoils every request whose target contains `text`: an id, `/registrar/`, or nothing for all of them.
    pub fn fail_when(&self, text: &str, failure: Failure) {
        self.state().standing_failures.push((text.to_owned(), failure));
    }

    /// Forgets every scripted failure.
    pub fn recover(&self) {
        let mut state = self.state();
        state.next_failures.clear();
        state.standing_failures.clear();
    }

    /// Logs requests but keeps their replies back until [`Self::release`].
    pub fn hold(&self) {
        self.state().held = true;
    }

    pub fn release(&self) {
        self.state().held = false;
        self.shared.changed.notify_all();
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }

    /// Blocks until `count` requests have arrived in all, and panics if they never do.
    pub fn wait_for_requests(&self, count: usize) {
        let too_few = |state: &mut State| state.requests.len() < count;
        let wait = self.shared.changed.wait_timeout_while(self.state(), Duration::from_secs(60), too_few).unwrap().1;
        assert!(!wait.timed_out(), "request {count} never arrived");
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.shared.state.lock().unwrap()
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        self.state().stopped = true;
        self.release();
        // Wakes the listener so that it sees the flag.
        drop(TcpStream::connect(self.address));
    }
}

struct Response {
    status: u16,
    header: String,
    body: String,
}

impl Response {
    fn new(status: u16, content_type: &str, body: impl Into<String>) -> Self {
        Self { status, header: format!("Content-Type: {content_type}"), body: body.into() }
    }

    fn redirect(location: &str) -> Self {
        Self { status: 302, header: format!("Location: {location}"), body: String::new() }
    }
}

fn serve(mut stream: &TcpStream, shared: &Shared) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    while let Some(Ok(first)) = reader.by_ref().lines().next() {
        let headers: HashMap<String, String> =
            (reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()))
                .filter_map(|line| line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().into())))
                .collect();
        if first.starts_with("CONNECT ") {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            continue;
        }
        let raw_target = first.split(' ').nth(1).unwrap_or_default();
        let mut body = String::new();
        reader
            .by_ref()
            .take(headers.get("content-length").map_or(0, |length| length.parse().unwrap()))
            .read_to_string(&mut body)?;
        let request = Request { target: unescape(raw_target), headers, arrived: Instant::now(), body };

        let mut state = shared.state.lock().unwrap();
        state.requests.push(request.clone());
        shared.changed.notify_all();
        let mut state = shared.changed.wait_while(state, |state| state.held).unwrap();
        let failure = state.next_failures.pop_front().or_else(|| {
            let standing = state.standing_failures.iter().find(|(text, _)| request.target.contains(text));
            standing.map(|(_, failure)| failure.clone())
        });
        let proper = answer(&state.works, raw_target, &request);
        drop(state);

        let cut_off = matches!(failure, Some(Failure::CutOff));
        let Response { status, header, body } = match failure {
            None | Some(Failure::CutOff) => proper,
            Some(Failure::HangUp) => break,
            Some(Failure::Status(status)) => Response::new(status, "text/plain", "Something went wrong."),
            Some(Failure::Html) => Response::new(200, "text/html", WEB_PAGE),
            Some(Failure::Body(status, body)) => Response::new(status, "text/plain", body),
            Some(Failure::Redirect(location)) => Response::redirect(&location),
            Some(Failure::RetryAfter(when)) => {
                Response { status: 429, header: format!("Retry-After: {when}"), body: String::new() }
            }
        };
        let reply = format!("HTTP/1.1 {status} Reply\r\n{header}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        if cut_off {
            return stream.write_all(&reply.as_bytes()[..reply.len() - (body.len() / 2).max(2)]);
        }
        stream.write_all(reply.as_bytes())?;
    }
    Ok(())
}

fn answer(works: &HashMap<String, Work>, raw_target: &str, request: &Request) -> Response {
    let work = |doi: &str| works.get(&format!("doi:{}", unescape(doi).to_lowercase()));
    let wants_csl = request.headers.get("accept").is_some_and(|accept| accept.contains(CSL_JSON));
    if let Some((_, query)) = request.target.split_once("/api/query?") {
        Response::new(200, "application/atom+xml", feed(works, query))
    } else if let Some((_, doi)) = raw_target.split_once("/doi/").filter(|(_, doi)| work(doi).is_some()) {
        Response::redirect(&format!("/registrar/{doi}"))
    } else {
        match raw_target.split_once("/registrar/").and_then(|(_, doi)| Some((doi, work(doi)?))) {
            Some((doi, work)) if wants_csl => Response::new(200, CSL_JSON, csl_record(&unescape(doi), work)),
            Some(_) => Response::new(200, "text/html", WEB_PAGE),
            None => Response::new(404, "text/html", "<html><title>Not found</title></html>"),
        }
    }
}

fn feed(works: &HashMap<String, Work>, query: &str) -> String {
    let parameter = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
    let ids: Vec<&str> = parameter("id_list").unwrap_or_default().split(',').collect();
    let entries: Vec<String> = match ids.iter().find(|id| is_malformed(id)) {
        Some(id) => vec![format!(
            "<entry><id>http://arxiv.org/api/errors#incorrect_id_format_for_{id}</id><title>Error</title>\
             <summary>incorrect id format for {id}</summary></entry>"
        )],
        // Backwards, to catch a client that goes by position.
        None => ids.iter().rev().filter_map(|id| Some(entry(id, works.get(&format!("arxiv:{id}"))?))).collect(),
    };
    let shown = parameter("max_results").and_then(|count| count.parse().ok()).unwrap_or(10).min(entries.len());
    format!(
        "<?xml version='1.0' encoding='UTF-8'?>\n<feed xmlns='http://www.w3.org/2005/Atom' \
         xmlns:arxiv='http://arxiv.org/schemas/atom' xmlns:opensearch='http://a9.com/-/spec/opensearch/1.1/'>\
         <title>Query</title><opensearch:totalResults>{}</opensearch:totalResults>{}</feed>",
        entries.len(),
        entries[..shown].concat()
    )
}

/// Anything but `NNNN.NNNN(N)` or an old id in one of a few real archives.
fn is_malformed(id: &str) -> bool {
    let digits = |text: &str| if text.bytes().all(|byte| byte.is_ascii_digit()) { text.len() } else { 0 };
    match (id.split_once('/'), id.split_once('.')) {
        (Some((archive, number)), _) => {
            digits(number) != 7 || !["astro-ph", "cs", "gr-qc", "hep-th", "math", "quant-ph"].contains(&archive)
        }
        (_, Some((stamp, number))) => !matches!((digits(stamp), digits(number)), (4, 4 | 5)),
        _ => true,
    }
}

fn entry(id: &str, work: &Work) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let authors: Vec<_> =
        work.authors.iter().map(|name| format!("<author><name>{}</name></author>", escape(name))).collect();
    let title = escape(&work.title);
    format!(
        "<entry><id>http://arxiv.org/abs/{id}v2</id><published>{}-15T12:00:00Z</published><title>{}</title>\
         <summary>  Abstract of {title}.\n</summary>{}<arxiv:primary_category term='gr-qc'/></entry>",
        work.date,
        title.replacen(' ', "\n  ", 1),
        authors.concat()
    )
}

fn csl_record(doi: &str, work: &Work) -> String {
    let person = |name: &String| match name.rsplit_once(' ') {
        Some((given, family)) => json!({ "given": given, "family": family }),
        None => json!({ "literal": name }),
    };
    let record = json!({
        "DOI": doi.to_uppercase(),
        "title": work.title,
        "author": work.authors.iter().map(person).collect::<Vec<_>>(),
        "issued": { "date-parts": [work.date.split('-').flat_map(str::parse).collect::<Vec<u32>>()] },
        "container-title": "Journal of Invented Results",
        "abstract": format!("<jats:p>Abstract of {}.</jats:p>", work.title),
    });
    record.to_string()
}

fn unescape(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for (hex, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(hex, 16).into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
