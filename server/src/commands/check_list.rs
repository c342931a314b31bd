//! `dibs check-list`: reads a list exactly as a distribution would, with no database.

use std::{
    io::{BufWriter, Write, stderr, stdout},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use clap::{Args, value_parser};
use dibs_domain::{locale::Locale, shop};
use dibs_engine::list_reader::{ListReader, Message};
use dibs_lists::{Choice, DetectedLayout};
use dibs_web::Language;

#[derive(Args)]
pub struct CheckList {
    /// An xlsx, xls, ods, CSV or tab-separated file
    file: PathBuf,
    /// Where phone numbers with no country code are, such as CN
    #[arg(long, value_parser = country)]
    country: Option<String>,
    /// Read this sheet, counting from 1 [default: the first that holds a list]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    sheet: Option<u16>,
    /// Take people from this column, counting from 1 [default: by header, else by content]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    column: Option<u16>,
    /// Leave out the rows that a filter or a person has hidden
    #[arg(long)]
    skip_hidden: bool,
}

fn country(typed: &str) -> Result<String, &'static str> {
    shop::country(typed).map_err(|_| "use a two-letter country code, such as US or CN")
}

impl CheckList {
    pub async fn run(self) -> Result<ExitCode> {
        let index = |number: Option<u16>| number.map(|number| usize::from(number) - 1);
        let choice = Choice {
            sheet: index(self.sheet),
            column: index(self.column),
            skip_hidden: self.skip_hidden,
            as_members: false,
        };
        let country = self.country.unwrap_or_default();
        let mut reader =
            ListReader::start(&std::env::current_exe()?, &self.file, &country, &choice)?;
        let (mut people, mut faults) = (BufWriter::new(stdout()), BufWriter::new(stderr()));
        let english = Language(Locale::English);
        loop {
            let rows = match reader.next().await? {
                Message::Rows(rows) => rows,
                Message::End(layout, refusal) => {
                    for note in notes(english, &layout, &choice) {
                        writeln!(faults, "note: {note}")?;
                    }
                    let Some(why) = refusal else {
                        return Ok(people.flush().map(|()| ExitCode::SUCCESS)?);
                    };
                    writeln!(faults, "{}: {}", self.file.display(), english.unreadable(&why))?;
                    return Ok(ExitCode::FAILURE);
                }
            };
            for row in rows {
                match row.recipient {
                    Ok(recipient) => writeln!(people, "{recipient}")?,
                    Err(fault) => writeln!(
                        faults,
                        "row {}: {}: {}",
                        row.number,
                        fault.code(),
                        english.fault(fault)
                    )?,
                }
            }
        }
    }
}

/// Returns what the preview would say of the file as a whole.
fn notes(language: Language, layout: &DetectedLayout, choice: &Choice) -> Vec<String> {
    let advice =
        if choice.skip_hidden { "" } else { " Use --skip-hidden to leave hidden rows out." };
    let hidden = language.hidden_rows(layout.hidden_rows, choice.skip_hidden);
    let notes = [
        hidden.map(|text| text + advice),
        language.opted_out(layout.opted_out),
        language.other_lists(layout),
    ];
    notes.into_iter().flatten().collect()
}
