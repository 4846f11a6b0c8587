//! One run of lookups: which service is asked about which id, and on what terms.

use std::{
    collections::HashSet,
    env,
    sync::{LazyLock, atomic::AtomicBool},
    time::Duration,
};

use super::{
    arxiv, doi,
    http::{Cancelled, Client, Limits, Pace},
};
use crate::citation::{Answer, RegistryId};

/// Receives each batch of answers as it arrives.
pub(super) type Report<'a> = dyn FnMut(Vec<(RegistryId, Answer)>) + 'a;

/// Where the registries are, and how hard they may be pressed.
#[derive(Debug, Clone)]
pub struct Services {
    pub(super) arxiv_url: String,
    pub(super) doi_url: String,
    pub(super) arxiv_pace: Pace,
    pub(super) doi_pace: Pace,
    pub(super) limits: Limits,
    pub(super) proxy: Option<ureq::Proxy>,
}

impl Services {
    /// The public services, unless `REFEREE_ARXIV_URL` or `REFEREE_DOI_URL` names another.
    pub fn from_env() -> Self {
        // Shared by the whole process, so that two runs in quick succession still keep arXiv's pace.
        static ARXIV_PACE: LazyLock<Pace> = LazyLock::new(|| Pace::new(Duration::from_secs(3)));
        let url = |variable, default: &str| {
            env::var(variable).ok().filter(|url| !url.is_empty()).unwrap_or_else(|| default.to_owned())
        };
        Self {
            arxiv_url: url("REFEREE_ARXIV_URL", "https://export.arxiv.org/api/query"),
            doi_url: url("REFEREE_DOI_URL", "https://doi.org"),
            arxiv_pace: ARXIV_PACE.clone(),
            doi_pace: Pace::new(Duration::from_millis(100)),
            limits: Limits {
                timeout: Duration::from_secs(30),
                first_backoff: Duration::from_secs(1),
                longest_wait: Duration::from_secs(60),
                reply_bytes: 16 << 20,
            },
            proxy: ureq::Proxy::try_from_env(),
        }
    }
}

/// Asks the registries about `ids`, and reports each distinct id exactly once.
///
/// Setting `cancel` ends the run at once; ids not yet answered are then not reported at all.
pub fn look_up(
    services: &Services,
    ids: &[RegistryId],
    cancel: &AtomicBool,
    report: &mut dyn FnMut(Vec<(RegistryId, Answer)>),
) {
    let (mut arxiv_ids, mut dois, mut malformed) = (Vec::new(), Vec::new(), Vec::new());
    let mut seen = HashSet::new();
    for id in ids.iter().filter(|id| seen.insert(*id)) {
        match id {
            _ if !id.is_well_formed() => {
                malformed.push((id.clone(), Answer::Failed("the id is malformed; correct it".to_owned())));
            }
            RegistryId::Arxiv(id) => arxiv_ids.push(id.as_str()),
            RegistryId::Doi(id) => dois.push(id.as_str()),
        }
    }
    if !malformed.is_empty() {
        report(malformed);
    }
    let client = |pace| Client::new(pace, services.limits, services.proxy.clone(), cancel);
    let (Ok(()) | Err(Cancelled)) =
        arxiv::look_up(&mut client(&services.arxiv_pace), &services.arxiv_url, &arxiv_ids, report)
            .and_then(|()| doi::look_up(&mut client(&services.doi_pace), &services.doi_url, &dois, report));
}
