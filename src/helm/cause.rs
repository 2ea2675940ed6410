//! Why helm failed. It has one exit code for everything, so this is the one place that reads its words.

const MISSING: &str = "missing in charts/ directory: ";
const REFUSALS: [&str; 7] =
    ["401 unauthorized", "403 forbidden", "code 401", "code 403", "credential not found", "unauthorized:", "denied:"];

#[derive(Debug, PartialEq)]
pub(super) enum Cause {
    /// The names of the dependencies that are not in `charts/`.
    MissingDependencies(Vec<String>),
    NeedsLogin,
    /// The registry has no TLS.
    PlainHttp,
    /// An index has led to a registry's tag, which helm compared with the version as text.
    TagDiffers,
    Other,
}

impl Cause {
    pub fn of(said: &str) -> Self {
        let in_lower_case = said.to_lowercase();
        if let Some((_, names)) = said.lines().find_map(|line| line.split_once(MISSING)) {
            Cause::MissingDependencies(names.split(", ").map(str::to_owned).collect())
        } else if said.contains("server gave HTTP response to HTTPS client") {
            Cause::PlainHttp
        } else if said.contains("chart reference and version mismatch") {
            Cause::TagDiffers
        } else if REFUSALS.iter().any(|refusal| in_lower_case.contains(refusal)) {
            Cause::NeedsLogin
        } else {
            Cause::Other
        }
    }
}

#[test]
fn a_name_or_a_file_s_permissions_are_no_refusal() {
    assert_eq!(Cause::of("failed to fetch http://host/index.yaml : 401 Unauthorized"), Cause::NeedsLogin);
    assert_eq!(Cause::of("chart \"forbidden-fruit\" not found; open index.yaml: permission denied"), Cause::Other);
}
