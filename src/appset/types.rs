//! The fields of Argo CD 3.4's Application and ApplicationSet.

use super::shape::Presence::{Always, Nullable, Optional};
use super::shape::Shape::{self, Any, Bool, Int, List, Map, Struct, Text};

static TEXTS: Shape = List(&Text);
static TEXT_MAP: Shape = Map(&Text);
static NAME_AND_VALUE: Shape = Struct(&[(Always, &Text, "name value")]);

static HELM: Shape = Struct(&[
    (Optional, &Text, "releaseName values version namespace kubeVersion"),
    (Optional, &Bool, "passCredentials ignoreMissingValueFiles skipCrds skipTests skipSchemaValidation"),
    (Optional, &TEXTS, "valueFiles apiVersions"),
    (Optional, &List(&Struct(&[(Optional, &Text, "name value"), (Optional, &Bool, "forceString")])), "parameters"),
    (Optional, &List(&Struct(&[(Optional, &Text, "name path")])), "fileParameters"),
    (Nullable, &Any, "valuesObject"),
]);

static KUSTOMIZE_PATCH: Shape = Struct(&[
    (Optional, &Text, "path patch"),
    (
        Nullable,
        &Struct(&[(Optional, &Text, "group version kind name namespace annotationSelector labelSelector")]),
        "target",
    ),
    (Optional, &Map(&Bool), "options"),
]);

static KUSTOMIZE: Shape = Struct(&[
    (Optional, &Text, "namePrefix nameSuffix version namespace kubeVersion"),
    (Optional, &Bool, "forceCommonLabels forceCommonAnnotations commonAnnotationsEnvsubst"),
    (Optional, &Bool, "ignoreMissingComponents labelWithoutSelector labelIncludeTemplates"),
    (Optional, &TEXTS, "images components apiVersions"),
    (Optional, &TEXT_MAP, "commonLabels commonAnnotations"),
    (Optional, &List(&Struct(&[(Always, &Text, "name"), (Nullable, &Any, "count")])), "replicas"),
    (Optional, &List(&KUSTOMIZE_PATCH), "patches"),
]);

static JSONNET_VARIABLES: Shape = List(&Struct(&[(Always, &Text, "name value"), (Optional, &Bool, "code")]));

static DIRECTORY: Shape = Struct(&[
    (Optional, &Bool, "recurse"),
    (Optional, &Text, "include exclude"),
    (Optional, &Struct(&[(Optional, &JSONNET_VARIABLES, "extVars tlas"), (Optional, &TEXTS, "libs")]), "jsonnet"),
]);

static PLUGIN_PARAMETER: Shape = Struct(&[
    (Always, &Text, "name"),
    (Nullable, &Text, "string"),
    (Nullable, &TEXT_MAP, "map"),
    (Nullable, &TEXTS, "array"),
]);

static PLUGIN: Shape = Struct(&[
    (Optional, &Text, "name"),
    (Optional, &List(&NAME_AND_VALUE), "env"),
    (Optional, &List(&PLUGIN_PARAMETER), "parameters"),
]);

pub static SOURCE: Shape = Struct(&[
    (Always, &Text, "repoURL"),
    (Optional, &Text, "path targetRevision chart ref name"),
    (Nullable, &HELM, "helm"),
    (Nullable, &KUSTOMIZE, "kustomize"),
    (Nullable, &DIRECTORY, "directory"),
    (Nullable, &PLUGIN, "plugin"),
]);

static HYDRATOR: Shape = Struct(&[
    (Always, &SOURCE, "drySource"),
    (Always, &Struct(&[(Always, &Text, "targetBranch path")]), "syncSource"),
    (Nullable, &Struct(&[(Always, &Text, "targetBranch")]), "hydrateTo"),
]);

static RETRY: Shape = Struct(&[
    (Optional, &Int, "limit"),
    (Optional, &Bool, "refresh"),
    (Nullable, &Struct(&[(Optional, &Text, "duration maxDuration"), (Nullable, &Int, "factor")]), "backoff"),
]);

static SYNC_POLICY: Shape = Struct(&[
    (Nullable, &Struct(&[(Nullable, &Bool, "prune selfHeal allowEmpty enabled")]), "automated"),
    (Optional, &TEXTS, "syncOptions"),
    (Nullable, &RETRY, "retry"),
    (Nullable, &Struct(&[(Optional, &TEXT_MAP, "labels annotations")]), "managedNamespaceMetadata"),
]);

static IGNORED_DIFFERENCE: Shape = Struct(&[
    (Always, &Text, "kind"),
    (Optional, &Text, "group name namespace"),
    (Optional, &TEXTS, "jsonPointers jqPathExpressions managedFieldsManagers"),
]);

static SPEC: Shape = Struct(&[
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

static METADATA: Shape = Struct(&[
    (Optional, &Text, "name generateName namespace uid resourceVersion"),
    (Optional, &TEXT_MAP, "labels annotations"),
    (Optional, &TEXTS, "finalizers"),
    (Optional, &Any, "generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds"),
    (Optional, &Any, "ownerReferences managedFields"),
]);

pub static APPLICATION: Shape = Struct(&[
    (Optional, &Text, "apiVersion kind"),
    (Always, &METADATA, "metadata"),
    (Always, &SPEC, "spec"),
    (Optional, &Any, "operation status"),
]);

static TEMPLATE_METADATA: Shape = Struct(&[
    (Optional, &Text, "name namespace"),
    (Optional, &TEXT_MAP, "labels annotations"),
    (Optional, &TEXTS, "finalizers"),
]);

static TEMPLATE: Shape = Struct(&[(Always, &TEMPLATE_METADATA, "metadata"), (Always, &SPEC, "spec")]);

static SELECTOR: Shape = Struct(&[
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

static LIST: Shape = Struct(&[
    (Nullable, &List(&Map(&Any)), "elements"),
    (Optional, &Text, "elementsYaml"),
    (Nullable, &TEMPLATE, "template"),
]);

static CLUSTERS: Shape = asking!((Optional, &SELECTOR, "selector"), (Optional, &Bool, "flatList"));
static DECISIONS: Shape = asking!((Optional, &Text, "configMapRef name"), (Optional, &SELECTOR, "labelSelector"));

static GIT: Shape = asking!(
    (Optional, &Text, "repoURL revision pathParamPrefix"),
    (Optional, &List(&Struct(&[(Optional, &Text, "path"), (Optional, &Bool, "exclude")])), "directories files")
);

static PLUGIN_GENERATOR: Shape = asking!(
    (Optional, &Struct(&[(Optional, &Text, "name")]), "configMapRef"),
    (Optional, &Struct(&[(Optional, &Map(&Any), "parameters")]), "input")
);

static FORGE: Shape = Struct(&[
    (Optional, &Text, "api organization group topic owner repo project pullRequestState appSecretName"),
    (Optional, &Bool, "allBranches includeSubgroups insecure"),
    (Nullable, &Bool, "includeSharedProjects"),
    (Optional, &TEXTS, "labels"),
    (Optional, &Any, "tokenRef caRef"),
]);

static SCM_FILTER: Shape = Struct(&[
    (Nullable, &Text, "repositoryMatch labelMatch branchMatch"),
    (Nullable, &TEXTS, "pathsExist pathsDoNotExist"),
]);

static SCM_PROVIDER: Shape = asking!(
    (Nullable, &FORGE, "github gitlab"),
    (Nullable, &Any, "gitea bitbucket bitbucketServer azureDevOps awsCodeCommit"),
    (Optional, &List(&SCM_FILTER), "filters"),
    (Optional, &Text, "cloneProtocol")
);

static PULL_REQUEST: Shape = asking!(
    (Nullable, &FORGE, "github gitlab"),
    (Nullable, &Any, "gitea bitbucket bitbucketServer azuredevops"),
    (Optional, &List(&Struct(&[(Nullable, &Text, "branchMatch targetBranchMatch titleMatch")])), "filters"),
    (Optional, &Bool, "continueOnRepoNotFoundError")
);

static MATRIX: Shape = Struct(&[(Optional, &List(&GENERATOR), "generators"), (Nullable, &TEMPLATE, "template")]);

static MERGE: Shape = Struct(&[
    (Optional, &List(&GENERATOR), "generators"),
    (Optional, &TEXTS, "mergeKeys"),
    (Nullable, &TEMPLATE, "template"),
]);

pub static GENERATOR: Shape = Struct(&[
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

static SET_SPEC: Shape = Struct(&[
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

pub static APPLICATION_SET: Shape = Struct(&[
    (Optional, &Text, "apiVersion kind"),
    (Always, &METADATA, "metadata"),
    (Always, &SET_SPEC, "spec"),
    (Optional, &Any, "status"),
]);
