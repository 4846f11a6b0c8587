//! Signing a commit with the program that git would use.

use std::{
    env, fs,
    io::{self, IsTerminal},
    path::Path,
    process::{Command, Output, Stdio},
};

use git2::Signature;

use crate::{
    base::{Error, Result},
    git::Git,
    store::disk::failure,
};

/// The signature for the commit object `content`.
pub fn sign(git: &Git, committer: &Signature<'_>, content: &str) -> Result<String> {
    let folder = tempfile::tempdir().map_err(failure(env::temp_dir().display()))?;
    let payload = folder.path().join("commit");
    fs::write(&payload, content).map_err(failure(payload.display()))?;
    let program = |keys: &[&str], usual: &str| {
        let mut command =
            Command::new(keys.iter().find_map(|key| git.path_setting(key)).unwrap_or_else(|| usual.into()));
        command.current_dir(git.top());
        command
    };
    let gpg_key = || git.setting("user.signingkey").unwrap_or_else(|| committer.to_string());
    let signature = match git.setting("gpg.format").as_deref().unwrap_or("openpgp") {
        "openpgp" => with_gpg(program(&["gpg.openpgp.program", "gpg.program"], "gpg"), &gpg_key(), &payload),
        "x509" => with_gpg(program(&["gpg.x509.program"], "gpgsm"), &gpg_key(), &payload),
        "ssh" => with_ssh(program(&["gpg.ssh.program"], "ssh-keygen"), git, &payload),
        other => Err(unsigned(&format!("`gpg.format` is `{other}`, not `openpgp`, `x509` or `ssh`"))),
    }?;
    Ok(signature.replace('\r', "").trim_end().to_owned())
}

fn with_gpg(mut command: Command, key: &str, payload: &Path) -> Result<String> {
    let input = fs::File::open(payload).map_err(failure(payload.display()))?;
    name_terminal(&mut command);
    let output = run(command.args(["--status-fd=2", "-bsau", key]).stdin(input))?;
    let report = String::from_utf8_lossy(&output.stderr);
    if output.stdout.is_empty() || !report.lines().any(|line| line.starts_with("[GNUPG:] SIG_CREATED ")) {
        return Err(unsigned(&format!("the program made no signature\n{report}")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn with_ssh(mut command: Command, git: &Git, payload: &Path) -> Result<String> {
    let key = match git.path_setting("user.signingkey") {
        Some(key) => key.to_string_lossy().into_owned(),
        None => default_ssh_key(git)?,
    };
    command.args(["-Y", "sign", "-n", "git", "-f"]);
    if let Some(public) = literal_key(&key) {
        let file = payload.with_extension("pub");
        fs::write(&file, public).map_err(failure(file.display()))?;
        command.arg(file).arg("-U");
    } else {
        command.arg(key);
    }
    // ssh-keygen asks for a passphrase on the terminal only if that is its standard input.
    run(command.arg(payload).stdin(Stdio::inherit()))?;
    let signature = fs::read_to_string(payload.with_extension("sig")).ok().filter(|text| !text.trim().is_empty());
    signature.ok_or_else(|| unsigned("the program made no signature"))
}

/// A public key given in place of a file name. An agent holds its private half.
fn literal_key(key: &str) -> Option<&str> {
    key.strip_prefix("key::").or_else(|| key.starts_with("ssh-").then_some(key))
}

fn default_ssh_key(git: &Git) -> Result<String> {
    let words = git.setting("gpg.ssh.defaultKeyCommand").and_then(|line| shell_words::split(&line).ok());
    let Some([program, args @ ..]) = words.as_deref() else { return Err(unsigned("`user.signingkey` is not set")) };
    let output = run(Command::new(program).args(args).current_dir(git.top()))?;
    let keys = String::from_utf8_lossy(&output.stdout);
    let key = keys.lines().next().filter(|key| literal_key(key).is_some());
    key.map(str::to_owned).ok_or_else(|| unsigned("`gpg.ssh.defaultKeyCommand` gave no key"))
}

/// gpg reads the commit from its standard input, so it must be told where to ask for a passphrase.
pub fn name_terminal(command: &mut Command) {
    if env::var_os("GPG_TTY").is_none()
        && io::stdin().is_terminal()
        && let Ok(output) = run(Command::new("tty").stdin(Stdio::inherit()))
    {
        command.env("GPG_TTY", String::from_utf8_lossy(&output.stdout).trim());
    }
}

fn run(command: &mut Command) -> Result<Output> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| unsigned(&format!("`{program}` could not be run: {error}")))?;
    if output.status.success() {
        return Ok(output);
    }
    let report = String::from_utf8_lossy(&output.stderr);
    let said: Vec<_> = report.lines().filter(|line| !line.starts_with("[GNUPG:]")).collect();
    Err(unsigned(&format!("`{program}` failed\n{}", said.join("\n"))))
}

fn unsigned(why: &str) -> Error {
    Error::refused(format!("the commit could not be signed: {}", why.trim_end()))
        .hint("nothing was committed; check `user.signingkey` and `gpg.format`, or turn off `commit.gpgsign`")
}
