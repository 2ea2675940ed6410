//! The releases of Kubernetes that objects can be checked for.

use std::fmt;

use crate::diagnostic::{Code, Result};

/// A minor release, such as 1.34.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KubeVersion(u8);

impl KubeVersion {
    pub const OLDEST: Self = KubeVersion(29);
    pub const NEWEST: Self = KubeVersion(37);

    /// Takes what servers report too, such as `v1.34.3-eks-1` or `1.34+`.
    pub fn parse(text: &str) -> Result<Self> {
        let rest = text.trim().trim_start_matches('v').strip_prefix("1.");
        let minor = rest.and_then(|rest| rest.split(['.', '-', '+']).next()?.parse().ok());
        minor.map(KubeVersion).filter(|version| (Self::OLDEST..=Self::NEWEST).contains(version)).ok_or_else(|| {
            Code::InvalidArgument.error(format!("objects cannot be checked for Kubernetes `{text}`")).help(format!(
                "name a version from {} to {}",
                Self::OLDEST,
                Self::NEWEST
            ))
        })
    }

    pub fn minor(self) -> u8 {
        self.0
    }
}

impl Default for KubeVersion {
    fn default() -> Self {
        Self::NEWEST
    }
}

impl fmt::Display for KubeVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "1.{}", self.0)
    }
}
