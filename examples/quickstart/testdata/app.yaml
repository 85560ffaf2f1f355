apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeNetwork
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme
  labels:
    env: prod
  name: vpc
  namespace: config-control
spec:
  autoCreateSubnetworks: false
---
apiVersion: redis.cnrm.cloud.google.com/v1beta1
kind: RedisCluster
metadata:
  annotations:
    cnrm.cloud.google.com/deletion-policy: abandon
  labels:
    env: prod
  name: sessions
  namespace: config-control
spec:
  location: us-central1
  projectRef:
    external: acme
  pscConfigs:
  - networkRef:
      name: vpc
  shardCount: 3
