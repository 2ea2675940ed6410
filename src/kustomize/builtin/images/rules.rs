//! The entries of `images`, and which of them an image matches.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Reporter, Span};
use crate::kube::field::Pattern;
use crate::kustomize::config::Image;
use crate::yaml::decode::Spanned;

pub struct Rule {
    pub image: Spanned<Image>,
    name: Pattern,
    matched: AtomicBool,
}

/// A plain name's length, and where it has dots, which match any character.
type NameOutline = (usize, Vec<usize>);

pub struct Rules {
    all: Vec<Rule>,
    /// Many names have few outlines, so an image is looked up once for each outline and not tried on each name.
    by_outline: HashMap<NameOutline, HashMap<Vec<u8>, Vec<usize>>>,
    unindexed: Vec<usize>,
}

impl Rules {
    pub fn new(images: &[Spanned<Image>], reporter: &Reporter) -> Self {
        let all = images.iter().map(|image| Rule::new(image, reporter)).collect();
        let mut rules = Rules { all, by_outline: HashMap::default(), unindexed: Vec::new() };
        for (number, rule) in rules.all.iter().enumerate() {
            let name = &rule.image.name;
            if images.len() <= 16 || matches!(rule.name, Pattern::Regex(_)) {
                rules.unindexed.push(number);
            } else {
                let outline = (name.len(), name.match_indices('.').map(|(at, _)| at).collect());
                rules.by_outline.entry(outline).or_default().entry(name.as_bytes().to_vec()).or_default().push(number);
            }
        }
        rules
    }

    pub fn patterns(&self) -> Vec<&Pattern> {
        self.all.iter().map(|rule| &rule.name).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.all.iter()
    }

    /// The first rule from number `from` on that matches.
    fn next_match(&self, image: &str, from: usize) -> Option<usize> {
        let matches = |number: &usize| *number >= from && self.all[*number].matches(image);
        if !image.is_ascii() {
            return (from..self.all.len()).find(matches);
        }
        let indexed = self.by_outline.iter().filter_map(|((length, dots), names)| {
            let mut name = image.as_bytes().get(..*length)?.to_vec();
            dots.iter().for_each(|at| name[*at] = b'.');
            names.get(&name)
        });
        indexed.chain([&self.unindexed]).filter_map(|numbers| numbers.iter().copied().find(matches)).min()
    }

    /// The image after each rule in turn has been applied `times` times, and the last rule that matched.
    pub fn rewrite(&self, image: &str, times: usize, reporter: &Reporter) -> Option<(String, Span)> {
        let mut number = self.next_match(image, 0)?;
        let mut image = image.to_owned();
        loop {
            let rule = &self.all[number];
            rule.matched.store(true, Relaxed);
            image = rule.apply(&image);
            for _ in 1..times {
                let Some(again) = rule.matches(&image).then(|| rule.apply(&image)).filter(|again| *again != image)
                else {
                    break;
                };
                let message = format!("this entry is applied twice, as in kustomize, which gives `{again}`");
                let hint = "write the whole tag as `newTag`, and the name alone as `newName`";
                reporter.warn(Diagnostic::warning("wide-target", message).at(rule.image.span).help(hint));
                image = again;
            }
            match self.next_match(&image, number + 1) {
                Some(next) => number = next,
                None => return Some((image, rule.image.span)),
            }
        }
    }
}

impl Rule {
    fn new(image: &Spanned<Image>, reporter: &Reporter) -> Self {
        let name = &image.name;
        let expression = || format!("^{name}(:[a-zA-Z0-9_.{{}}-]*)?(@sha256:[a-zA-Z0-9_.{{}}-]*)?$");
        let pattern = Pattern::plain(name).map_or_else(|| Pattern::regex(&expression(), name), Ok);
        let pattern = pattern.unwrap_or_else(|error| {
            let warning = Diagnostic::warning("kustomize-refuses", format!("{}; it is taken literally", error.message));
            reporter.warn(warning.at(name.span).maybe_help(error.helps.first().cloned()));
            Pattern::Literal(name.value.clone())
        });
        Rule { image: image.clone(), name: pattern, matched: AtomicBool::new(false) }
    }

    pub fn has_matched(&self) -> bool {
        self.matched.load(Relaxed)
    }

    pub fn place(&self) -> Span {
        self.image.name.span.or(self.image.span)
    }

    pub fn matches(&self, image: &str) -> bool {
        if let Pattern::Regex(_) = self.name {
            return self.name.matches(image);
        }
        fn skip<'a>(text: &'a str, marker: &str) -> &'a str {
            let is_tag_character = |next: char| next.is_ascii_alphanumeric() || "_.{}-".contains(next);
            text.strip_prefix(marker).map_or(text, |rest| rest.trim_start_matches(is_tag_character))
        }
        self.name.strip_from(image).is_some_and(|rest| skip(skip(rest, ":"), "@sha256:").is_empty())
    }

    fn apply(&self, image: &str) -> String {
        let Image { new_name, tag_suffix, new_tag, digest: new_digest, .. } = &self.image.value;
        let (name, old_tag, old_digest) = split_image(image);
        let (tag, digest) = if !new_tag.is_empty() || !new_digest.is_empty() {
            (new_tag.to_string(), new_digest.as_str())
        } else {
            ([old_tag, tag_suffix].concat(), if tag_suffix.is_empty() { old_digest } else { "" })
        };
        let marked = |marker, part: &str| if part.is_empty() { "" } else { marker };
        [if new_name.is_empty() { name } else { new_name }, marked(":", &tag), &tag, marked("@", digest), digest]
            .concat()
    }
}

/// Name, tag and digest. A colon before the first slash is the registry's port.
pub fn split_image(image: &str) -> (&str, &str, &str) {
    let path_start = image.find('/').unwrap_or(0);
    let (named, digest) = image[path_start..].split_once('@').unwrap_or((&image[path_start..], ""));
    let (path, tag) = named.split_once(':').unwrap_or((named, ""));
    (&image[..path_start + path.len()], tag, digest)
}
