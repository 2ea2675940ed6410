//! The grammar of CEL. Macros stay calls, so that the evaluator can run them as plain loops.

use super::value::Value;
use crate::yaml::Text;

/// Deeper expressions are left unchecked, which bounds the stack of everything that walks one.
const DEEPEST: usize = 120;
/// Loosest first. Within a level, an operator comes before those that it starts with.
const BINARY: [&[&str]; 3] = [&["==", "!=", "<=", ">=", "<", ">", "in"], &["+", "-"], &["*", "/", "%"]];
const RESERVED: [&str; 18] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "package",
    "return",
    "var",
    "void",
    "while",
];

#[derive(Debug)]
pub enum Expr {
    Literal(Value),
    Name(Text),
    Select(Box<Expr>, Text),
    /// `?:`, `&&`, `||`, `!`, `[]`, `[?]`, or one of [`BINARY`]. A `-` with one operand negates it.
    Operator(&'static str, Vec<Expr>),
    Call {
        name: Text,
        target: Option<Box<Expr>>,
        arguments: Vec<Expr>,
    },
    List(Vec<Element>),
    Map(Vec<(Element, Expr)>),
}

/// An item or a key, which `?` makes optional.
#[derive(Debug)]
pub struct Element {
    pub is_optional: bool,
    pub expr: Expr,
}

#[derive(Clone, Debug)]
pub enum Unparsed {
    Malformed(String),
    /// The server may well take it.
    Unsupported,
}

type Parsed<T = Expr> = Result<T, Unparsed>;

impl Expr {
    pub fn name(&self) -> Option<&str> {
        if let Expr::Name(name) = self { Some(name) } else { None }
    }

    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Expr::Literal(_) | Expr::Name(_) => Vec::new(),
            Expr::Select(operand, _) => vec![operand],
            Expr::Operator(_, operands) => operands.iter().collect(),
            Expr::Call { target, arguments, .. } => target.as_deref().into_iter().chain(arguments).collect(),
            Expr::List(items) => items.iter().map(|item| &item.expr).collect(),
            Expr::Map(entries) => entries.iter().flat_map(|(key, value)| [&key.expr, value]).collect(),
        }
    }

    pub fn mentions(&self, variable: &str) -> bool {
        self.name() == Some(variable) || self.children().iter().any(|child| child.mentions(variable))
    }
}

pub fn parse(text: &str) -> Parsed {
    let mut parser = Parser { rest: text, depth: 0 };
    let expr = parser.expression()?;
    if parser.peek().is_empty() { Ok(expr) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl<'a> Parser<'a> {
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_ascii_start());
        }
        self.rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.peek().strip_prefix(token);
        let rest = rest.filter(|rest| !(token.ends_with(is_word_character) && rest.starts_with(is_word_character)));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&mut self) -> Unparsed {
        Unparsed::Malformed(match self.peek().split_ascii_whitespace().next() {
            Some(token) => format!("`{}` is not expected here", &token[..token.floor_char_boundary(20)]),
            None => "it ends too early".to_owned(),
        })
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST { Err(Unparsed::Unsupported) } else { Ok(()) }
    }

    fn expression(&mut self) -> Parsed {
        let depth = self.depth;
        self.deepen()?;
        let mut expr = self.logical("||")?;
        if self.eat("?") {
            let then = self.logical("||")?;
            self.expect(":")?;
            expr = Expr::Operator("?:", vec![expr, then, self.expression()?]);
        }
        self.depth = depth;
        Ok(expr)
    }

    fn logical(&mut self, operator: &'static str) -> Parsed {
        let mut operands = Vec::new();
        while operands.is_empty() || self.eat(operator) {
            operands.push(if operator == "||" { self.logical("&&")? } else { self.binary(0)? });
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { Expr::Operator(operator, operands) })
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let depth = self.depth;
        let mut left = if level == BINARY.len() { self.unary()? } else { self.binary(level + 1)? };
        while let Some(operator) = BINARY.get(level).and_then(|all| all.iter().find(|operator| self.eat(operator))) {
            self.deepen()?;
            left = Expr::Operator(operator, vec![left, self.binary(level + 1)?]);
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        if !self.is_at_number()
            && let Some(operator) = ["!", "-"].into_iter().find(|operator| self.eat(operator))
        {
            self.deepen()?;
            return Ok(Expr::Operator(operator, vec![self.unary()?]));
        }
        let mut expr = self.primary()?;
        loop {
            expr = if self.eat(".") {
                self.member(expr)?
            } else if self.eat("[") {
                let Element { is_optional, expr: index } = self.element()?;
                self.expect("]")?;
                Expr::Operator(if is_optional { "[?]" } else { "[]" }, vec![expr, index])
            } else if self.peek().starts_with('{') {
                // A protobuf message.
                return Err(Unparsed::Unsupported);
            } else {
                return Ok(expr);
            };
            self.deepen()?;
        }
    }

    fn member(&mut self, operand: Expr) -> Parsed {
        let is_optional = self.eat("?");
        let name = self.word()?;
        Ok(if is_optional {
            Expr::Operator("[?]", vec![operand, Expr::Literal(Value::Str(name))])
        } else if self.eat("(") {
            Expr::Call { name, target: Some(Box::new(operand)), arguments: self.sequence(")", Self::expression)? }
        } else {
            Expr::Select(Box::new(operand), name)
        })
    }

    fn word(&mut self) -> Parsed<Text> {
        let rest = self.peek();
        let (word, after) = rest.split_at(rest.find(|next| !is_word_character(next)).unwrap_or(rest.len()));
        if rest.starts_with('`') {
            return Err(Unparsed::Unsupported);
        } else if word.is_empty() || word.starts_with(|first: char| first.is_ascii_digit()) {
            return Err(self.unexpected());
        }
        self.rest = after;
        Ok(word.into())
    }

    fn element(&mut self) -> Parsed<Element> {
        Ok(Element { is_optional: self.eat("?"), expr: self.expression()? })
    }

    fn sequence<T>(&mut self, closer: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(closer)?;
                break;
            }
        }
        Ok(items)
    }

    fn primary(&mut self) -> Parsed {
        if self.is_at_number() {
            return self.number().map(Expr::Literal);
        } else if self.peek().trim_start_matches(['r', 'R', 'b', 'B']).starts_with(['"', '\'']) {
            return self.quoted().map(Expr::Literal);
        } else if self.eat("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        } else if self.eat("[") {
            return self.sequence("]", Self::element).map(Expr::List);
        } else if self.eat("{") {
            let entry = |parser: &mut Self| {
                let key = parser.element()?;
                parser.expect(":")?;
                Ok((key, parser.expression()?))
            };
            return self.sequence("}", entry).map(Expr::Map);
        }
        self.eat(".");
        let name = self.word()?;
        Ok(match name.as_str() {
            "true" | "false" => Expr::Literal(Value::Bool(name == "true")),
            "null" => Expr::Literal(Value::Null),
            word if RESERVED.contains(&word) => return Err(Unparsed::Malformed(format!("`{word}` is reserved"))),
            _ if self.eat("(") => Expr::Call { name, target: None, arguments: self.sequence(")", Self::expression)? },
            _ => Expr::Name(name),
        })
    }

    fn is_at_number(&mut self) -> bool {
        let rest = self.peek();
        let unsigned = rest.strip_prefix('-').unwrap_or(rest);
        unsigned.strip_prefix('.').unwrap_or(unsigned).starts_with(|first: char| first.is_ascii_digit())
    }

    fn number(&mut self) -> Parsed<Value> {
        let text = self.rest;
        let digits_from = |start: usize| start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
        let start = usize::from(text.starts_with('-'));
        let (digits, radix) = match text[start..].strip_prefix("0x") {
            Some(hex) => (start + 2..start + 2 + hex.bytes().take_while(u8::is_ascii_hexdigit).count(), 16),
            None => (start..digits_from(start), 10),
        };
        let mut end = digits.end;
        for openers in [&["."][..], &["e+", "e-", "E+", "E-", "e", "E"]] {
            if let Some(opener) = openers.iter().find(|opener| radix == 10 && text[end..].starts_with(**opener)) {
                end = Some(digits_from(end + opener.len())).filter(|last| *last > end + opener.len()).unwrap_or(end);
            }
        }
        let is_unsigned = end == digits.end && text[end..].starts_with(['u', 'U']);
        self.rest = &text[end + usize::from(is_unsigned)..];
        let value = if end > digits.end {
            text[..end].parse().ok().map(Value::Double)
        } else {
            let whole =
                i128::from_str_radix(&text[digits], radix).ok().map(|size| if start == 1 { -size } else { size });
            whole.and_then(|whole| Value::whole(whole, is_unsigned))
        };
        value.ok_or_else(|| Unparsed::Malformed("a number is out of range".to_owned()))
    }

    fn quoted(&mut self) -> Parsed<Value> {
        let (prefix, text) = self.rest.split_at(self.rest.find(['"', '\'']).unwrap_or(0));
        let (is_raw, is_bytes) = (prefix.contains(['r', 'R']), prefix.contains(['b', 'B']));
        let quote = &text[..if text.starts_with("'''") || text.starts_with("\"\"\"") { 3 } else { 1 }];
        let mut rest = &text[quote.len()..];
        let mut bytes = Vec::new();
        while !rest.starts_with(quote) {
            let next = rest.chars().next().filter(|next| quote.len() == 3 || !matches!(next, '\n' | '\r'));
            let next = next.ok_or_else(|| Unparsed::Malformed("a string is not closed".to_owned()))?;
            rest = &rest[next.len_utf8()..];
            if next == '\\' && !is_raw {
                let (character, length) =
                    escape(rest).ok_or_else(|| Unparsed::Malformed("a backslash starts no escape".to_owned()))?;
                rest = &rest[length..];
                match u8::try_from(character) {
                    Ok(byte) if is_bytes => bytes.push(byte),
                    _ => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                }
            } else {
                bytes.extend(next.encode_utf8(&mut [0; 4]).bytes());
            }
        }
        self.rest = &rest[quote.len()..];
        Ok(if is_bytes { Value::Bytes(bytes.into()) } else { Value::Str(String::from_utf8_lossy(&bytes).into()) })
    }
}

/// The character, and the length of what spells it after the backslash.
fn escape(text: &str) -> Option<(char, usize)> {
    let (digits, radix) = match text.chars().next()? {
        same @ ('\\' | '\'' | '"' | '`' | '?') => return Some((same, 1)),
        'x' | 'X' => (1..3, 16),
        'u' => (1..5, 16),
        'U' => (1..9, 16),
        '0'..='3' => (0..3, 8),
        letter => return "abtnvfr".find(letter).map(|index| (char::from(7 + index as u8), 1)),
    };
    Some((char::from_u32(u32::from_str_radix(text.get(digits.clone())?, radix).ok()?)?, digits.end))
}
