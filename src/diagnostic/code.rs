//! The kinds of error. Programs read these names, so one is never changed or removed.

use super::Diagnostic;

macro_rules! codes {
    ($($code:ident $name:literal)*) => {
        /// docs/diagnostics.md says what each means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($code,)*
        }

        pub(super) const CODE_NAMES: &[&str] = &[$($name,)*];
    };
}

codes! {
    AmbiguousResource "ambiguous-resource"
    ApiNotServed "api-not-served"
    CacheFailed "cache-failed"
    Cancelled "cancelled"
    CannotDecrypt "cannot-decrypt"
    CannotEdit "cannot-edit"
    CannotRead "cannot-read"
    CannotWrite "cannot-write"
    CheckFailed "check-failed"
    ConflictingFields "conflicting-fields"
    CrdNotFound "crd-not-found"
    Cycle "cycle"
    DuplicateResource "duplicate-resource"
    EmptyInput "empty-input"
    ExecNotEnabled "exec-not-enabled"
    FetchFailed "fetch-failed"
    FieldNotFound "field-not-found"
    FileNotFound "file-not-found"
    FunctionFailed "function-failed"
    FunctionNotFound "function-not-found"
    HelmFailed "helm-failed"
    HelmNotEnabled "helm-not-enabled"
    HelmUnavailable "helm-unavailable"
    ImmutableField "immutable-field"
    InvalidApplication "invalid-application"
    InvalidApplicationSet "invalid-application-set"
    InvalidArgument "invalid-argument"
    InvalidChart "invalid-chart"
    InvalidEncoding "invalid-encoding"
    InvalidFieldPath "invalid-field-path"
    InvalidFunction "invalid-function"
    InvalidGenerator "invalid-generator"
    InvalidJson "invalid-json"
    InvalidKustomization "invalid-kustomization"
    InvalidPatch "invalid-patch"
    InvalidPattern "invalid-pattern"
    InvalidReplacement "invalid-replacement"
    InvalidResource "invalid-resource"
    InvalidSelector "invalid-selector"
    InvalidSetting "invalid-setting"
    InvalidSettingsFile "invalid-settings-file"
    InvalidTemplate "invalid-template"
    InvalidValue "invalid-value"
    InvalidVar "invalid-var"
    InvalidYaml "invalid-yaml"
    LimitExceeded "limit-exceeded"
    LocalizeFailed "localize-failed"
    MissingField "missing-field"
    MissingKey "missing-key"
    NeedsCluster "needs-cluster"
    NoKustomization "no-kustomization"
    NotAllowed "not-allowed"
    Offline "offline"
    OutsideFolder "outside-folder"
    OutsideRepository "outside-repository"
    PatchFailed "patch-failed"
    PatchNeedsTarget "patch-needs-target"
    PatchTargetNotFound "patch-target-not-found"
    ProgramFailed "program-failed"
    ResourceNotFound "resource-not-found"
    Strict "strict"
    UnexpectedField "unexpected-field"
    UnknownRevision "unknown-revision"
    UnnamedResource "unnamed-resource"
    Unsupported "unsupported"
    ValidatorChanged "validator-changed"
    WrongFileType "wrong-file-type"
    WrongType "wrong-type"
}

impl Code {
    pub fn name(self) -> &'static str {
        CODE_NAMES[self as usize]
    }

    #[cold]
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(super::Class::Error(self), message.into())
    }
}

#[test]
fn every_code_is_in_the_manual_and_is_no_warning() {
    let manual = include_str!("../../docs/diagnostics.md");
    for name in CODE_NAMES {
        assert!(manual.contains(&format!("\n| `{name}` |")) && !super::WARNING_NAMES.contains(name), "{name}");
    }
}
