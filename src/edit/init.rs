//! Setting a project up.

use super::Draft;
use crate::{
    base::{Kind, RelPath, Result},
    history::Verb,
    project::config,
};

const CONFIG: &str = include_str!("init.toml");
/// Git keeps no empty folder, and a colleague's clone needs this one.
const SWEEPS: &str = "# Sweeps\n\nPut what each search found here: a database's export (RIS, NBIB, CSV or BibTeX), or a model's JSON.\n\
    referee reads these files and never changes them.\n";

pub fn init(draft: &mut Draft) -> Result<()> {
    draft.describe(Verb::Add, "Set up referee");
    let (path, places) = (RelPath::fixed(config::FILE), &draft.base.project().config.places);
    if draft.exists(&path) {
        draft.notes.push(format!("{path} is there already, and stays as it is"));
    } else {
        // Papers that are there already keep the taxonomy under which they were checked.
        let is_judged =
            draft.base.list(Kind::Papers).iter().any(|it| it.paper().is_some_and(|facts| !facts.paper.is_unjudged));
        let line = |line: &str| {
            format!(
                "{}{line}\n",
                if is_judged && line.starts_with(char::is_alphabetic) && !line.starts_with("version") {
                    "# "
                } else {
                    ""
                }
            )
        };
        *draft.file(&path)? = Some(CONFIG.lines().map(line).collect());
    }
    if let Some(folder) = places.sweeps.last().filter(|_| !places.sweeps.iter().any(|folder| draft.exists(folder))) {
        *draft.file(&RelPath::fixed(format!("{folder}/README.md")))? = Some(SWEEPS.into());
    }
    Ok(())
}
