//! Keeping a model's review of a claim.

use std::collections::BTreeMap;

use super::{Draft, staged};
use crate::{
    base::{Key, Kind, RelPath, Result},
    history::Verb,
    project::Role,
    record::{
        claim::EvidenceField,
        receipt::{Exchange, in_name},
    },
};

pub fn keep(draft: &mut Draft, key: &Key, parts: &[Exchange], context: &[RelPath], attach: bool) -> Result<()> {
    let folder = folder(draft);
    let (mut receipts, mut previous) = (Vec::new(), None);
    for part in parts {
        let stem = format!(
            "{folder}{}_{}{}",
            in_name(&key.id),
            in_name(&part.model),
            if previous.is_some() { "_continuation" } else { "" }
        );
        let mut when = part.when;
        let [answer, receipt] = loop {
            let paths = ["md", "receipt.json"]
                .map(|ending| RelPath::fixed(format!("{stem}_{}.{ending}", when.strftime("%Y%m%dT%H%M%SZ"))));
            if !paths.iter().any(|path| draft.exists(path)) {
                break paths;
            }
            when += jiff::SignedDuration::from_secs(1);
        };
        *draft.file(&receipt)? = Some(format!("{:#}\n", part.receipt(&answer, previous.as_ref(), context)));
        *draft.file(&answer)? = Some(part.answer.clone());
        previous = Some(answer);
        receipts.push(receipt.to_string());
    }
    let attached = if attach { staged::attach(draft, key, &receipts) } else { Ok(()) };
    // A receipt about files that other clones lack, or have otherwise, would be out of date there.
    draft.edit.evidence.extend(context.iter().filter(|_| attach).cloned());
    let model = parts.first().map_or("", |part| &part.model);
    draft.describe(
        Verb::Attach,
        format!("{} a review of {} by {model}", if attach { "Attach" } else { "Keep" }, key.id),
    );
    attached
}

/// Where most receipts are, with a closing slash.
fn folder(draft: &Draft) -> String {
    let claims = draft.base.list(Kind::Claims).iter().filter_map(|record| record.home.claim());
    let cited = claims.flat_map(|claim| claim.on(EvidenceField::Receipts)).filter_map(|reference| reference.path());
    let mut folders: BTreeMap<&str, usize> = BTreeMap::new();
    cited
        .chain(draft.base.corpus().listing().with_role(Role::Receipt))
        .for_each(|path| *folders.entry(path.folder()).or_default() += 1);
    match folders.into_iter().max_by_key(|(_, receipts)| *receipts).map_or("reviews", |(folder, _)| folder) {
        "" => String::new(),
        folder => format!("{folder}/"),
    }
}
