//! Where the walk is. It lives on the stack, and becomes text only for a message.

use std::fmt;

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Root,
    Field(&'a Place<'a>, &'a str),
    /// A list's entry, by its merge key and that key's value.
    Entry(&'a Place<'a>, &'a str, &'a str),
}

impl Place<'_> {
    /// The name of the field that this is; empty for anything else.
    pub fn name(&self) -> &str {
        match self {
            Place::Field(_, name) => name,
            _ => "",
        }
    }

    pub fn parent(&self) -> &Place<'_> {
        match self {
            Place::Root => self,
            Place::Field(parent, _) | Place::Entry(parent, ..) => parent,
        }
    }

    /// The path as replacements write it.
    fn write_path(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !matches!(self.parent(), Place::Root) {
            self.parent().write_path(formatter)?;
            formatter.write_str(".")?;
        }
        match self {
            Place::Root => Ok(()),
            Place::Field(_, name) if name.contains('.') => write!(formatter, "[{name}]"),
            Place::Field(_, name) => formatter.write_str(name),
            Place::Entry(_, key, value) => write!(formatter, "[{key}={value}]"),
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if matches!(self, Place::Root) {
            return formatter.write_str("the top level");
        }
        formatter.write_str("`")?;
        self.write_path(formatter)?;
        formatter.write_str("`")
    }
}
