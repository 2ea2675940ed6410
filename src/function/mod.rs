//! Plugins and KRM functions.
