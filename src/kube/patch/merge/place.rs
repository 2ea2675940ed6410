//! Where the walk is. It lives on the stack, and becomes text only for a message.

use std::fmt;

#[derive(Clone, Copy)]
pub enum MergePath<'a> {
    Root,
    Field(&'a MergePath<'a>, &'a str),
    /// A list's entry, by its merge key and that key's value.
    Entry(&'a MergePath<'a>, &'a str, &'a str),
}

impl MergePath<'_> {
    /// The name of the field that this is; empty for anything else.
    pub fn name(&self) -> &str {
        match self {
            MergePath::Field(_, name) => name,
            _ => "",
        }
    }

    pub fn parent(&self) -> &MergePath<'_> {
        match self {
            MergePath::Root => self,
            MergePath::Field(parent, _) | MergePath::Entry(parent, ..) => parent,
        }
    }

    /// The path as replacements write it.
    fn write_path(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !matches!(self.parent(), MergePath::Root) {
            self.parent().write_path(formatter)?;
            formatter.write_str(".")?;
        }
        match self {
            MergePath::Root => Ok(()),
            MergePath::Field(_, name) if name.contains('.') => write!(formatter, "[{name}]"),
            MergePath::Field(_, name) => formatter.write_str(name),
            MergePath::Entry(_, key, value) => write!(formatter, "[{key}={value}]"),
        }
    }
}

impl fmt::Display for MergePath<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if matches!(self, MergePath::Root) {
            return formatter.write_str("the top level");
        }
        formatter.write_str("`")?;
        self.write_path(formatter)?;
        formatter.write_str("`")
    }
}
