//! Writes nodes as YAML text.
