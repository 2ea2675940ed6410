//! The flags of every command that may render charts.

use std::ffi::OsString;

use crate::kustomize::build::chart::ChartOptions;

const HEADING: &str = "Helm charts";

#[derive(clap::Args)]
#[group(id = "helm_flags")]
pub struct Flags {
    /// Render the charts in `helmCharts`
    #[arg(long, help_heading = HEADING)]
    enable_helm: bool,
    /// The helm program [default: helm]
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    helm_command: Option<OsString>,
    /// The Kubernetes version for charts that set no `kubeVersion`
    #[arg(long, value_name = "VERSION", help_heading = HEADING)]
    helm_kube_version: Option<String>,
    /// An API version for charts that set no `apiVersions`; may be repeated
    #[arg(long, value_name = "VERSION", help_heading = HEADING)]
    helm_api_versions: Vec<String>,
    /// When a chart fails, show helm's log and what it rendered
    #[arg(long, help_heading = HEADING)]
    helm_debug: bool,
    /// Run helm for every chart, and store nothing that it renders
    #[arg(long, help_heading = HEADING)]
    no_helm_cache: bool,
}

impl Flags {
    pub fn settings(&self) -> ChartOptions {
        ChartOptions {
            enabled: self.enable_helm,
            command: self.helm_command.clone(),
            kube_version: self.helm_kube_version.clone().unwrap_or_default(),
            api_versions: self.helm_api_versions.clone(),
            debug: self.helm_debug,
            skips_cache: self.no_helm_cache,
            variables: Vec::new(),
        }
    }
}
