apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  resources: {requests: {storage: 2Gi}}
  storageClassName: fast
  volumeAttributesClassName: gold
  volumeMode: Block
  selector: {matchLabels: {disk: a}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: base}
  dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: base}
status: {phase: Bound}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: plain}, spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: clone, annotations: {volume.beta.kubernetes.io/storage-class: slow}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: plain}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: csi}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  persistentVolumeReclaimPolicy: Delete
  storageClassName: fast
  volumeAttributesClassName: gold
  csi: {driver: disk.example.com, volumeHandle: a, controllerExpandSecretRef: {name: keys, namespace: a}, nodeStageSecretRef: {name: keys, namespace: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /mnt/a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: host, operator: In, values: [node-1]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: host}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, persistentVolumeReclaimPolicy: Recycle, hostPath: {path: /mnt}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, iscsi: {targetPortal: "10.0.0.1:3260", iqn: naa.0123456789abcdef0123456789abcdef, lun: 0, secretRef: {name: a}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: rbd}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, rbd: {monitors: [a], image: a, secretRef: {name: a}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: glusterfs}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, glusterfs: {endpoints: a, path: a, endpointsNamespace: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cinder}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, cinder: {volumeID: a, secretRef: {name: a, namespace: a}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: storageos}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, storageos: {volumeName: a, secretRef: {name: a, namespace: a}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azurefile}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, azureFile: {secretName: a, shareName: a, secretNamespace: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azuredisk}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, azureDisk: {diskName: a, diskURI: "https://example.com/a"}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: fc}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, fc: {wwids: [a]}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
parameters: {type: ssd}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}, {matchLabelExpressions: [{key: zone, values: [c]}]}]
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: plain}, provisioner: disk.example.com}
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: gold}, driverName: disk.example.com, parameters: {iops: "500"}}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {attachRequired: false, fsGroupPolicy: File, volumeLifecycleModes: [Persistent, Ephemeral], tokenRequests: [{audience: a, expirationSeconds: 600}]}
---
{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: a}, storageClassName: fast, capacity: 1Ti, nodeTopology: {matchLabels: {zone: a}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, immutable: true, data: {mode: live}, binaryData: {logo.png: AAEC}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}, immutable: true}
---
{apiVersion: v1, kind: Secret, metadata: {name: plain}, immutable: true}
---
{apiVersion: v1, kind: Secret, metadata: {name: keys}, immutable: true, data: {a: YQ==}, stringData: {b: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: YQ==}, stringData: {tls.key: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: registry}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: legacy}, type: kubernetes.io/dockercfg, data: {.dockercfg: e30=}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, type: kubernetes.io/basic-auth, stringData: {password: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: ssh}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: token, annotations: {kubernetes.io/service-account.name: web}}, type: kubernetes.io/service-account-token}
