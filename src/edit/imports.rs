//! The files of the repository that Lean reads to build a proof. Without them, a commit proves nothing.

use std::collections::BTreeSet;

use crate::{
    base::RelPath,
    corpus::{Corpus, Presence, folders_of},
    project::Role,
};

const LAKEFILES: [&str; 2] = ["lakefile.lean", "lakefile.toml"];
const PINS: [&str; 2] = ["lean-toolchain", "lake-manifest.json"];

/// The lake project's own files, and the modules of it that `proof` imports, directly or not.
pub fn built_with(corpus: &Corpus, proof: &RelPath) -> BTreeSet<RelPath> {
    let present = |folder: &str, name: &str| {
        RelPath::new(&format!("./{folder}/{name}")).ok().filter(|path| corpus.presence(path) == Presence::Present)
    };
    let folders = std::iter::once("").chain(folders_of(proof.as_str()));
    let project = folders.filter(|folder| LAKEFILES.iter().any(|name| present(folder, name).is_some())).last();
    let Some(project) = project else { return BTreeSet::new() };
    let is_own = |path: &&RelPath| {
        (project.is_empty() || folders_of(path.as_str()).any(|folder| folder == project))
            && !path.as_str().contains(".lake/")
    };
    let modules: Vec<_> = corpus.listing().with_role(Role::Lean).filter(is_own).collect();

    let mut files: BTreeSet<_> = LAKEFILES.iter().chain(&PINS).filter_map(|name| present(project, name)).collect();
    let mut unread = vec![proof];
    while let Some(file) = unread.pop() {
        let text = corpus.cited_text(file).unwrap_or_default();
        for name in text.lines().flat_map(imported) {
            let ending = format!("/{}.lean", name.replace(['«', '»'], "").replace('.', "/"));
            let named = modules.iter().filter(|module| format!("/{module}").ends_with(&ending));
            unread.extend(named.filter(|module| files.insert((**module).clone())));
        }
    }
    files
}

fn imported(line: &str) -> impl Iterator<Item = &str> {
    let mut words = line.split_whitespace().skip_while(|word| matches!(*word, "public" | "private" | "meta"));
    let is_import = words.next() == Some("import");
    words.take_while(move |word| is_import && !word.starts_with("--"))
}
