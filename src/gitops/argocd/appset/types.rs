//! The fields of Argo CD 3.4's Application and ApplicationSet.

use super::shape::Expected::{self, Any, Bool, Int, List, Map, Struct, Text};
use super::shape::Presence::{Always, Nullable, Optional};

static TEXTS: Expected = List(&Text);
static TEXT_MAP: Expected = Map(&Text);
static NAME_AND_VALUE: Expected = Struct(&[(Always, &Text, "name value")]);

static HELM: Expected = Struct(&[
    (Optional, &Text, "releaseName values version namespace kubeVersion"),
    (Optional, &Bool, "passCredentials ignoreMissingValueFiles skipCrds skipTests skipSchemaValidation"),
    (Optional, &TEXTS, "valueFiles apiVersions"),
    (Optional, &List(&Struct(&[(Optional, &Text, "name value"), (Optional, &Bool, "forceString")])), "parameters"),
    (Optional, &List(&Struct(&[(Optional, &Text, "name path")])), "fileParameters"),
    (Nullable, &Any, "valuesObject"),
]);

static KUSTOMIZE_PATCH: Expected = Struct(&[
    (Optional, &Text, "path patch"),
    (
        Nullable,
        &Struct(&[(Optional, &Text, "group version kind name namespace annotationSelector labelSelector")]),
        "target",
    ),
    (Optional, &Map(&Bool), "options"),
]);

static KUSTOMIZE: Expected = Struct(&[
    (Optional, &Text, "namePrefix nameSuffix version namespace kubeVersion"),
    (Optional, &Bool, "forceCommonLabels forceCommonAnnotations commonAnnotationsEnvsubst"),
    (Optional, &Bool, "ignoreMissingComponents labelWithoutSelector labelIncludeTemplates"),
    (Optional, &TEXTS, "images components apiVersions"),
    (Optional, &TEXT_MAP, "commonLabels commonAnnotations"),
    (Optional, &List(&Struct(&[(Always, &Text, "name"), (Nullable, &Any, "count")])), "replicas"),
    (Optional, &List(&KUSTOMIZE_PATCH), "patches"),
]);

static JSONNET_VARIABLES: Expected = List(&Struct(&[(Always, &Text, "name value"), (Optional, &Bool, "code")]));

static DIRECTORY: Expected = Struct(&[
    (Optional, &Bool, "recurse"),
    (Optional, &Text, "include exclude"),
    (Optional, &Struct(&[(Optional, &JSONNET_VARIABLES, "extVars tlas"), (Optional, &TEXTS, "libs")]), "jsonnet"),
]);

static PLUGIN_PARAMETER: Expected = Struct(&[
    (Always, &Text, "name"),
    (Nullable, &Text, "string"),
    (Nullable, &TEXT_MAP, "map"),
    (Nullable, &TEXTS, "array"),
]);

static PLUGIN: Expected = Struct(&[
    (Optional, &Text, "name"),
    (Optional, &List(&NAME_AND_VALUE), "env"),
    (Optional, &List(&PLUGIN_PARAMETER), "parameters"),
]);

pub static SOURCE: Expected = Struct(&[
    (Always, &Text, "repoURL"),
    (Optional, &Text, "path targetRevision chart ref name"),
    (Nullable, &HELM, "helm"),
    (Nullable, &KUSTOMIZE, "kustomize"),
    (Nullable, &DIRECTORY, "directory"),
    (Nullable, &PLUGIN, "plugin"),
]);

static HYDRATOR: Expected = Struct(&[
    (Always, &SOURCE, "drySource"),
    (Always, &Struct(&[(Always, &Text, "targetBranch path")]), "syncSource"),
    (Nullable, &Struct(&[(Always, &Text, "targetBranch")]), "hydrateTo"),
]);

static RETRY: Expected = Struct(&[
    (Optional, &Int, "limit"),
    (Optional, &Bool, "refresh"),
    (Nullable, &Struct(&[(Optional, &Text, "duration maxDuration"), (Nullable, &Int, "factor")]), "backoff"),
]);

static SYNC_POLICY: Expected = Struct(&[
    (Nullable, &Struct(&[(Nullable, &Bool, "prune selfHeal allowEmpty enabled")]), "automated"),
    (Optional, &TEXTS, "syncOptions"),
    (Nullable, &RETRY, "retry"),
    (Nullable, &Struct(&[(Optional, &TEXT_MAP, "labels annotations")]), "managedNamespaceMetadata"),
]);

static IGNORED_DIFFERENCE: Expected = Struct(&[
    (Always, &Text, "kind"),
    (Optional, &Text, "group name namespace"),
    (Optional, &TEXTS, "jsonPointers jqPathExpressions managedFieldsManagers"),
]);

static SPEC: Expected = Struct(&[
    (Nullable, &SOURCE, "source"),
    (Always, &Struct(&[(Optional, &Text, "server namespace name")]), "destination"),
    (Always, &Text, "project"),
    (Nullable, &SYNC_POLICY, "syncPolicy"),
    (Optional, &List(&IGNORED_DIFFERENCE), "ignoreDifferences"),
    (Optional, &List(&NAME_AND_VALUE), "info"),
    (Nullable, &Int, "revisionHistoryLimit"),
    (Optional, &List(&SOURCE), "sources"),
    (Nullable, &HYDRATOR, "sourceHydrator"),
]);

static METADATA: Expected = Struct(&[
    (Optional, &Text, "name generateName namespace uid resourceVersion"),
    (Optional, &TEXT_MAP, "labels annotations"),
    (Optional, &TEXTS, "finalizers"),
    (Optional, &Any, "generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds"),
    (Optional, &Any, "ownerReferences managedFields"),
]);

pub static APPLICATION: Expected = Struct(&[
    (Optional, &Text, "apiVersion kind"),
    (Always, &METADATA, "metadata"),
    (Always, &SPEC, "spec"),
    (Optional, &Any, "operation status"),
]);

static TEMPLATE_METADATA: Expected = Struct(&[
    (Optional, &Text, "name namespace"),
    (Optional, &TEXT_MAP, "labels annotations"),
    (Optional, &TEXTS, "finalizers"),
]);

static TEMPLATE: Expected = Struct(&[(Always, &TEMPLATE_METADATA, "metadata"), (Always, &SPEC, "spec")]);

static SELECTOR: Expected = Struct(&[
    (Optional, &TEXT_MAP, "matchLabels"),
    (Optional, &List(&Struct(&[(Optional, &Text, "key operator"), (Optional, &TEXTS, "values")])), "matchExpressions"),
]);

/// A generator that asks something else for its parameters: its own fields, and those that all such have.
macro_rules! asking {
    ($($group:expr),*) => {
        Struct(&[
            $($group,)*
            (Optional, &TEXT_MAP, "values"),
            (Nullable, &Int, "requeueAfterSeconds"),
            (Nullable, &TEMPLATE, "template"),
        ])
    };
}

static LIST: Expected = Struct(&[
    (Nullable, &List(&Map(&Any)), "elements"),
    (Optional, &Text, "elementsYaml"),
    (Nullable, &TEMPLATE, "template"),
]);

static CLUSTERS: Expected = asking!((Optional, &SELECTOR, "selector"), (Optional, &Bool, "flatList"));
static DECISIONS: Expected = asking!((Optional, &Text, "configMapRef name"), (Optional, &SELECTOR, "labelSelector"));

static GIT: Expected = asking!(
    (Optional, &Text, "repoURL revision pathParamPrefix"),
    (Optional, &List(&Struct(&[(Optional, &Text, "path"), (Optional, &Bool, "exclude")])), "directories files")
);

static PLUGIN_GENERATOR: Expected = asking!(
    (Optional, &Struct(&[(Optional, &Text, "name")]), "configMapRef"),
    (Optional, &Struct(&[(Optional, &Map(&Any), "parameters")]), "input")
);

static FORGE: Expected = Struct(&[
    (Optional, &Text, "api organization group topic owner repo project pullRequestState appSecretName"),
    (Optional, &Bool, "allBranches includeSubgroups insecure"),
    (Nullable, &Bool, "includeSharedProjects"),
    (Optional, &TEXTS, "labels"),
    (Optional, &Any, "tokenRef caRef"),
]);

static SCM_FILTER: Expected = Struct(&[
    (Nullable, &Text, "repositoryMatch labelMatch branchMatch"),
    (Nullable, &TEXTS, "pathsExist pathsDoNotExist"),
]);

static SCM_PROVIDER: Expected = asking!(
    (Nullable, &FORGE, "github gitlab"),
    (Nullable, &Any, "gitea bitbucket bitbucketServer azureDevOps awsCodeCommit"),
    (Optional, &List(&SCM_FILTER), "filters"),
    (Optional, &Text, "cloneProtocol")
);

static PULL_REQUEST: Expected = asking!(
    (Nullable, &FORGE, "github gitlab"),
    (Nullable, &Any, "gitea bitbucket bitbucketServer azuredevops"),
    (Optional, &List(&Struct(&[(Nullable, &Text, "branchMatch targetBranchMatch titleMatch")])), "filters"),
    (Optional, &Bool, "continueOnRepoNotFoundError")
);

static MATRIX: Expected = Struct(&[(Optional, &List(&GENERATOR), "generators"), (Nullable, &TEMPLATE, "template")]);

static MERGE: Expected = Struct(&[
    (Optional, &List(&GENERATOR), "generators"),
    (Optional, &TEXTS, "mergeKeys"),
    (Nullable, &TEMPLATE, "template"),
]);

pub static GENERATOR: Expected = Struct(&[
    (Nullable, &LIST, "list"),
    (Nullable, &CLUSTERS, "clusters"),
    (Nullable, &GIT, "git"),
    (Nullable, &SCM_PROVIDER, "scmProvider"),
    (Nullable, &DECISIONS, "clusterDecisionResource"),
    (Nullable, &PULL_REQUEST, "pullRequest"),
    (Nullable, &MATRIX, "matrix"),
    (Nullable, &MERGE, "merge"),
    (Nullable, &PLUGIN_GENERATOR, "plugin"),
    (Optional, &SELECTOR, "selector"),
]);

static SET_SPEC: Expected = Struct(&[
    (Optional, &Bool, "goTemplate applyNestedSelectors"),
    (Optional, &TEXTS, "goTemplateOptions"),
    (Optional, &List(&GENERATOR), "generators"),
    (Nullable, &TEMPLATE, "template"),
    (Nullable, &Text, "templatePatch"),
    (
        Optional,
        &Struct(&[(Optional, &Bool, "preserveResourcesOnDeletion"), (Optional, &Text, "applicationsSync")]),
        "syncPolicy",
    ),
    (Optional, &Any, "strategy preservedFields ignoreApplicationDifferences"),
]);

pub static APPLICATION_SET: Expected = Struct(&[
    (Optional, &Text, "apiVersion kind"),
    (Always, &METADATA, "metadata"),
    (Always, &SET_SPEC, "spec"),
    (Optional, &Any, "status"),
]);
