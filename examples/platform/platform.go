package main

import (
	"time"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/gcp"
	compute "github.com/purlin/purlin/constructs/gcp/compute/v1beta1"
	container "github.com/purlin/purlin/constructs/gcp/container/v1beta1"
	core "github.com/purlin/purlin/constructs/gcp/core/v1beta1"
	edgecontainer "github.com/purlin/purlin/constructs/gcp/edgecontainer/v1beta1"
	iam "github.com/purlin/purlin/constructs/gcp/iam/v1beta1"
	redis "github.com/purlin/purlin/constructs/gcp/redis/v1beta1"
	"github.com/purlin/purlin/constructs/gcp/ref"
)

// PlatformConfig is what differs between environments.
type PlatformConfig struct {
	Project, Region string
	CacheShards     int
}

// Platform is everything that one environment of a shop needs.
type Platform struct {
	constructs.Construct
	Cache *redis.RedisClusterManifest

	config PlatformConfig
}

// NewPlatform adds a platform to a stack.
func NewPlatform(scope constructs.IConstruct, id string, config PlatformConfig) *Platform {
	p := &Platform{config: config}
	constructs.NewComponent(p, scope, id)
	gcp.SetProject(p, config.Project)

	core.NewConfigConnectorContextManifest(p, "context", &core.ConfigConnectorContextManifestConfig{
		Manifest: core.ConfigConnectorContext{
			Spec: core.ConfigConnectorContextSpec{GoogleServiceAccount: "config-connector@" + config.Project + ".iam.gserviceaccount.com"},
		},
	})
	vpc := compute.NewComputeNetworkManifest(p, "vpc", &compute.ComputeNetworkManifestConfig{
		Manifest: compute.ComputeNetwork{
			Spec: compute.ComputeNetworkSpec{
				AutoCreateSubnetworks: new(false),
				RoutingMode:           new(compute.ComputeNetworkRoutingModeRegional),
			},
		},
	})
	p.Cache = redis.NewRedisClusterManifest(p, "sessions", &redis.RedisClusterManifestConfig{
		Manifest: redis.RedisCluster{
			Spec: redis.RedisClusterSpec{
				Location:   config.Region,
				ShardCount: new(config.CacheShards),
				PscConfigs: []redis.RedisClusterPscConfigs{{NetworkRef: vpc.Ref()}},
			},
		},
	})
	p.addCluster(vpc)
	p.addStorefront()
	p.addStore()
	return p
}

// addCluster adds GKE, and an identity for the workload that uses the cache.
func (p *Platform) addCluster(vpc *compute.ComputeNetworkManifest) {
	nodes := compute.NewComputeSubnetworkManifest(p, "nodes", &compute.ComputeSubnetworkManifestConfig{
		Manifest: compute.ComputeSubnetwork{
			Spec: compute.ComputeSubnetworkSpec{Region: p.config.Region, IpCidrRange: new("10.0.0.0/20"), NetworkRef: vpc.Ref()},
		},
	})
	cluster := container.NewContainerClusterManifest(p, "apps", &container.ContainerClusterManifestConfig{
		Manifest: container.ContainerCluster{
			Spec: container.ContainerClusterSpec{
				Location:         p.config.Region,
				InitialNodeCount: new(1),
				NetworkRef:       vpc.Ref(),
				SubnetworkRef:    nodes.Ref(),
				WorkloadIdentityConfig: &container.ContainerClusterWorkloadIdentityConfig{
					WorkloadPool: new(p.config.Project + ".svc.id.goog"),
				},
			},
		},
	})
	gcp.SetReconcileInterval(cluster, 30*time.Minute)

	checkout := iam.NewIAMServiceAccountManifest(p, "checkout", nil)
	pods := constructs.NewManifest(p, "checkout-pods", &constructs.ManifestConfig{
		Manifest: map[string]any{"apiVersion": "v1", "kind": "ServiceAccount"},
	})
	gcp.BindWorkloadIdentity(p, gcp.WorkloadIdentity{Kubernetes: pods, Google: checkout})
	gcp.Grant(p, gcp.External("Project", "projects/"+p.config.Project), "roles/redis.dbConnectionUser", checkout)
}

// addStorefront lets a load balancer reach a Cloud Run service that is deployed elsewhere.
func (p *Platform) addStorefront() {
	compute.NewComputeRegionNetworkEndpointGroupManifest(p, "storefront", &compute.ComputeRegionNetworkEndpointGroupManifestConfig{
		Manifest: compute.ComputeRegionNetworkEndpointGroup{
			Spec: compute.ComputeRegionNetworkEndpointGroupSpec{
				Region:   p.config.Region,
				CloudRun: &compute.ComputeRegionNetworkEndpointGroupCloudRun{ServiceRef: ref.RunService{External: "storefront"}},
			},
		},
	})
}

// addStore adds the cluster that runs on the premises of a shop.
func (p *Platform) addStore() {
	admin := iam.NewIAMServiceAccountManifest(p, "store-admin", nil)
	edgecontainer.NewEdgeContainerClusterManifest(p, "store", &edgecontainer.EdgeContainerClusterManifestConfig{
		Manifest: edgecontainer.EdgeContainerCluster{
			Spec: edgecontainer.EdgeContainerClusterSpec{
				Location: p.config.Region,
				Fleet:    edgecontainer.EdgeContainerClusterFleet{ProjectRef: ref.Project{External: "projects/" + p.config.Project}},
				Authorization: edgecontainer.EdgeContainerClusterAuthorization{
					AdminUsers: edgecontainer.EdgeContainerClusterAdminUsers{UsernameRef: admin.Ref()},
				},
				Networking: edgecontainer.EdgeContainerClusterNetworking{
					ClusterIpv4CidrBlocks:  []string{"10.1.0.0/16"},
					ServicesIpv4CidrBlocks: []string{"10.2.0.0/16"},
				},
			},
		},
	})
}
