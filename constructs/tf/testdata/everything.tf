terraform {
  required_version = ">= 1.7"

  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }

    random = {
      source  = "hashicorp/random"
      version = "~> 3.6"
    }
  }

  backend "gcs" {
    bucket = "state"
    prefix = "$${literal}"
  }
}

provider "kubernetes" {}

provider "kubernetes" {
  alias = "east"
  host  = "https://${var.host}"

  exec {
    api_version = "client.authentication.k8s.io/v1beta1"
    args        = ["$${a}"]
    command     = "login"

    env = {
      A = "b"
    }
  }
}

provider "random" {}

variable "host" {
  type        = string
  default     = "$${literal}"
  description = "a %%{literal}"

  validation {
    condition     = var.host != ""
    error_message = "Set $${it}."
  }
}

locals {
  size = length(var.host) + 1
}

resource "kubernetes_manifest" "computenetwork_ns_vpc_v1beta1" {
  manifest = {
    apiVersion = "compute.cnrm.cloud.google.com/v1beta1"
    kind       = "ComputeNetwork"
    metadata = {
      name      = "vpc"
      namespace = "ns"
    }
  }
}

resource "kubernetes_manifest" "rediscluster_ns_cache" {
  provider = kubernetes.east

  computed_fields = [
    "metadata.annotations",
    "metadata.labels",
    "spec.nodeType",
  ]

  manifest = {
    apiVersion = "redis.cnrm.cloud.google.com/v1beta1"
    kind       = "RedisCluster"
    metadata = {
      annotations = {
        "purlin/spec-digest" = sha1(jsonencode(["94dcaacdb3e2921ccfb537894b3a93e5", local.size, random_id.suffix.hex]))
      }
      name      = "cache"
      namespace = "ns"
    }
    spec = {
      location = "us-central1"
      projectRef = {
        external = "acme"
      }
      resourceID = "cache-${"$"}${random_id.suffix.hex}"
      shardCount = local.size
    }
  }

  field_manager {
    force_conflicts = true
    name            = "purlin"
  }

  lifecycle {
    ignore_changes = [
      manifest.spec.replicaCount,
      manifest.metadata.labels["example.com/a"],
    ]

    prevent_destroy      = true
    replace_triggered_by = [random_id.suffix]

    postcondition {
      condition     = self.object != null
      error_message = "Missing."
    }

    precondition {
      condition     = local.size > 0
      error_message = "Too small."
    }
  }

  provisioner "local-exec" {
    command = "echo $${HOME}"
    when    = destroy
  }

  timeouts {
    create = "1h30m0s"
  }

  wait {
    fields = {
      "status.observedState.state" = "^ACTIVE$"
    }
  }
}

resource "random_id" "suffix" {
  byte_length = 4
}

data "kubernetes_nodes" "nodes" {
  depends_on = [random_id.suffix]
  metadata {}
}

data "kubernetes_resource" "rediscluster_ns_cache" {
  provider    = kubernetes.east
  api_version = "redis.cnrm.cloud.google.com/v1beta1"
  kind        = "RedisCluster"
  depends_on  = [kubernetes_manifest.rediscluster_ns_cache]

  metadata {
    name      = "cache"
    namespace = "ns"
  }
}

moved {
  from = kubernetes_manifest.oldest
  to   = kubernetes_manifest.older
}

moved {
  from = kubernetes_manifest.older
  to   = kubernetes_manifest.rediscluster_ns_cache
}

removed {
  from = kubernetes_manifest.computenetwork_ns_vpc

  lifecycle {
    destroy = false
  }
}

removed {
  from = kubernetes_manifest.configmap_ns_gone

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_manifest.computenetwork_ns_vpc_v1beta1
  id = "apiVersion=compute.cnrm.cloud.google.com/v1beta1,kind=ComputeNetwork,namespace=ns,name=vpc"
}

import {
  to = kubernetes_manifest.rediscluster_ns_cache
  id = "apiVersion=redis.cnrm.cloud.google.com/v1beta1,kind=RedisCluster,namespace=ns,name=cache"
}

output "location" {
  description = "$${literal}"
  value       = kubernetes_manifest.rediscluster_ns_cache.object.spec.location
}

output "uid" {
  sensitive = true
  value     = data.kubernetes_resource.rediscluster_ns_cache.object.status.observedState.uid
}
