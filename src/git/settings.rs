//! Git's configuration, and who it says the user is.

use std::{
    env,
    path::{Path, PathBuf},
};

use git2::{Config, ConfigLevel};

use super::Git;
use crate::base::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    pub name: String,
    pub email: String,
}

/// The two people whom a commit names.
#[derive(Debug, Clone, Copy)]
pub enum Role {
    Author,
    Committer,
}

impl Role {
    fn section(self) -> &'static str {
        match self {
            Self::Author => "author",
            Self::Committer => "committer",
        }
    }

    /// The environment variable for a `field` such as `name`.
    pub fn variable(self, field: &str) -> String {
        format!("GIT_{}_{field}", self.section()).to_uppercase()
    }

    /// Git's order of precedence, short of its last resort: a guess from the host name.
    fn identity(self, setting: impl Fn(&str) -> Option<String>) -> Option<Identity> {
        let find = |field: &str| {
            env::var(self.variable(field))
                .ok()
                .or_else(|| setting(&format!("{}.{field}", self.section())))
                .or_else(|| setting(&format!("user.{field}")))
        };
        let clean = |text: String| Some(text.replace(['<', '>', '\n'], "").trim().to_owned()).filter(|t| !t.is_empty());
        Some(Identity { name: clean(find("name")?)?, email: clean(find("email").or_else(|| env::var("EMAIL").ok())?)? })
    }
}

/// Who the user is outside any repository.
pub fn global_identity() -> Option<Identity> {
    let named = |variable| env::var_os(variable).map(PathBuf::from);
    let mut files = Vec::new();
    if !env::var("GIT_CONFIG_NOSYSTEM").is_ok_and(|value| Config::parse_bool(value) == Ok(true)) {
        files.push((named("GIT_CONFIG_SYSTEM").or_else(|| Config::find_system().ok()), ConfigLevel::System));
    }
    match named("GIT_CONFIG_GLOBAL") {
        Some(file) => files.push((Some(file), ConfigLevel::Global)),
        None => {
            files.push((Config::find_xdg().ok(), ConfigLevel::XDG));
            files.push((Config::find_global().ok(), ConfigLevel::Global));
        }
    }
    let mut config = Config::new().ok()?;
    for (file, level) in files.into_iter().filter_map(|(file, level)| Some((file?, level))) {
        config.add_file(&file, level, false).ok()?;
    }
    Role::Author.identity(|key| config.get_string(key).ok())
}

/// The files of ignore rules that lie outside the work tree, the weakest first.
pub fn exclude_files(top: &Path) -> Vec<PathBuf> {
    let Ok(Some(git)) = Git::open(top) else { return Vec::new() };
    let config_home = env::var_os("XDG_CONFIG_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let default = || Some(config_home.or_else(|| Some(env::home_dir()?.join(".config")))?.join("git/ignore"));
    let shared = git.common_dir().join("info/exclude");
    git.path_setting("core.excludesFile").or_else(default).into_iter().chain([shared]).collect()
}

impl Git {
    /// The author of the next commit.
    pub fn identity(&self) -> Result<Identity> {
        self.identity_of(Role::Author)
    }

    pub(crate) fn identity_of(&self, role: Role) -> Result<Identity> {
        role.identity(|key| self.setting(key)).ok_or_else(|| {
            Error::refused("git does not know who you are").hint(
                "run `git config --global user.name \"Your Name\"` and `git config --global user.email you@example.org`",
            )
        })
    }

    pub(crate) fn setting(&self, key: &str) -> Option<String> {
        match self.config() {
            Some(config) => config.get_string(key).ok(),
            None => self.ask_line(&["config", "--get", key]).ok(),
        }
    }

    pub(crate) fn is_on(&self, key: &str) -> bool {
        match self.config() {
            Some(config) => config.get_bool(key) == Ok(true),
            None => self.ask_line(&["config", "--type=bool", "--get", key]).is_ok_and(|value| value == "true"),
        }
    }

    /// A setting with a leading `~` expanded.
    pub(crate) fn path_setting(&self, key: &str) -> Option<PathBuf> {
        match self.config() {
            Some(config) => config.get_path(key).ok(),
            None => self.ask_line(&["config", "--type=path", "--get", key]).ok().map(PathBuf::from),
        }
    }

    /// libgit2's view of the settings, unless some come from the environment, where it does not look.
    fn config(&self) -> Option<Config> {
        let is_partial = ["GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"].iter().any(|name| env::var_os(name).is_some());
        self.library.as_ref().filter(|_| !is_partial)?.config().ok()
    }
}
