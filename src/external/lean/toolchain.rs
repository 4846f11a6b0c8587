//! Starting Lean for one file: through Lake inside a project, directly outside one.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

const MANIFEST: &str = "lake-manifest.json";

pub struct Toolchain {
    /// Where Lean runs, which is also where elan looks for the version to use.
    folder: PathBuf,
    is_project: bool,
    lacked_manifest: bool,
}

impl Toolchain {
    /// Finds the nearest lakefile at or above `file`, no higher than `root`.
    pub fn for_file(root: &Path, file: &Path) -> Self {
        let has_lakefile =
            |folder: &&Path| ["lakefile.lean", "lakefile.toml"].iter().any(|name| folder.join(name).is_file());
        let project = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).find(has_lakefile);
        Self {
            folder: project.or(file.parent()).unwrap_or(root).to_owned(),
            is_project: project.is_some(),
            lacked_manifest: project.is_some_and(|project| project.join(MANIFEST).symlink_metadata().is_err()),
        }
    }

    pub fn program(&self) -> &'static str {
        if self.is_project { "lake" } else { "lean" }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.program());
        command.current_dir(&self.folder);
        if self.lacked_manifest {
            // Resolving dependencies would otherwise rewrite `lean-toolchain`.
            command.arg("--keep-toolchain");
        }
        command
    }

    /// `lean`, able to import what the project has built.
    pub fn lean(&self) -> Command {
        let mut command = self.command();
        if self.is_project {
            command.args(["env", "lean"]);
        }
        command
    }

    /// Builds what `file` imports, then compiles it to `olean`.
    pub fn compile(&self, file: &Path, olean: &Path) -> Command {
        // The leading dot keeps a name that starts with a dash from being an option.
        let file = Path::new(".").join(file.strip_prefix(&self.folder).unwrap_or(file));
        let mut command = self.command();
        if self.is_project {
            command.args([OsStr::new("lean"), file.as_os_str(), OsStr::new("--")]);
        } else {
            command.arg(file);
        }
        command.arg("-o").arg(olean);
        command
    }
}

impl Drop for Toolchain {
    /// Lake writes a manifest beside the sources if there is none. A check leaves only Lake's own `.lake` folder.
    fn drop(&mut self) {
        if self.lacked_manifest {
            let _ = fs::remove_file(self.folder.join(MANIFEST));
        }
    }
}
