//! Every setting. A native name is both a parameter and a flag; `helm-name` is `LOVELY_HELM_NAME` to lovely.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Yaml,
    /// With its default.
    Switch(bool),
    /// A list whose items may hold spaces.
    Entries,
    /// A list of single words.
    Words,
    /// The rest of a command line.
    Arguments,
}

pub struct Setting {
    pub name: &'static str,
    pub form: Form,
    pub about: &'static str,
    /// Whether it can be given as argocd-lovely-plugin's are.
    pub(super) is_in_lovely: bool,
    /// Whether one sub-application may have a value of its own.
    pub(super) is_local: bool,
}

impl Setting {
    const fn lovely(name: &'static str, form: Form, about: &'static str) -> Self {
        Setting { name, form, about, is_in_lovely: true, is_local: true }
    }

    const fn native(name: &'static str, form: Form, about: &'static str) -> Self {
        Setting { is_in_lovely: false, ..Setting::lovely(name, form, about) }
    }

    const fn global(self) -> Self {
        Setting { is_local: false, ..self }
    }
}

macro_rules! settings {
    ($($constant:ident = $setting:expr;)*) => {
        $(pub const $constant: Setting = $setting;)*
        pub const ALL: &[Setting] = &[$($constant),*];
    };
}

use Form::{Arguments, Entries, Switch, Text, Words, Yaml};

settings! {
    HELM_NAME = Setting::lovely("helm-name", Text, "The release's name, in place of the Application's");
    HELM_NAMESPACE = Setting::lovely("helm-namespace", Text, "The release's namespace, in place of the destination's");
    HELM_VALUES = Setting::lovely("helm-values", Words, "Values files, relative to the chart");
    HELM_IGNORE_MISSING_VALUE_FILES = Setting::lovely("helm-ignore-missing-value-files", Switch(false), "Whether a values file may be missing");
    HELM_MERGE = Setting::lovely("helm-merge", Yaml, "YAML to merge into the first values file");
    HELM_PATCH = Setting::lovely("helm-patch", Yaml, "A JSON patch for the first values file");
    HELM_CRDS = Setting::lovely("helm-crds", Switch(true), "Whether a chart's CRDs are included");
    HELM_TEMPLATE_PARAMS = Setting::lovely("helm-template-params", Arguments, "More arguments for helm template");
    HELM_REPO_ADD_PARAMS = Setting::lovely("helm-repo-add-params", Arguments, "Arguments of helm repo add, for dependencies");
    HELM_PATH = Setting::lovely("helm-path", Text, "A program to run in place of helm");
    KUSTOMIZE_MERGE = Setting::lovely("kustomize-merge", Yaml, "YAML to merge into the kustomization");
    KUSTOMIZE_PATCH = Setting::lovely("kustomize-patch", Yaml, "A JSON patch for the kustomization");
    KUSTOMIZE_PARAMS = Setting::lovely("kustomize-params", Arguments, "Arguments of kustomize build");
    KUSTOMIZE_PATH = Setting::lovely("kustomize-path", Text, "A program to build kustomizations, in place of krmfn");
    HELMFILE_MERGE = Setting::lovely("helmfile-merge", Yaml, "YAML to merge into helmfile.yaml");
    HELMFILE_PATCH = Setting::lovely("helmfile-patch", Yaml, "A JSON patch for helmfile.yaml");
    HELMFILE_CRDS = Setting::lovely("helmfile-crds", Switch(true), "Whether helmfile includes CRDs");
    HELMFILE_TEMPLATE_PARAMS = Setting::lovely("helmfile-template-params", Arguments, "More arguments for helmfile template");
    HELMFILE_PATH = Setting::lovely("helmfile-path", Text, "A program to run in place of helmfile");
    IMAGES = Setting::native("images", Words, "Image overrides, as NAME:TAG or NAME=NEW_NAME:TAG");
    FUNCTIONS = Setting::native("functions", Entries, "KRM functions to apply in order, by name or by config");
    PREPROCESSORS = Setting::lovely("preprocessors", Entries, "Commands that edit the files before they are rendered");
    PLUGINS = Setting::lovely("plugins", Entries, "Commands that filter the rendered YAML, in order");
    PREPROCESSORS_YAML = Setting::lovely("preprocessors-yaml", Yaml, "A map from sub-applications to their preprocessors").global();
    PLUGINS_YAML = Setting::lovely("plugins-yaml", Yaml, "A map from sub-applications to their plugins").global();
    FOLDERS = Setting::native("folders", Yaml, "A map from sub-applications to settings of their own").global();
    DETECTION_REGEX = Setting::lovely("detection-regex", Text, "Matches the files that make a folder a sub-application").global();
    ENV_PROPAGATION = Setting::lovely("env-propagation", Switch(false), "Whether tools get ARGOCD_ENV_X as X too");
    STRICT = Setting::native("strict", Switch(false), "Whether warnings are errors").global();
    DENY = Setting::native("deny", Words, "Kinds of warning that are errors").global();
    ALLOW = Setting::native("allow", Words, "Kinds of warning to say nothing of").global();
}
