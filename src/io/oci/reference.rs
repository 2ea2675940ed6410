//! `REGISTRY/REPOSITORY[:TAG][@DIGEST]`.

pub const DOCKER_HUB: &str = "registry-1.docker.io";

#[derive(Debug, PartialEq, Eq)]
pub struct Reference {
    pub registry: String,
    pub repository: String,
    /// The digest if there is one, or else the tag.
    pub version: String,
}

impl Reference {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix("oci://").unwrap_or(text);
        let (name, digest) = text.split_once('@').map_or((text, None), |(name, digest)| (name, Some(digest)));
        let (name, tag) = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((name, "latest"));
        let is_host = |(first, _): &(&str, &str)| first.contains(['.', ':']) || *first == "localhost";
        let (registry, repository) = name.split_once('/').filter(is_host).unwrap_or((DOCKER_HUB, name));
        let registry = canonical_registry(registry);
        let is_made_of = |part: &str, extra: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part.chars().all(|next| next.is_ascii_alphanumeric() || extra.contains(next))
        };
        let is_valid = is_made_of(registry, ".-:[]")
            && repository.split('/').chain([tag]).all(|part| is_made_of(part, "._-"))
            && digest.is_none_or(is_digest);
        let library = if registry == DOCKER_HUB && !repository.contains('/') { "library/" } else { "" };
        is_valid.then(|| Reference {
            registry: registry.to_owned(),
            repository: [library, repository].concat(),
            version: digest.unwrap_or(tag).to_owned(),
        })
    }

    pub fn is_pinned(&self) -> bool {
        is_digest(&self.version)
    }
}

pub fn canonical_registry(host: &str) -> &str {
    if matches!(host, "docker.io" | "index.docker.io") { DOCKER_HUB } else { host }
}

pub fn is_digest(text: &str) -> bool {
    text.strip_prefix("sha256:").is_some_and(|hex| hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str) -> Option<String> {
        Reference::parse(text).map(|found| format!("{} {} {}", found.registry, found.repository, found.version))
    }

    #[test]
    fn references_are_read_as_docker_reads_them() {
        let digest = format!("sha256:{}", "a".repeat(64));
        assert_eq!(parts("localhost:5000/a/b").unwrap(), "localhost:5000 a/b latest");
        assert_eq!(parts("oci://example.com/a:v1").unwrap(), "example.com a v1");
        assert_eq!(parts(&format!("example.com/a:v1@{digest}")).unwrap(), format!("example.com a {digest}"));
        assert_eq!(parts("a:v1").unwrap(), "registry-1.docker.io library/a v1");
        assert_eq!(parts("docker.io/a/b").unwrap(), "registry-1.docker.io a/b latest");
    }

    #[test]
    fn nothing_else_gets_into_a_url() {
        for text in
            ["", "example.com/", "example.com/../a", "example.com/a?b", "u:p@example.com/a", "a@sha256:00", "a:"]
        {
            assert_eq!(parts(text), None, "{text}");
        }
    }
}
