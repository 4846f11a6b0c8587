//! Who is deciding.

use std::env;

use crate::{git, project::Project, record::card::same_name};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reviewer {
    pub name: String,
    /// False if git has no name, and another stands in.
    pub is_known: bool,
}

impl Reviewer {
    /// Git's author. Only a commit needs git to know one, so the login name stands in.
    pub fn of(project: &Project) -> Self {
        let name = git::author_name(&project.root);
        let login = || ["USER", "USERNAME"].iter().find_map(|name| env::var(name).ok().filter(|name| !name.is_empty()));
        Self { is_known: name.is_some(), name: name.or_else(login).unwrap_or_else(|| "anonymous".into()) }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name || same_name(&self.name, name)
    }

    /// The name as it stands in the names of the reviewer's logs.
    pub fn slug(&self) -> String {
        let lower = self.name.to_lowercase();
        let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let slug: String = words.join("-").chars().take(48).collect();
        if slug.is_empty() { "anonymous".into() } else { slug }
    }
}
