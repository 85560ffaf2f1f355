terraform {
  required_version = ">= 1.7"

  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }

  backend "local" {
    path = "cache.tfstate"
  }
}

variable "project" {
  type    = string
  default = "acme"
}

variable "shards" {
  type    = number
  default = 3

  validation {
    condition     = var.shards > 0
    error_message = "A cluster needs a shard."
  }
}

resource "kubernetes_manifest" "rediscluster_caches_sessions" {
  manifest = {
    apiVersion = "redis.cnrm.cloud.google.com/v1beta1"
    kind       = "RedisCluster"
    metadata = {
      annotations = {
        "purlin/spec-digest" = sha1(jsonencode(["49def4012b8c4aab41fd6a633e21d431", var.project, var.project == "acme-prod" ? 2 : 0, var.shards]))
      }
      name      = "sessions"
      namespace = "caches"
    }
    spec = {
      location = "us-central1"
      projectRef = {
        external = var.project
      }
      pscConfigs = [
        {
          networkRef = {
            external = "projects/${var.project}/global/networks/default"
          }
        },
      ]
      replicaCount = var.project == "acme-prod" ? 2 : 0
      shardCount   = var.shards
    }
  }

  lifecycle {
    ignore_changes = [manifest.spec.replicaCount]
  }

  timeouts {
    create = "2h0m0s"
    delete = "2h0m0s"
    update = "2h0m0s"
  }

  wait {
    condition {
      type   = "Ready"
      status = "True"
    }
  }
}

data "kubernetes_resource" "rediscluster_caches_sessions" {
  api_version = "redis.cnrm.cloud.google.com/v1beta1"
  kind        = "RedisCluster"
  depends_on  = [kubernetes_manifest.rediscluster_caches_sessions]

  metadata {
    name      = "sessions"
    namespace = "caches"
  }
}

output "address" {
  value = data.kubernetes_resource.rediscluster_caches_sessions.object.status.observedState.discoveryEndpoints[0].address
}
