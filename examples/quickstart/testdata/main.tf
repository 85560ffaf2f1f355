terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }
}

resource "kubernetes_manifest" "computenetwork_config-control_vpc" {
  manifest = {
    apiVersion = "compute.cnrm.cloud.google.com/v1beta1"
    kind       = "ComputeNetwork"
    metadata = {
      annotations = {
        "cnrm.cloud.google.com/project-id" = "acme"
      }
      labels = {
        env = "prod"
      }
      name      = "vpc"
      namespace = "config-control"
    }
    spec = {
      autoCreateSubnetworks = false
    }
  }
}

resource "kubernetes_manifest" "rediscluster_config-control_sessions" {
  manifest = {
    apiVersion = "redis.cnrm.cloud.google.com/v1beta1"
    kind       = "RedisCluster"
    metadata = {
      annotations = {
        "cnrm.cloud.google.com/deletion-policy" = "abandon"
      }
      labels = {
        env = "prod"
      }
      name      = "sessions"
      namespace = "config-control"
    }
    spec = {
      location = "us-central1"
      projectRef = {
        external = "acme"
      }
      pscConfigs = [
        {
          networkRef = {
            name = "vpc"
          }
        },
      ]
      shardCount = 3
    }
  }

  depends_on = [kubernetes_manifest.computenetwork_config-control_vpc]
}
