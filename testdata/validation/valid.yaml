# Objects that Kubernetes 1.34 accepts, with as many of their fields in use as fit together.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels: {app.kubernetes.io/name: shop}
  annotations: {example.com/Owner: sales}
  finalizers: [example.com/drain]
  ownerReferences: [{apiVersion: example.com/v1, kind: Shop, name: shop, uid: "1", controller: true}]
spec:
  replicas: 3
  minReadySeconds: 10
  progressDeadlineSeconds: 120
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector:
    matchLabels: {app: shop}
    matchExpressions: [{key: tier, operator: In, values: [front]}, {key: old, operator: DoesNotExist}]
  template:
    metadata:
      labels: {app: shop, tier: front}
      annotations: {controller.kubernetes.io/pod-deletion-cost: "5"}
    spec:
      serviceAccountName: shop
      terminationGracePeriodSeconds: 40
      imagePullSecrets: [{name: registry}]
      initContainers:
      - {name: prepare, image: prepare:1, volumeMounts: [{name: scratch, mountPath: /scratch}]}
      - {name: proxy, image: proxy:1, restartPolicy: Always, startupProbe: {tcpSocket: {port: 15000}}}
      containers:
      - name: shop
        image: example.com/shop:2
        ports: [{name: http, containerPort: 8080}, {name: stats, containerPort: 8125, protocol: UDP, hostPort: 8125}]
        env:
        - {name: MODE, value: live}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
        - {name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: shop, key: token}}}
        envFrom: [{configMapRef: {name: shop}, prefix: SHOP_}, {secretRef: {name: shop}}]
        resources:
          requests: {cpu: 100m, memory: 128Mi, example.com/card: 1}
          limits: {cpu: 1, memory: 1Gi, example.com/card: 1, hugepages-2Mi: 4Mi}
        livenessProbe: {httpGet: {path: /live, port: http, httpHeaders: [{name: X-Probe, value: "1"}]}, periodSeconds: 5}
        readinessProbe: {grpc: {port: 9090}, successThreshold: 2}
        lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {httpGet: {port: 8080}}}
        volumeMounts: [{name: scratch, mountPath: /tmp}, {name: settings, mountPath: /etc/shop.ini, subPath: shop.ini}]
      volumes:
      - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
      - {name: settings, configMap: {name: shop, defaultMode: 288, items: [{key: ini, path: shop.ini, mode: 256}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: placed}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: placed}}
  template:
    metadata: {labels: {app: placed}}
    spec:
      containers: [{name: main, image: main}]
      nodeSelector: {kubernetes.io/os: linux}
      priorityClassName: high
      schedulingGates: [{name: example.com/quota}]
      readinessGates: [{conditionType: example.com/ready}]
      tolerations: [{key: spot, value: "yes", effect: NoExecute, tolerationSeconds: 60}, {operator: Exists}]
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2}
      - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}, matchLabelKeys: [app]}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
            - matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 10, preference: {matchExpressions: [{key: fast, operator: Exists}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, namespaces: [cache], labelSelector: {matchLabels: {app: cache}}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 100, podAffinityTerm: {topologyKey: host, labelSelector: {matchLabels: {app: placed}}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {rollingUpdate: {maxUnavailable: 10%}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}, annotations: {container.apparmor.security.beta.kubernetes.io/agent: unconfined}}
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: None
      dnsConfig: {nameservers: [10.0.0.10], searches: [example.com], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 10.0.0.5, hostnames: [store.example.com]}]
      os: {name: linux}
      securityContext:
        fsGroup: 2000
        supplementalGroups: [3000]
        sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
        seccompProfile: {type: Localhost, localhostProfile: profiles/agent.json}
      containers:
      - name: agent
        image: agent:3
        ports: [{containerPort: 9100, hostPort: 9100}]
        securityContext: {privileged: true}
        volumeMounts: [{name: root, mountPath: /host, mountPropagation: Bidirectional}]
      - name: reader
        image: reader:3
        securityContext: {runAsUser: 1000, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumes: [{name: root, hostPath: {path: /, type: Directory}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store}
spec:
  serviceName: store
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
    spec:
      containers: [{name: store, image: store:9, volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: mounted}
spec:
  selector: {matchLabels: {app: mounted}}
  template:
    metadata: {labels: {app: mounted}}
    spec:
      containers: [{name: main, image: main, volumeDevices: [{name: disk, devicePath: /dev/disk}]}]
      volumes:
      - {name: disk, persistentVolumeClaim: {claimName: disk}}
      - {name: keys, secret: {secretName: keys, items: [{key: a, path: a}]}}
      - {name: share, nfs: {server: files.example.com, path: /share}}
      - {name: vault, csi: {driver: secrets.example.com, nodePublishSecretRef: {name: vault}}}
      - {name: block, iscsi: {targetPortal: 10.0.0.9, iqn: "iqn.2001-04.com.example:disk", lun: 1}}
      - name: temporary
        ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
      - name: facts
        downwardAPI:
          items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: cpu, resourceFieldRef: {containerName: main, resource: requests.cpu, divisor: 1m}}
      - name: all
        projected:
          sources:
          - serviceAccountToken: {path: token, expirationSeconds: 900}
          - configMap: {name: authority, items: [{key: ca.crt, path: ca.crt}]}
          - secret: {name: keys, items: [{key: a, path: a}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old}
spec:
  selector: {app: old}
  template: {metadata: {labels: {app: old}}, spec: {containers: [{name: old, image: old}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: single}
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 100
  hostname: single
  subdomain: pods
  tolerations: [{key: spot, operator: Exists}]
  containers:
  - {name: main, image: main:1, env: [{name: A, value: b}], resources: {limits: {memory: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: recent}
spec:
  hostUsers: false
  resources: {requests: {cpu: 1}, limits: {cpu: 2, memory: 2Gi}}
  resourceClaims: [{name: card, resourceClaimTemplateName: card}]
  securityContext: {appArmorProfile: {type: RuntimeDefault}}
  containers:
  - name: main
    image: main:1
    resources: {requests: {cpu: 500m}, limits: {memory: 1Gi}, claims: [{name: card}]}
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
    securityContext: {procMount: Unmasked}
    lifecycle: {preStop: {sleep: {seconds: 5}}}
    volumeMounts: [{name: empty, mountPath: /empty, readOnly: true, recursiveReadOnly: Enabled}]
  volumes: [{name: empty}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: windows}
template:
  spec:
    os: {name: windows}
    hostNetwork: true
    securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
    containers: [{name: main, image: main}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards}
spec:
  completionMode: Indexed
  completions: 5
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: work, operator: In, values: [1, 2]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template: {spec: {restartPolicy: Never, containers: [{name: work, image: work:1, args: [run]}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: waiting}
spec:
  suspend: true
  manualSelector: true
  selector: {matchLabels: {run: one}}
  template:
    metadata: {labels: {run: one}}
    spec: {restartPolicy: OnFailure, nodeSelector: {zone: a}, containers: [{name: work, image: work:1}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "*/15 8-18 * jan,jul MON-fri"
  timeZone: Europe/Lisbon
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 30
  jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: report, image: report}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: vote}
spec:
  schedule: "@every 1h30m"
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 6
      successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
      template: {spec: {restartPolicy: Never, containers: [{name: vote, image: vote}]}}
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector: {app: shop}
  clusterIP: 10.96.0.20
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  ports: [{name: http, port: 80, targetPort: http, appProtocol: http}, {name: stats, port: 8125, protocol: UDP}]
---
apiVersion: v1
kind: Service
metadata: {name: public}
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/edge
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalTrafficPolicy: Local
  healthCheckNodePort: 30900
  externalIPs: [192.0.2.7]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports: [{port: 443, targetPort: 8443, nodePort: 30443}]
---
{apiVersion: v1, kind: Service, metadata: {name: store}, spec: {clusterIP: None, selector: {app: store}}}
---
{apiVersion: v1, kind: Service, metadata: {name: node}, spec: {type: NodePort, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: far}, spec: {type: ExternalName, externalName: far.example.com}}
---
apiVersion: v1
kind: Endpoints
metadata: {name: far}
subsets: [{addresses: [{ip: 192.0.2.1, hostname: one}], ports: [{name: a, port: 80}, {name: b, port: 81}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: far}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1], nodeName: node-1}]
ports: [{name: a, port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: edge
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: pages}}
  tls: [{hosts: ["*.example.com"], secretName: shop-tls}]
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: shop, port: {name: http}}}}
      - {path: /a(.*), pathType: ImplementationSpecific, backend: {service: {name: shop, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec: {controller: example.com/edge, parameters: {kind: Edge, name: edge, scope: Namespace, namespace: edge}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shop}
spec:
  podSelector: {matchLabels: {app: shop}}
  policyTypes: [Ingress, Egress]
  ingress: [{from: [{podSelector: {}, namespaceSelector: {matchLabels: {team: edge}}}], ports: [{port: http}]}]
  egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 50, endPort: 60, protocol: UDP}]}]
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, immutable: true, data: {a: b}, binaryData: {logo.png: YQ==}}
---
{apiVersion: v1, kind: Secret, metadata: {name: shop}, immutable: true, data: {token: YQ==}, stringData: {user: me}}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, stringData: {tls.crt: a, tls.key: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, type: kubernetes.io/basic-auth, stringData: {username: me}}
---
{apiVersion: v1, kind: Secret, metadata: {name: ssh}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: a}}
---
apiVersion: v1
kind: Secret
metadata: {name: account, annotations: {kubernetes.io/service-account.name: shop}}
type: kubernetes.io/service-account-token
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop}, imagePullSecrets: [{name: pull}]}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}, spec: {finalizers: [kubernetes]}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  storageClassName: fast
  selector: {matchLabels: {disk: big}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: near}
spec:
  accessModes: [ReadWriteOncePod]
  capacity: {storage: 1Gi}
  local: {path: /mnt/disk}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: host, operator: In, values: [a]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: far}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 1Ti}
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: disks.example.com, volumeHandle: one, controllerPublishSecretRef: {name: disks, namespace: storage}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disks.example.com
parameters: {type: ssd}
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}]
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: gold}, driverName: disks, parameters: {a: b}}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disks.example.com}
spec: {fsGroupPolicy: File, volumeLifecycleModes: [Ephemeral], tokenRequests: [{audience: a, expirationSeconds: 900}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  minReplicas: 2
  maxReplicas: 9
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
  - type: ContainerResource
    containerResource: {name: memory, container: shop, target: {type: AverageValue, averageValue: 1Gi}}
  - {type: Pods, pods: {metric: {name: hits}, target: {type: AverageValue, averageValue: 5}}}
  - {type: External, external: {metric: {name: queue}, target: {type: Value, value: 30}}}
  - type: Object
    object: {describedObject: {kind: Service, name: shop}, metric: {name: hits}, target: {type: Value, value: 1k}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 60, selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: old}
spec: {scaleTargetRef: {kind: ReplicationController, name: old}, maxReplicas: 3, targetCPUUtilizationPercentage: 80}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: shop}, spec: {minAvailable: 50%, selector: {}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:reader"}
rules: [{apiGroups: [""], resources: [secrets], resourceNames: [shop], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: watcher}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {watch: "true"}}]}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:reader"}
subjects: [{kind: ServiceAccount, name: shop}, {kind: User, name: Someone, apiGroup: rbac.authorization.k8s.io}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: watcher}
roleRef: {kind: ClusterRole, name: watcher}
subjects: [{kind: ServiceAccount, name: shop, namespace: shop}, {kind: Group, name: staff}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: all}
spec: {hard: {requests.storage: 1Ti, services: 5, limits.memory: 8Gi, count/jobs.batch: 9, requests.example.com/card: 2}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: 10, requests.cpu: 4}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes}
spec:
  limits:
  - type: Container
    min: {cpu: 10m}
    defaultRequest: {cpu: 100m}
    default: {cpu: 1}
    max: {cpu: 2, example.com/card: 1}
    maxLimitRequestRatio: {cpu: 10}
  - {type: Pod, max: {memory: 4Gi}}
  - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, preemptionPolicy: Never}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: walled}
handler: walled
overhead: {podFixed: {memory: 64Mi}}
scheduling: {nodeSelector: {walled: "true"}, tolerations: [{key: walled, operator: Exists}]}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {leaseDurationSeconds: 15}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.sums.example.com}
spec: {group: sums.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10, service: {name: a, namespace: b}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
- name: guard.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: 5
  clientConfig: {service: {name: guard, namespace: guard, path: /check/pods, port: 8443}}
  namespaceSelector: {matchLabels: {guarded: "true"}}
  matchConditions: [{name: always, expression: "true"}]
  rules: [{operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/*], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: filler}
webhooks:
- name: filler.example.com
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: NoneOnDryRun
  clientConfig: {url: "https://127.0.0.1:1/fill"}
  rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}]}
  validations: [{expression: object.spec.replicas < 9, message: too many, reason: Invalid}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few}
spec: {policyName: few, validationActions: [Deny, Audit], paramRef: {name: few, parameterNotFoundAction: Deny}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: shop}
spec:
  priorityLevelConfiguration: {name: shop}
  distinguisherMethod: {type: ByUser}
  rules:
  - subjects: [{kind: ServiceAccount, serviceAccount: {name: shop, namespace: shop}}]
    resourceRules: [{verbs: [get], apiGroups: [""], resources: ["*"], namespaces: [shop]}]
    nonResourceRules: [{verbs: ["*"], nonResourceURLs: [/healthz]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: shop}
spec: {type: Limited, limited: {lendablePercent: 10, limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4}}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shops.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Shop, plural: shops, singular: shop, shortNames: [sh], categories: [all]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.tills, statusReplicasPath: .status.tills}}
    additionalPrinterColumns: [{name: Tills, type: integer, jsonPath: .spec.tills}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          metadata: {type: object}
          spec:
            type: object
            required: [tills]
            oneOf: [{required: [code]}, {required: [port]}]
            properties:
              tills: {type: integer, minimum: 1, default: 2}
              code: {type: string, pattern: "^[a-z]+$", maxLength: 8}
              port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              signs: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
              tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              any: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              doors:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: {type: object, required: [name], properties: {name: {type: string}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vans.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Van, plural: vans}
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1:1"}}}
  versions:
  - {name: v1, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
