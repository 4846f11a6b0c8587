//! `sync`.

use super::{
    Exit,
    args::{self, Format},
    check,
    console::Console,
};
use crate::{
    base::Result,
    view::{Text, Tone, pages},
    workbench::Workbench,
};

pub fn run(workbench: &mut Workbench, args: &args::Sync, console: &mut Console) -> Result<Exit> {
    let synced = workbench.sync(!args.no_push, &|_| args.take)?;
    synced
        .notes
        .iter()
        .for_each(|note| console.tell(Text::toned("note: ", Tone::Note).and(note.trim_end(), Tone::Plain)));
    match args.printing.format {
        Format::Json => console.out.json(&synced),
        Format::Text if synced.conflicts.is_empty() => {
            check::text::print(workbench.snapshot(), &synced.errors, &mut console.out);
            console.out.line(synced.summary());
        }
        Format::Text => synced.conflicts.iter().for_each(|conflict| console.out.page(&pages::conflict(conflict))),
    }
    synced.check().map(|()| Exit::Done)
}
