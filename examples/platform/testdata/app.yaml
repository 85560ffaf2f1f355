# stack: dev
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    env: dev
  name: dev
---
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnectorContext
metadata:
  labels:
    env: dev
  name: configconnectorcontext.core.cnrm.cloud.google.com
  namespace: dev
spec:
  googleServiceAccount: config-connector@acme-dev.iam.gserviceaccount.com
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeNetwork
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-dev
  labels:
    env: dev
  name: vpc
  namespace: dev
spec:
  autoCreateSubnetworks: false
  routingMode: REGIONAL
---
apiVersion: redis.cnrm.cloud.google.com/v1beta1
kind: RedisCluster
metadata:
  labels:
    env: dev
  name: sessions
  namespace: dev
spec:
  location: us-central1
  projectRef:
    external: acme-dev
  pscConfigs:
  - networkRef:
      name: vpc
  shardCount: 1
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSubnetwork
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-dev
  labels:
    env: dev
  name: nodes
  namespace: dev
spec:
  ipCidrRange: "10.0.0.0/20"
  networkRef:
    name: vpc
  region: us-central1
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-dev
    cnrm.cloud.google.com/reconcile-interval-in-seconds: "1800"
  labels:
    env: dev
  name: apps
  namespace: dev
spec:
  initialNodeCount: 1
  location: us-central1
  networkRef:
    name: vpc
  subnetworkRef:
    name: nodes
  workloadIdentityConfig:
    workloadPool: acme-dev.svc.id.goog
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-dev
  labels:
    env: dev
  name: checkout
  namespace: dev
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    iam.gke.io/gcp-service-account: checkout@acme-dev.iam.gserviceaccount.com
  labels:
    env: dev
  name: checkout-pods
  namespace: dev
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  labels:
    env: dev
  name: checkout-iam-workloadidentityuser-dev-checkout-pods-95282c8a
  namespace: dev
spec:
  member: "serviceAccount:acme-dev.svc.id.goog[dev/checkout-pods]"
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: checkout
  role: roles/iam.workloadIdentityUser
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  labels:
    env: dev
  name: acme-dev-redis-dbconnectionuser-checkout-7f795e4f
  namespace: dev
spec:
  memberFrom:
    serviceAccountRef:
      name: checkout
  resourceRef:
    external: projects/acme-dev
    kind: Project
  role: roles/redis.dbConnectionUser
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeRegionNetworkEndpointGroup
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-dev
  labels:
    env: dev
  name: storefront
  namespace: dev
spec:
  cloudRun:
    serviceRef:
      external: storefront
  region: us-central1
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-dev
  labels:
    env: dev
  name: store-admin
  namespace: dev
---
apiVersion: edgecontainer.cnrm.cloud.google.com/v1beta1
kind: EdgeContainerCluster
metadata:
  labels:
    env: dev
  name: store
  namespace: dev
spec:
  authorization:
    adminUsers:
      usernameRef:
        name: store-admin
  fleet:
    projectRef:
      external: projects/acme-dev
  location: us-central1
  networking:
    clusterIpv4CidrBlocks:
    - "10.1.0.0/16"
    servicesIpv4CidrBlocks:
    - "10.2.0.0/16"
  projectRef:
    external: acme-dev
# stack: prod
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    env: prod
  name: prod
---
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnectorContext
metadata:
  labels:
    env: prod
  name: configconnectorcontext.core.cnrm.cloud.google.com
  namespace: prod
spec:
  googleServiceAccount: config-connector@acme-prod.iam.gserviceaccount.com
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeNetwork
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-prod
  labels:
    env: prod
  name: vpc
  namespace: prod
spec:
  autoCreateSubnetworks: false
  routingMode: REGIONAL
---
apiVersion: redis.cnrm.cloud.google.com/v1beta1
kind: RedisCluster
metadata:
  annotations:
    cnrm.cloud.google.com/deletion-policy: abandon
  labels:
    env: prod
  name: sessions
  namespace: prod
spec:
  location: us-central1
  projectRef:
    external: acme-prod
  pscConfigs:
  - networkRef:
      name: vpc
  shardCount: 6
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeSubnetwork
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-prod
  labels:
    env: prod
  name: nodes
  namespace: prod
spec:
  ipCidrRange: "10.0.0.0/20"
  networkRef:
    name: vpc
  region: us-central1
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-prod
    cnrm.cloud.google.com/reconcile-interval-in-seconds: "1800"
  labels:
    env: prod
  name: apps
  namespace: prod
spec:
  initialNodeCount: 1
  location: us-central1
  networkRef:
    name: vpc
  subnetworkRef:
    name: nodes
  workloadIdentityConfig:
    workloadPool: acme-prod.svc.id.goog
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-prod
  labels:
    env: prod
  name: checkout
  namespace: prod
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    iam.gke.io/gcp-service-account: checkout@acme-prod.iam.gserviceaccount.com
  labels:
    env: prod
  name: checkout-pods
  namespace: prod
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  labels:
    env: prod
  name: checkout-iam-workloadidentityuser-prod-checkout-pods-abf79729
  namespace: prod
spec:
  member: "serviceAccount:acme-prod.svc.id.goog[prod/checkout-pods]"
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: checkout
  role: roles/iam.workloadIdentityUser
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  labels:
    env: prod
  name: acme-prod-redis-dbconnectionuser-checkout-3a0bd064
  namespace: prod
spec:
  memberFrom:
    serviceAccountRef:
      name: checkout
  resourceRef:
    external: projects/acme-prod
    kind: Project
  role: roles/redis.dbConnectionUser
---
apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeRegionNetworkEndpointGroup
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-prod
  labels:
    env: prod
  name: storefront
  namespace: prod
spec:
  cloudRun:
    serviceRef:
      external: storefront
  region: us-central1
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  annotations:
    cnrm.cloud.google.com/project-id: acme-prod
  labels:
    env: prod
  name: store-admin
  namespace: prod
---
apiVersion: edgecontainer.cnrm.cloud.google.com/v1beta1
kind: EdgeContainerCluster
metadata:
  labels:
    env: prod
  name: store
  namespace: prod
spec:
  authorization:
    adminUsers:
      usernameRef:
        name: store-admin
  fleet:
    projectRef:
      external: projects/acme-prod
  location: us-central1
  networking:
    clusterIpv4CidrBlocks:
    - "10.1.0.0/16"
    servicesIpv4CidrBlocks:
    - "10.2.0.0/16"
  projectRef:
    external: acme-prod
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  labels:
    env: prod
  name: acme-prod-viewer-on-call-a751c0d9
  namespace: prod
spec:
  member: group:on-call@example.com
  resourceRef:
    external: projects/acme-prod
    kind: Project
  role: roles/viewer
