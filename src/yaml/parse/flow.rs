//! Lists and maps in brackets, which includes all of JSON.

use super::parser::{After, END, Parser};
use super::properties::Properties;
use crate::diagnostic::Result;
use crate::yaml::{Entry, Node, Style};

impl Parser<'_> {
    pub fn flow_collection(&mut self) -> Result<Node> {
        self.enter_collection()?;
        let start = self.position;
        let is_map = self.peek() == b'{';
        let (closer, first) = if is_map { (b'}', self.entries.len()) } else { (b']', self.items.len()) };
        let was_in_flow = std::mem::replace(&mut self.in_flow, true);
        let head = self.comments.take_head(start);
        self.step(1, After::Other)?;
        while self.peek() != closer {
            if self.column == END {
                return Err(self.unclosed_bracket(start));
            }
            if is_map { self.flow_entry(start, first)? } else { self.flow_item(start)? }
        }
        self.in_flow = was_in_flow;
        let mut node = if is_map { self.finish_map(first, start)? } else { self.finish_seq(first, start) };
        let end = self.position;
        self.step(1, After::Other)?;
        self.comments.close_flow(&mut node, head, end);
        Ok(node.styled(Style::Flow).at(self.input.range(start, end + 1)))
    }

    fn flow_entry(&mut self, opener: usize, first: usize) -> Result<()> {
        let start = self.position;
        let key = self.flow_key(opener)?;
        if self.line_start > start && self.peek() == b':' && self.byte(start) != b'?' {
            self.tolerate(start, "a key whose `:` is on a later line");
        }
        let mut value = self.flow_value(opener, &key)?;
        self.flow_separator(opener, &mut value)?;
        self.push_entry(Entry { key, value }, first);
        Ok(())
    }

    fn flow_item(&mut self, opener: usize) -> Result<()> {
        let (start, explicit) = (self.position, self.peek() == b'?');
        let mut item = self.flow_key(opener)?;
        if explicit || (self.peek() == b':' && self.line_start <= start) {
            item = self.flow_pair(opener, start, item)?;
        }
        self.flow_separator(opener, &mut item)?;
        self.push_item(item)
    }

    /// `[key: value]` is short for `[{key: value}]`.
    fn flow_pair(&mut self, opener: usize, start: usize, key: Node) -> Result<Node> {
        self.enter_collection()?;
        let value = self.flow_value(opener, &key)?;
        let first = self.entries.len();
        self.push_entry(Entry { key, value }, first);
        Ok(self.finish_map(first, start)?.styled(Style::Flow))
    }

    #[inline]
    fn flow_key(&mut self, opener: usize) -> Result<Node> {
        let start = self.position;
        if self.peek() == b'?' {
            self.step(1, After::Other)?;
            if self.at_flow_node_end() {
                return Ok(self.empty(start));
            }
        }
        self.flow_node(opener)
    }

    #[inline]
    fn flow_value(&mut self, opener: usize, key: &Node) -> Result<Node> {
        if self.peek() == b':' {
            self.step(1, After::Colon)?;
            if !self.at_flow_node_end() {
                return self.flow_node(opener);
            }
        }
        Ok(self.empty(0).at(key.span()))
    }

    #[inline]
    fn flow_node(&mut self, opener: usize) -> Result<Node> {
        match self.peek() {
            _ if self.column == END => Err(self.unclosed_bracket(opener)),
            b'&' | b'!' => self.flow_node_with_properties(),
            _ => self.inline_content(),
        }
    }

    #[cold]
    fn flow_node_with_properties(&mut self) -> Result<Node> {
        let start = self.position;
        let mut properties = Properties::default();
        while matches!(self.peek(), b'&' | b'!') {
            let more = self.properties()?;
            self.add_properties(&mut properties, more)?;
        }
        let node = match self.peek() {
            b'*' => return Err(self.decorated_alias(start)),
            _ if self.column == END || self.at_flow_node_end() => self.empty(start),
            _ => self.inline_content()?,
        };
        Ok(self.with_properties(node, properties))
    }

    fn at_flow_node_end(&self) -> bool {
        matches!(self.peek(), b',' | b':' | b']' | b'}')
    }

    /// Reads the comma after `last`, unless the collection ends there.
    #[inline]
    fn flow_separator(&mut self, opener: usize, last: &mut Node) -> Result<()> {
        match (self.byte(opener), self.peek()) {
            (_, b',') => {
                let comma = self.position;
                self.step(1, After::Other)?;
                self.comments.attach(last, comma);
                Ok(())
            }
            (b'[', b']') | (b'{', b'}') => Ok(()),
            _ => Err(self.unclosed_bracket(opener)),
        }
    }
}
