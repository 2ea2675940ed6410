//! The API server's verdict on every unit.
