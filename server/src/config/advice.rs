//! Helps with wrong settings: names the environment variable behind a bad value, and warns of
//! unknown `DIBS_` variables.

use clap::{
    Arg, Command,
    error::{ContextKind, ContextValue, Error},
};

/// The log's filter is read straight from this variable, which has no flag.
const LOG_FILTER: &str = "DIBS_LOG";

fn settings(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().chain(command.get_subcommands().flat_map(Command::get_arguments))
}

/// Adds the environment variable's name to an error. clap names only the flag, even when the value
/// came from the variable.
pub fn with_variable(mut error: Error, command: &Command) -> Error {
    let Some(named) = error.get(ContextKind::InvalidArg).map(ToString::to_string) else {
        return error;
    };
    let flag = named.trim_start_matches('-').split([' ', '[']).next();
    let setting = settings(command).find(|setting| setting.get_long() == flag);
    if let Some((variable, help)) = setting.and_then(|it| it.get_env().zip(it.get_help())) {
        let tip = format!("it is also set by {}: {help}", variable.display());
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

pub fn warn_of_unknown(command: &Command) {
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"DIBS_"))
    {
        if name != LOG_FILTER && settings(command).all(|setting| setting.get_env() != Some(&name)) {
            tracing::warn!(
                "{} is no setting, and is ignored; `dibs serve --help` lists them",
                name.display()
            );
        }
    }
}
