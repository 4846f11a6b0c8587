//! The commands and their flags. The comments here are the help, and the manual's reference is made from it.

use std::path::PathBuf;

use clap::{
    ArgGroup, Args, Parser, Subcommand, ValueEnum, ValueHint,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    edit::Assignment,
    key::Kind,
    named::Named,
    record::{decision::Judgement, version::Bump},
    rules::gate::Stage,
    snapshot::Order,
};

const EXIT_STATUS: &str = "Exit status: 0, done and no errors; 1, the records have errors or the edit was refused; \
                           2, it could not run.";

/// A review workbench for claims, papers and cards kept in git
#[derive(Parser)]
#[command(name = "referee", bin_name = "referee", version, after_help = EXIT_STATUS, max_term_width = 110)]
#[command(override_usage = "referee [-C DIR] [DIR]\n       referee [-C DIR] <COMMAND>")]
pub struct Arguments {
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true, value_hint = ValueHint::DirPath, display_order = 100)]
    pub start: Option<PathBuf>,
    /// Open the workbench in this folder
    #[arg(value_hint = ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a practice repository and open it; with no terminal, print its path
    Demo(Demo),
    /// Report what is wrong with the records
    Check(Check),
    /// List the records of one kind
    List(List),
    /// Show a record with its evidence and findings
    Show(Show),
    /// Move a claim or a card up, if it passes the gate
    Promote(Promote),
    /// Move a claim or a card back, and record why
    Demote(Demote),
    /// Cite a receipt, a Lean file, an audit, a document or a citation
    Attach(References),
    /// Stop citing something
    Detach(Detach),
    /// Change a record's fields
    Set(Set),
    /// Add a claim or a card
    New(New),
    /// Decide on papers, or change their verdict, bill or meta cost
    Triage(Triage),
    /// Look citations up at arXiv and doi.org; the only command that uses the network
    Verify(Verify),
    /// Record a decision on one of an audit's issues
    Judge(Judge),
    /// Sum up the bills, the sweeps, or what is due for another look
    Report(Report),
    /// List the edits that are not committed
    Status(Printing),
    /// Show the edits that are not committed, with the evidence that they cite
    Diff(Printing),
    /// Take the last edit back
    Undo(Editing),
    /// Make the last undone edit again
    Redo(Editing),
    /// Show a record's history, from git and the decision log
    Log(Log),
    /// Commit referee's edits and the evidence that they cite, and nothing else
    Commit(Commit),
    /// Give a rule's reason, an example and the remedy
    Explain(Explain),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ShowFormat {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Csv,
    Markdown,
}

#[derive(Args, Clone, Copy)]
pub struct Printing {
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: Format,
}

#[derive(Args, Clone, Copy)]
pub struct Editing {
    /// Print the diff and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: Format,
}

#[derive(Args)]
pub struct Demo {
    /// A new or empty folder; by default, a new temporary one
    #[arg(value_hint = ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Check {
    /// Report only the findings in or about these files and folders
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<String>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Also report demotions, vanished claims and missing version bumps since this commit
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// First mend what has one right answer, as an edit that can be undone
    #[arg(long)]
    pub fix: bool,
    /// With --fix: print the diff and write nothing
    #[arg(long, requires = "fix")]
    pub dry_run: bool,
    /// Also build the claims' Lean proofs, which runs the repository's code
    #[arg(long)]
    pub lean: bool,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    pub format: CheckFormat,
}

#[derive(Args)]
pub struct List {
    #[arg(value_parser = one_of(Kind::LISTED))]
    pub kind: Kind,
    /// Fuzzy words and exact terms, such as 'entropy state:conjecture -has:errors'
    #[arg(allow_hyphen_values = true, value_parser = query)]
    pub query: Option<String>,
    /// The rest of a query that was not quoted. They are apart, or flags after a query would be taken into it.
    #[arg(hide = true)]
    pub words: Vec<String>,
    /// Leave out cards' metadata and tiers
    #[arg(long)]
    pub blind: bool,
    /// The order; by default, the best match first
    #[arg(long, value_name = "ORDER", value_parser = one_of(Order::ALL))]
    pub sort: Option<Order>,
    /// How to print the records
    #[arg(long, default_value = "text")]
    pub format: ListFormat,
}

#[derive(Args)]
pub struct Show {
    /// The record's id, or KIND/ID if two kinds share it
    pub id: String,
    /// Leave out a card's metadata and tier
    #[arg(long)]
    pub blind: bool,
    /// How to print the record
    #[arg(long, default_value = "text")]
    pub format: ShowFormat,
}

#[derive(Args)]
pub struct Promote {
    /// The record's id, or KIND/ID if two kinds share it
    pub id: String,
    /// Fields to set on the way, such as those that a principle needs
    #[arg(value_name = "FIELD=VALUE")]
    pub assignments: Vec<Assignment>,
    /// Where to; by default, the next status or tier
    #[arg(long, value_name = "STATE", value_parser = stage())]
    pub to: Option<Stage>,
    /// Attach this receipt too
    #[arg(long = "receipt", value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub receipts: Vec<String>,
    /// Attach this Lean file, or the theorem of this name
    #[arg(long, value_name = "REF", value_hint = ValueHint::FilePath)]
    pub lean: Option<String>,
    /// Attach this source too; for published, it names the publication
    #[arg(long = "source", value_name = "REF", value_hint = ValueHint::FilePath)]
    pub sources: Vec<String>,
    /// Record that you have checked each of a card's conventions and limits
    #[arg(long)]
    pub ticked: bool,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Args)]
pub struct Demote {
    /// The record's id, or KIND/ID if two kinds share it
    pub id: String,
    /// Where to
    #[arg(long, value_name = "STATE", value_parser = stage())]
    pub to: Stage,
    /// Why, for the decision log
    #[arg(long, value_name = "TEXT")]
    pub reason: String,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Args)]
pub struct References {
    /// The record's id, or KIND/ID if two kinds share it
    pub id: String,
    /// A path, a theorem's name, or a citation such as doi:10.5555/12345
    #[arg(value_name = "REF", required = true, value_hint = ValueHint::FilePath)]
    pub references: Vec<String>,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Args)]
pub struct Detach {
    /// Why, for the decision log; needed for an audit that blocks the claim
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
    #[command(flatten)]
    pub what: References,
}

#[derive(Args)]
#[command(group = ArgGroup::new("change").args(["assignments", "unset", "body"]).required(true).multiple(true))]
#[command(override_usage = "referee set [OPTIONS] <ID> [FIELD=VALUE]...")]
pub struct Set {
    /// The record's id, or KIND/ID if two kinds share it
    pub id: String,
    /// A dotted field and its value, read as the schema's type; FIELD+=VALUE adds to a list
    #[arg(value_name = "FIELD=VALUE")]
    pub assignments: Vec<Assignment>,
    /// Remove this field
    #[arg(long, value_name = "FIELD")]
    pub unset: Vec<String>,
    /// Bump a card's version by this, whatever the change calls for
    #[arg(long, value_parser = one_of(Bump::ALL))]
    pub bump: Option<Bump>,
    /// Replace the body of a paper's note with this file, or with standard input for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["assignments", "unset", "bump"])]
    pub body: Option<PathBuf>,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Args)]
pub struct New {
    #[arg(value_parser = spelled([Kind::Claims, Kind::Cards].map(|kind| (kind.noun(), kind)).into()))]
    pub kind: Kind,
    /// An id that is not in use
    pub id: String,
    /// A dotted field and its value, read as the schema's type; FIELD+=VALUE adds to a list
    #[arg(value_name = "FIELD=VALUE")]
    pub assignments: Vec<Assignment>,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Args)]
pub struct Selection {
    /// A paper's id, in any spelling
    #[arg(value_name = "ID")]
    pub ids: Vec<String>,
    /// Take every paper that the query matches
    #[arg(long = "where", value_name = "QUERY", conflicts_with = "ids")]
    #[arg(allow_hyphen_values = true, value_parser = query)]
    pub query: Option<String>,
}

const RULINGS: [&str; 5] = ["accept", "defer", "reject", "quarantine", "reopen"];
const CORRECTIONS: [&str; 3] = ["verdict", "bill", "meta_cost"];
const UPKEEP: [&str; 3] = ["acknowledge", "take_metadata", "recheck"];

#[derive(Args)]
#[command(group = ArgGroup::new("papers").args(["ids", "query"]).required(true))]
#[command(group = ArgGroup::new("action").args(RULINGS).args(CORRECTIONS).args(UPKEEP).required(true).multiple(true))]
#[command(group = ArgGroup::new("decision").args(RULINGS).args(UPKEEP))]
#[command(override_usage = "referee triage [OPTIONS] <ID...|--where QUERY>")]
pub struct Triage {
    #[command(flatten)]
    pub selection: Selection,
    /// File it in the wiki
    #[arg(long)]
    pub accept: bool,
    /// Leave it for later
    #[arg(long)]
    pub defer: bool,
    /// Turn it down
    #[arg(long, value_name = "REASON")]
    pub reject: Option<String>,
    /// Set it aside as suspect
    #[arg(long, value_name = "REASON")]
    pub quarantine: Option<String>,
    /// Make it pending again
    #[arg(long)]
    pub reopen: bool,
    /// Change its verdict
    #[arg(long, value_name = "V", conflicts_with_all = UPKEEP)]
    pub verdict: Option<String>,
    /// Change its bill; none clears it
    #[arg(long, value_name = "B", conflicts_with_all = UPKEEP)]
    pub bill: Option<String>,
    /// Change its meta cost; none clears it
    #[arg(long, value_name = "M", conflicts_with_all = UPKEEP)]
    pub meta_cost: Option<String>,
    /// Where sweeps disagree, go by this one: its path or name, with :LINE if that is not enough
    #[arg(long, value_name = "SWEEP", conflicts_with_all = UPKEEP, value_hint = ValueHint::FilePath)]
    pub from: Option<String>,
    /// Let a sweep's faults be, and keep a decision that a later sweep contradicts
    #[arg(long, value_name = "REASON")]
    pub acknowledge: Option<String>,
    /// Replace one paper's title, authors and date with the registry's
    #[arg(long)]
    pub take_metadata: bool,
    /// Record that these papers or bills were looked at again
    #[arg(long)]
    pub recheck: bool,
    /// Why, for the decision log
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["reject", "quarantine", "acknowledge", "take_metadata"])]
    pub reason: Option<String>,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Args)]
#[command(group = ArgGroup::new("papers").args(["ids", "query"]))]
pub struct Verify {
    #[command(flatten)]
    pub selection: Selection,
    /// Look nothing up; record that you checked these papers yourself, and how
    #[arg(long, value_name = "NOTE", requires = "papers")]
    pub attest: Option<String>,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Args)]
pub struct Judge {
    /// The audit's path
    #[arg(value_hint = ValueHint::FilePath)]
    pub audit: String,
    /// The issue's id in the audit
    pub issue: String,
    #[arg(value_parser = one_of(Judgement::ALL))]
    pub judgement: Judgement,
    /// Why, for the decision log
    #[arg(long, value_name = "TEXT")]
    pub reason: String,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Topic {
    Bills,
    Sweeps,
    Due,
}

#[derive(Args)]
pub struct Report {
    pub topic: Topic,
    /// How to print the report
    #[arg(long, default_value = "text")]
    pub format: ReportFormat,
}

#[derive(Args)]
pub struct Log {
    /// The record's id, or KIND/ID if two kinds share it
    pub id: String,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Args)]
pub struct Commit {
    /// Commit only the edits to these records, files or folders, and those that share a file with them
    #[arg(value_name = "ID|PATH", value_hint = ValueHint::AnyPath)]
    pub only: Vec<String>,
    /// The message; by default, one written from the edits
    #[arg(short, long)]
    pub message: Option<String>,
    /// Skip the pre-commit and commit-msg hooks
    #[arg(long)]
    pub no_verify: bool,
    /// Include the uncommitted inputs of attached audits
    #[arg(long)]
    pub with_inputs: bool,
    #[command(flatten)]
    pub editing: Editing,
}

#[derive(Args)]
pub struct Explain {
    /// A name such as receipt/answer-hash; with none, list the rules
    pub rule: Option<String>,
    #[command(flatten)]
    pub printing: Printing,
}

fn spelled<T: Copy + Send + Sync + 'static>(choices: Vec<(&'static str, T)>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(move |typed| {
        choices.iter().find(|(name, _)| *name == typed).map(|(_, value)| *value).ok_or("no such value")
    })
}

fn one_of<T: Named + Send + Sync>(values: &[T]) -> impl TypedValueParser<Value = T> + use<T> {
    spelled(values.iter().map(|&value| (value.as_str(), value)).collect())
}

fn stage() -> impl TypedValueParser<Value = Stage> {
    let name = |stage| match stage {
        Stage::Status(status) => status.as_str(),
        Stage::Tier(tier) => tier.as_str(),
        Stage::Kind(kind) => kind.as_str(),
    };
    spelled([Kind::Claims, Kind::Cards].into_iter().flat_map(Stage::all).map(|stage| (name(stage), stage)).collect())
}

/// A query may start with a minus, but a misspelt flag must not pass for one.
fn query(text: &str) -> Result<String, &'static str> {
    if text.starts_with("--") { Err("that looks like a flag, not a query") } else { Ok(text.to_owned()) }
}
