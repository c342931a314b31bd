//! The paths of the operator's pages.

pub const CERTIFICATE: &str = "/operator/certificate";
pub const STATUS: &str = "/operator";
pub const ACCOUNTS: &str = "/operator/accounts";
pub const BACKUPS: &str = "/operator/backups";
pub const JOBS: &str = "/operator/jobs";
pub const MAIL: &str = "/operator/sending/mail";
pub const SENDING: &str = "/operator/sending";
pub const SHOPS: &str = "/operator/shops";
pub const TEXTS: &str = "/operator/sending/texts";
