terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }
}

resource "kubernetes_manifest" "computenetwork_legacy_shared" {
  manifest = {
    apiVersion = "compute.cnrm.cloud.google.com/v1beta1"
    kind       = "ComputeNetwork"
    metadata = {
      annotations = {
        "cnrm.cloud.google.com/project-id" = "acme"
      }
      name      = "shared"
      namespace = "legacy"
    }
    spec = {
      autoCreateSubnetworks = false
    }
  }
}

moved {
  from = kubernetes_manifest.net_vpc_189A1278
  to   = kubernetes_manifest.computenetwork_legacy_shared
}
