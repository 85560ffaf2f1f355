terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }
}

resource "kubernetes_manifest" "configmap_ns_address" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata = {
      name      = "address"
      namespace = "ns"
    }
    data = {
      host = "orders"
    }
  }
}

resource "kubernetes_manifest" "resourcequota_ns_quota" {
  manifest = {
    apiVersion = "v1"
    kind       = "ResourceQuota"
    metadata = {
      name      = "quota"
      namespace = "ns"
    }
    spec = {
      hard = {
        pods           = "0"
        "requests.cpu" = "1500m"
      }
    }
  }
}

resource "kubernetes_manifest" "service_ns_orders" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata = {
      labels = {
        team = "shop"
      }
      name      = "orders"
      namespace = "ns"
    }
    spec = {
      clusterIP = "None"
      ports = [
        {
          port       = 5432
          protocol   = "TCP"
          targetPort = 5432
        },
      ]
    }
  }
}
