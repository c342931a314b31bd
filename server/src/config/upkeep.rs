//! Settings for the nightly backup and audit, and for free disk space.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use clap::{ArgAction, Args, builder::BoolishValueParser, value_parser};
use dibs_domain::local_time;
use dibs_engine::{
    Disks,
    ops::nightly::{MAX_KEPT, NightlyOptions},
};
use jiff::civil::Time;

#[derive(Args, Clone)]
#[command(next_help_heading = "Backups and disks")]
pub struct UpkeepConfig {
    /// Back up every night: true or false [default: as on the operator's page]
    #[arg(long, env = "DIBS_NIGHTLY_BACKUP", global = true)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    nightly_backup: Option<bool>,

    /// Audit every night: true or false [default: as on the operator's page]
    #[arg(long, env = "DIBS_NIGHTLY_AUDIT", global = true)]
    #[arg(action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    nightly_audit: Option<bool>,

    /// When both start, such as 03:00, in the first shop's time zone [default: as on the operator's page]
    #[arg(long, env = "DIBS_NIGHTLY_TIME", global = true, value_parser = time_of_day)]
    nightly_time: Option<Time>,

    /// How many nightly backups are kept, from 1 to 365 [default: as on the operator's page]
    #[arg(long, env = "DIBS_BACKUPS_KEPT", global = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_KEPT)))]
    backups_kept: Option<u32>,

    /// Where nightly backups go [default: backups/ in the data folder]
    #[arg(long, env = "DIBS_BACKUP_DIR", global = true)]
    backup_dir: Option<PathBuf>,

    /// The megabytes of the data folder's disk that uploads, exports and backups leave free [default: 5% of it, up to 1024]
    #[arg(long, env = "DIBS_DISK_RESERVE_MB", global = true)]
    disk_reserve_mb: Option<u32>,

    /// The operator is alerted when fewer megabytes are free there [default: three times the reserve]
    #[arg(long, env = "DIBS_DISK_WARNING_MB", global = true)]
    disk_warning_mb: Option<u32>,
}

impl UpkeepConfig {
    pub fn disks(&self, data_folder: &Path) -> Disks {
        let bytes = |megabytes: u32| u64::from(megabytes) << 20;
        Disks {
            data_folder: data_folder.to_owned(),
            reserve_bytes: self.disk_reserve_mb.map(bytes),
            warning_bytes: self.disk_warning_mb.map(bytes),
        }
    }

    pub fn nightly(&self, data_folder: &Path) -> Result<NightlyOptions> {
        let folder = self.backup_dir.clone().unwrap_or_else(|| data_folder.join("backups"));
        Ok(NightlyOptions {
            folder: path::absolute(folder).context("DIBS_BACKUP_DIR")?,
            backs_up: self.nightly_backup,
            audits: self.nightly_audit,
            keep: self.backups_kept,
            time: self.nightly_time,
        })
    }
}

fn time_of_day(text: &str) -> Result<Time> {
    local_time::time_of_day(text).ok().context("write it like 03:00")
}
