//! Turns the workbook library's failures into I/O errors. It panics when its temporary file cannot
//! be written, as on a full disk.

use std::{
    error::Error,
    io,
    panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind, resume_unwind},
};

use rust_xlsxwriter::XlsxError;

/// Runs one step of writing a workbook. After an error, the workbook can only be dropped.
pub fn catch(step: impl FnOnce() -> Result<(), XlsxError>) -> io::Result<()> {
    match catch_unwind(AssertUnwindSafe(step)) {
        Ok(outcome) => outcome.map_err(convert),
        Err(panic) => match panic.downcast_ref::<String>().and_then(|text| system_error(text)) {
            Some(error) => Err(error),
            None => resume_unwind(panic),
        },
    }
}

/// Says whether a panic is one that a workbook returns as an error, and so needs no report.
pub fn is_caught_panic(panic: &PanicHookInfo) -> bool {
    panic.location().is_some_and(|at| at.file().contains("rust_xlsxwriter"))
        && panic.payload_as_str().and_then(system_error).is_some()
}

/// Reads the system's error out of the message of an `expect` or an `unwrap`.
fn system_error(message: &str) -> Option<io::Error> {
    let (code, _) = message.split_once("Os { code: ")?.1.split_once(',')?;
    code.parse().ok().map(io::Error::from_raw_os_error)
}

fn convert(error: XlsxError) -> io::Error {
    let cause = match &error {
        XlsxError::IoError(cause) => Some(cause),
        other => other.source().and_then(|cause| cause.downcast_ref::<io::Error>()),
    };
    io::Error::new(cause.map_or(io::ErrorKind::Other, io::Error::kind), error.to_string())
}
