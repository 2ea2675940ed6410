//! Finding, pulling and rendering charts.
