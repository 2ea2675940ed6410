//! The flags of every command that may render charts.

use crate::build::chart::Settings;

#[derive(clap::Args)]
#[group(id = "helm_flags")]
pub struct Flags {
    /// Render the charts in `helmCharts`
    #[arg(long)]
    enable_helm: bool,
}

impl Flags {
    pub fn settings(&self) -> Settings {
        Settings { enabled: self.enable_helm }
    }
}
