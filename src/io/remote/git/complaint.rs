//! The reason that a server gives for ending a conversation. gix drops it in some places and rewords it in others.

const HEADER: usize = 4;
const ERROR_LINE: &[u8] = b"ERR ";
const ERROR_CHANNEL: &[u8] = &[3];
const LONGEST: usize = 1000;

/// Watches the packets of one answer go by.
#[derive(Default)]
pub struct Listener {
    /// The start of the present packet, and how much of the packet has passed.
    start: Vec<u8>,
    passed: usize,
    is_lost: bool,
}

impl Listener {
    /// The complaint that ends in these bytes, if one does.
    pub fn hear(&mut self, mut bytes: &[u8]) -> Option<String> {
        while !bytes.is_empty() && !self.is_lost {
            let (taken, rest) = bytes.split_at(bytes.len().min(self.length() - self.passed));
            self.start.extend(&taken[..taken.len().min(LONGEST - self.start.len())]);
            self.passed += taken.len();
            bytes = rest;
            if self.passed == self.length() {
                let content = &self.start[HEADER..];
                let said = content.strip_prefix(ERROR_LINE).or(content.strip_prefix(ERROR_CHANNEL)).map(as_line);
                self.start.clear();
                self.passed = 0;
                if said.is_some() {
                    return said;
                }
            }
        }
        None
    }

    /// As far as it is known. An old server sends its pack outside any packet.
    fn length(&mut self) -> usize {
        let Some(header) = self.start.get(..HEADER) else { return HEADER };
        let length = str::from_utf8(header).ok().and_then(|digits| usize::from_str_radix(digits, 16).ok());
        self.is_lost |= length.is_none();
        length.unwrap_or(0).max(HEADER)
    }
}

pub fn as_line(text: &[u8]) -> String {
    String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_is_heard_however_the_answer_is_cut() {
        for (answer, expected) in [
            ("0008NAK\n00000009\x01ERR 000fERR no\nway\n", Some("no way")),
            ("000dpackfile\n00010009\x03gone", Some("gone")),
            ("0008NAK\nPACK0008ERR ", None),
        ] {
            for size in 1..=answer.len() {
                let mut listener = Listener::default();
                let heard = answer.as_bytes().chunks(size).find_map(|bytes| listener.hear(bytes));
                assert_eq!(heard.as_deref(), expected, "{answer:?} by {size}");
            }
        }
    }
}
