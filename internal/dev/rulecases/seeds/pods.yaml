apiVersion: v1
kind: Pod
metadata: {name: containers, labels: {app: web}}
spec:
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 600
  restartPolicy: OnFailure
  volumes: [{name: data}, {name: disk, persistentVolumeClaim: {claimName: disk}}]
  initContainers:
  - {name: setup, image: "setup:1", ports: [{containerPort: 81, hostPort: 81}], resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}
  - {name: proxy, image: proxy, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 90}}, lifecycle: {preStop: {exec: {command: [stop]}}}}
  containers:
  - name: web
    image: example.com/web:1
    imagePullPolicy: IfNotPresent
    terminationMessagePolicy: FallbackToLogsOnError
    ports: [{name: http, containerPort: 80, hostPort: 80, protocol: TCP}, {name: dns, containerPort: 53, protocol: UDP, hostIP: 10.1.0.1}]
    resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
    livenessProbe: {httpGet: {port: http, path: /live, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: a}]}, terminationGracePeriodSeconds: 5}
    readinessProbe: {grpc: {port: 9000}, successThreshold: 2, periodSeconds: 10}
    startupProbe: {exec: {command: [ready]}, failureThreshold: 30, initialDelaySeconds: 1, timeoutSeconds: 1}
    lifecycle: {postStart: {httpGet: {port: 80}}, preStop: {sleep: {seconds: 15}}}
    volumeMounts:
    - {name: data, mountPath: /data, subPath: a/b, mountPropagation: HostToContainer}
    - {name: data, mountPath: /copy, subPathExpr: $(POD), readOnly: true, recursiveReadOnly: IfPossible}
    volumeDevices: [{name: disk, devicePath: /dev/xvda}]
---
apiVersion: v1
kind: Pod
metadata: {name: environment, annotations: {controller.kubernetes.io/pod-deletion-cost: "-5"}}
spec:
  hostname: web
  subdomain: shop
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10, "2001:db8::1"], searches: [svc.example.com., _tcp.example.com], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.0.0.9, hostnames: [db.example.com]}]
  readinessGates: [{conditionType: example.com/ready}]
  imagePullSecrets: [{name: registry}]
  containers:
  - name: web
    image: web
    envFrom: [{prefix: A_, configMapRef: {name: settings}}, {secretRef: {name: keys, optional: true}}]
    env:
    - {name: PLAIN, value: text}
    - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
    - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
    - {name: NOTE, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['Example.com/note']"}}}
    - {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIPs}}}
    - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
    - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: requests.memory, divisor: 1Mi, containerName: web}}}
    - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}
    - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: key.pem}}}
---
apiVersion: v1
kind: Pod
metadata: {name: resources}
spec:
  resources: {requests: {cpu: 1500m}, limits: {cpu: "2", memory: 1Gi, hugepages-2Mi: 8Mi}}
  resourceClaims: [{name: gpu, resourceClaimName: gpu}, {name: card, resourceClaimTemplateName: card}]
  initContainers:
  - {name: proxy, image: proxy, restartPolicy: Always, resources: {requests: {cpu: 250m}}}
  - {name: setup, image: setup, resources: {limits: {cpu: 1, memory: 512Mi}}}
  containers:
  - name: web
    image: web
    resources:
      requests: {cpu: 0.5, memory: 256Mi, ephemeral-storage: 1G, example.com/gpu: 1, hugepages-2Mi: 4Mi}
      limits: {cpu: "1", memory: 0.5Gi, example.com/gpu: "1", hugepages-2Mi: 4Mi}
      claims: [{name: gpu}, {name: card, request: first}, {name: card, request: second}]
---
apiVersion: v1
kind: Pod
metadata:
  name: security
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
    container.seccomp.security.alpha.kubernetes.io/web: localhost/web.json
    container.apparmor.security.beta.kubernetes.io/web: localhost/web
    container.apparmor.security.beta.kubernetes.io/side: runtime/default
    container.apparmor.security.beta.kubernetes.io/tool: unconfined
spec:
  os: {name: linux}
  hostUsers: false
  shareProcessNamespace: true
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 2000
    supplementalGroups: [3000]
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroupsPolicy: Strict
    seLinuxChangePolicy: Recursive
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel/shm_rmid_forced, value: "1"}]
  containers:
  - {name: side, image: side}
  - name: web
    image: web
    securityContext:
      allowPrivilegeEscalation: false
      procMount: Unmasked
      capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
      seccompProfile: {type: Localhost, localhostProfile: web.json}
      appArmorProfile: {type: Localhost, localhostProfile: web}
  - {name: tool, image: tool}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
  containers:
  - {name: agent, image: agent, ports: [{containerPort: 80}, {containerPort: 81, hostPort: 81}]}
  - {name: tool, image: tool, securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpecName: tool, gmsaCredentialSpec: "{}"}}}
---
apiVersion: v1
kind: Pod
metadata: {name: scheduling, labels: {app: web, release: a, tenant: b}}
spec:
  containers: [{name: web, image: web}]
  nodeSelector: {kubernetes.io/os: linux}
  schedulingGates: [{name: example.com/quota}, {name: wait}]
  tolerations:
  - {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
  - {operator: Exists, effect: NoExecute, tolerationSeconds: 30}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 10, preference: {matchExpressions: [{key: disk, operator: NotIn, values: [slow]}, {key: spot, operator: DoesNotExist}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: zone, labelSelector: {matchLabels: {app: db}}, namespaces: [data], matchLabelKeys: [release], mismatchLabelKeys: [tenant]}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 100, podAffinityTerm: {topologyKey: host, namespaceSelector: {}, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}}
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [release]}
  - {maxSkew: 2, topologyKey: host, whenUnsatisfiable: ScheduleAnyway, nodeAffinityPolicy: Honor, nodeTaintsPolicy: Ignore}
---
apiVersion: v1
kind: Pod
metadata: {name: brief}
spec: {containers: [{name: web, image: web}], terminationGracePeriodSeconds: 1, priority: 0}
---
apiVersion: v1
kind: Pod
metadata: {name: gated}
spec:
  containers: [{name: web, image: web, resources: {limits: {cpu: 1}}}]
  schedulingGates: [{name: wait}]
  nodeSelector: {pool: a}
  tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]
  affinity:
    nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: files}
spec:
  containers: [{name: web, image: web}]
  volumes:
  - {name: scratch, emptyDir: {sizeLimit: 1Gi, medium: Memory}}
  - {name: host, hostPath: {path: /var/log, type: Directory}}
  - {name: git, gitRepo: {repository: "https://example.com/web.git", directory: web}}
  - {name: keys, secret: {secretName: keys, defaultMode: 256, items: [{key: a, path: a.pem, mode: 256}]}}
  - {name: settings, configMap: {name: settings, items: [{key: a, path: dir/a}]}}
  - {name: driver, csi: {driver: files.example.com, nodePublishSecretRef: {name: keys}}}
  - name: facts
    downwardAPI:
      items:
      - {path: labels, fieldRef: {fieldPath: metadata.labels}, mode: 292}
      - {path: cpu, resourceFieldRef: {containerName: web, resource: limits.cpu}}
  - name: all
    projected:
      defaultMode: 420
      sources:
      - secret: {name: keys, items: [{key: a, path: a}]}
      - configMap: {name: settings, items: [{key: b, path: b}]}
      - downwardAPI: {items: [{path: c, fieldRef: {fieldPath: metadata.uid}}]}
      - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
  - name: own
    ephemeral:
      volumeClaimTemplate:
        metadata: {labels: {app: web}, annotations: {note: a}}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: base}}
---
apiVersion: v1
kind: Pod
metadata: {name: disks}
spec:
  containers: [{name: web, image: web}]
  volumes:
  - {name: a, nfs: {server: nfs.example.com, path: /export}}
  - {name: b, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:a", lun: 1, chapAuthSession: true, secretRef: {name: chap}, initiatorName: eui.0123456789abcdef}}
  - {name: c, fc: {targetWWNs: ["500a0982991b8dc5"], lun: 2}}
  - {name: d, rbd: {monitors: ["10.0.0.1:6789"], image: d}}
  - {name: e, cephfs: {monitors: ["10.0.0.1:6789"]}}
  - {name: f, glusterfs: {endpoints: gluster, path: f}}
  - {name: g, cinder: {volumeID: g, secretRef: {name: keys}}}
  - {name: h, flocker: {datasetName: h}}
  - {name: i, flexVolume: {driver: example.com/flex, options: {size: big}}}
  - {name: j, quobyte: {registry: "a:7861,b:7861", volume: j, tenant: t}}
  - {name: k, scaleIO: {gateway: gateway, system: s, volumeName: k, secretRef: {name: keys}}}
  - {name: l, storageos: {volumeName: l, volumeNamespace: data, secretRef: {name: keys}}}
  - {name: m, portworxVolume: {volumeID: m}}
  - {name: o, photonPersistentDisk: {pdID: o}}
  - {name: p, vsphereVolume: {volumePath: p}}
  - {name: q, gcePersistentDisk: {pdName: q, partition: 1}}
  - {name: r, awsElasticBlockStore: {volumeID: r, partition: 1}}
  - {name: s, azureDisk: {diskName: s, diskURI: /subscriptions/s, kind: Managed, cachingMode: None}}
  - {name: t, azureFile: {secretName: keys, shareName: t}}
