//! Lists and maps that are laid out by indentation.

use super::parser::{After, END, INLINE, Parser};
use super::plain::{self, Plain};
use super::properties::Properties;
use super::{SCHEMA_KEY, scan};
use crate::diagnostic::Result;
use crate::yaml::{Entry, Node};

/// YAML's limit on the characters of a key that is not introduced by `?`.
pub const MAX_KEY_LENGTH: usize = 1024;

/// What comes before a node, which decides the forms that it may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Preceding {
    Root,
    /// After `key:`.
    Value,
    /// After `-`.
    Item,
    /// After the `?` or the `:` of an explicit entry.
    Explicit,
}

impl<'a> Parser<'a> {
    /// Reads the node, possibly empty, that belongs to the indicator which ended at `after`.
    pub fn block_node(&mut self, preceding: Preceding, after: usize) -> Result<Node> {
        let mut properties = Properties::default();
        let node = loop {
            let (start, column) = (self.position, self.column);
            let at_dash = self.at_indicator(b'-');
            let at_block_scalar = matches!(self.peek(), b'|' | b'>');
            let may_be_level =
                at_block_scalar || (at_dash && matches!(preceding, Preceding::Value | Preceding::Explicit));
            if column == END || column < self.indent || (column == self.indent && !may_be_level) {
                break self.empty(after);
            } else if at_block_scalar {
                break self.block_scalar()?;
            } else if at_dash {
                break self.block_seq(self.collection_column(start, column, preceding, after)?)?;
            } else if self.at_indicator(b'?') {
                break self.block_map(start, self.collection_column(start, column, preceding, after)?, false)?;
            }
            if let Some((node, is_key)) = self.key_or_content(&mut properties)? {
                if !is_key {
                    break node;
                }
                self.entries.push(Entry { key: node, value: Node::BLANK });
                break self.block_map(start, self.collection_column(start, column, preceding, after)?, true)?;
            }
        };
        Ok(self.with_properties(node, properties))
    }

    /// Reads a node that starts on this line, and tells whether it is a key. Properties beside a key are the
    /// key's; all others are added to `outer`, and nothing is returned if their node starts further on.
    fn key_or_content(&mut self, outer: &mut Properties<'a>) -> Result<Option<(Node, bool)>> {
        let start = self.position;
        let own = self.properties()?;
        if !own.is_empty() && (self.column != INLINE || matches!(self.peek(), b'|' | b'>')) {
            return self.add_properties(outer, own).map(|()| None);
        }
        let is_alias = self.peek() == b'*';
        let node = if !own.is_empty() && self.at_indicator(b':') { self.empty(start) } else { self.inline_content()? };
        if self.at_key_end(start) {
            return Ok(Some((self.with_properties(node, own), true)));
        }
        if is_alias && !outer.is_empty() {
            return Err(self.decorated_alias(start));
        }
        self.add_properties(outer, own).map(|()| Some((node, false)))
    }

    /// Whether a `:` makes a key of what was read from `start`.
    #[inline]
    fn at_key_end(&self, start: usize) -> bool {
        self.column == INLINE
            && self.line_start <= start
            && self.at_indicator(b':')
            && (self.position - start <= MAX_KEY_LENGTH || !self.is_too_long_for_key(start))
    }

    #[cold]
    pub fn is_too_long_for_key(&self, start: usize) -> bool {
        self.text[start..self.position].chars().nth(MAX_KEY_LENGTH).is_some()
    }

    /// The column of a collection that starts at `start`. Only `-`, `?` and its `:` may share its first line.
    #[inline]
    fn collection_column(&self, start: usize, column: isize, preceding: Preceding, after: usize) -> Result<isize> {
        if column != INLINE {
            Ok(column)
        } else if matches!(preceding, Preceding::Root | Preceding::Value) {
            Err(self.misplaced())
        } else if self.bytes()[after..start].contains(&b'\t') {
            Err(self.tab_indentation(after))
        } else {
            Ok((start - self.line_start) as isize)
        }
    }

    /// `has_key` if the first key has been read, to find out that this is a map, and its entry is open.
    fn block_map(&mut self, start: usize, column: isize, mut has_key: bool) -> Result<Node> {
        self.enter_collection()?;
        let outer = std::mem::replace(&mut self.indent, column);
        let first = self.entries.len() - usize::from(has_key);
        loop {
            if !has_key && self.at_indicator(b'?') {
                self.explicit_entry(first)?;
            } else {
                if !std::mem::take(&mut has_key) {
                    self.block_key()?;
                }
                self.block_value(self.entries.len() - 1)?;
                self.close_entry(first);
            }
            if self.column != column {
                break;
            }
        }
        if self.column > column {
            return Err(self.misplaced());
        }
        self.comments.close_block_map(column, self.column, &mut self.entries[first..]);
        self.indent = outer;
        self.finish_map(first, start)
    }

    /// Reads up to the `:`, and opens an entry.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn block_key(&mut self) -> Result<()> {
        let start = self.position;
        if plain::always_starts(self.peek()) {
            let key = self.scan_plain::<false>()?;
            self.open_entry(key);
        } else {
            let key = self.uncommon_key()?;
            self.entries.push(Entry { key, value: Node::BLANK });
        }
        if self.at_key_end(start) { Ok(()) } else { Err(self.no_key(start)) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open_entry(&mut self, key: Plain) {
        let entry = self.entries.len();
        self.entries.push(const { Entry { key: Node::BLANK, value: Node::BLANK } });
        self.write_plain(key, |entries| &mut entries[entry].key);
    }

    /// Reads from the `:` of an open entry on. A plain scalar, which most values start with, needs no properties.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn block_value(&mut self, entry: usize) -> Result<()> {
        let after = self.position + 1;
        self.step(1, After::Colon)?;
        self.comments.attach(&mut self.entries[entry].key, after - 1);
        let (start, column) = (self.position, self.column);
        self.entries[entry].value = if column > self.indent && plain::always_starts(self.peek()) {
            if column != INLINE && self.entries[entry].key.text() == SCHEMA_KEY && self.skip_schema(entry)? {
                return Ok(());
            }
            let plain = self.scan_plain::<false>()?;
            if !self.at_key_end(start) {
                self.write_plain(plain, |entries| &mut entries[entry].value);
                return Ok(());
            }
            self.open_entry(plain);
            self.block_map(start, self.collection_column(start, column, Preceding::Value, after)?, true)?
        } else {
            self.block_node(Preceding::Value, after)?
        };
        Ok(())
    }

    fn uncommon_key(&mut self) -> Result<Node> {
        let start = self.position;
        if !self.at_indicator(b'-')
            && let Some((key, _)) = self.key_or_content(&mut Properties::default())?
        {
            return Ok(key);
        }
        Err(self.no_key(start))
    }

    #[cold]
    fn explicit_entry(&mut self, first: usize) -> Result<()> {
        let key = self.explicit_part()?;
        let has_value = self.column == self.indent && self.at_indicator(b':');
        let value = if has_value { self.explicit_part()? } else { self.empty(0).at(key.span()) };
        self.push_entry(Entry { key, value }, first);
        Ok(())
    }

    fn explicit_part(&mut self) -> Result<Node> {
        let after = self.position + 1;
        self.step(1, After::Other)?;
        self.block_node(Preceding::Explicit, after)
    }

    /// Adds an entry to the map whose entries start at `first`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push_entry(&mut self, entry: Entry, first: usize) {
        self.entries.push(entry);
        self.close_entry(first);
    }

    #[inline]
    fn close_entry(&mut self, first: usize) {
        self.values += 2;
        self.comments.settle_feet(&mut self.entries[first..], self.in_flow);
    }

    fn block_seq(&mut self, column: isize) -> Result<Node> {
        self.enter_collection()?;
        let outer = std::mem::replace(&mut self.indent, column);
        let (start, first) = (self.position, self.items.len());
        loop {
            let head = self.comments.take_head(self.position);
            let after = self.position + 1;
            if self.byte(scan::skip(self.bytes(), after, |byte| byte == b' ')) == b'\t' {
                self.tolerate(after, "a tab after `-`");
            }
            self.step(1, After::Opener)?;
            let mut item = self.block_node(Preceding::Item, after)?;
            if let Some(head) = head {
                super::comments::prepend_head(&mut item, &head, "\n");
            }
            self.push_item(item)?;
            if self.column != column || !self.at_indicator(b'-') {
                break;
            }
        }
        // A list that is level with its key ends at the next key.
        if self.column > column || (self.column == column && column != outer) {
            return Err(self.misplaced());
        }
        if column != outer {
            self.comments.close_block(column, self.column);
        }
        self.indent = outer;
        Ok(self.finish_seq(first, start))
    }
}
