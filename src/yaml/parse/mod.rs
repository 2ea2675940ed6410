//! Reads YAML and JSON text as go-yaml does.
