//! What a change does to every unit.
