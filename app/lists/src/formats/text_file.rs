//! Decodes a text file from whichever encoding it seems to be in.

use std::{
    fs::File,
    io::{Read, Result},
    path::{Path, PathBuf},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The encoding is guessed from this many bytes at the start of the file.
const SAMPLE_BYTES: u64 = 4 << 20;
/// The format is told from this many bytes of the decoded text.
const START_BYTES: u64 = 64 << 10;

pub struct TextFile {
    path: PathBuf,
    decoder: DecodeReaderBytesBuilder,
}

impl TextFile {
    pub fn open(path: &Path, country: &str) -> Result<Self> {
        let mut sample = Vec::new();
        let length = File::open(path)?.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, (length as u64) < SAMPLE_BYTES);
        let domain: Vec<u8> =
            country.to_lowercase().bytes().filter(u8::is_ascii_lowercase).collect();
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(detector.guess(Some(&domain), Utf8Detection::Allow)));
        decoder.bom_override(true).strip_bom(true);
        Ok(Self { path: path.to_owned(), decoder })
    }

    /// Returns a reader of the text as UTF-8.
    pub fn reader(&self) -> Result<impl Read> {
        Ok(self.decoder.build(File::open(&self.path)?))
    }

    pub fn start(&self) -> Result<String> {
        let mut bytes = Vec::new();
        self.reader()?.take(START_BYTES).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn whole(&self) -> Result<String> {
        std::io::read_to_string(self.reader()?)
    }
}
