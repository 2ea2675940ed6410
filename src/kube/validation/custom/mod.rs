//! Custom resources, judged by their definitions.
