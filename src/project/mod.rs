//! A repository as a whole: its root, its configuration, its schemas and which files hold records.

mod discover;
mod role;
mod schemas;

use std::path::{Path, PathBuf};

pub use discover::Listing;
pub use role::Role;
pub use schemas::Schemas;

use crate::{
    config::{self, Config, Places},
    error::{Error, Result},
    git::{self, Git},
};

pub struct Project {
    /// Absolute, with no links in it.
    pub root: PathBuf,
    pub config: Config,
    pub schemas: Schemas,
}

impl Project {
    pub fn open(root: PathBuf) -> Result<(Self, Listing)> {
        let config = Config::load(&root)?;
        let listing = Listing::of(&root, &config.places)?;
        let schemas = Schemas::load(&root, &config, &listing)?;
        Ok((Self { root, config, schemas }, listing))
    }

    /// `None` outside git.
    pub fn git(&self) -> Result<Option<Git>> {
        Git::open(&self.root)
    }

    /// For what cannot be done without git.
    pub fn needs_git(&self, what: &str) -> Result<Git> {
        self.git()?.ok_or_else(|| {
            Error::cannot_run(format!("{what} needs a git repository, and {} is in none", self.root.display()))
                .hint("make one with `git init`; edits and undo work without it")
        })
    }
}

/// The nearest folder, going up within the work tree, that holds `referee.toml` or one of the fixed places.
pub fn find_root(start: &Path) -> Result<PathBuf> {
    let start = start.canonicalize().ok().filter(|start| start.is_dir()).ok_or_else(|| {
        Error::cannot_run(format!("{} is not a folder", start.display())).hint("name the folder that holds the records")
    })?;
    let Some(top) = git::work_tree(&start) else { return Ok(start) };
    let places = Places::default();
    let holds_records = |folder: &&Path| {
        folder.join(config::FILE).exists()
            || places.claims.iter().any(|file| file.under(folder).symlink_metadata().is_ok())
            || places.folders().any(|place| place.under(folder).is_dir())
    };
    let nearest = start.ancestors().take_while(|folder| folder.starts_with(&top)).find(holds_records);
    Ok(nearest.unwrap_or(&top).to_owned())
}
