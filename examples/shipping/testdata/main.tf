# stack: data
terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }
}

resource "kubernetes_manifest" "namespace_orders" {
  manifest = {
    apiVersion = "v1"
    kind       = "Namespace"
    metadata = {
      name = "orders"
    }
  }
}

resource "kubernetes_manifest" "persistentvolumeclaim_orders_disk" {
  manifest = {
    apiVersion = "v1"
    kind       = "PersistentVolumeClaim"
    metadata = {
      name      = "disk"
      namespace = "orders"
    }
    spec = {
      accessModes = ["ReadWriteOnce"]
      resources = {
        requests = {
          storage = "10Gi"
        }
      }
    }
  }

  depends_on = [kubernetes_manifest.namespace_orders]

  lifecycle {
    prevent_destroy = true
  }
}

resource "kubernetes_manifest" "service_orders_db" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata = {
      name      = "db"
      namespace = "orders"
    }
    spec = {
      ports = [
        {
          port       = 5432
          protocol   = "TCP"
          targetPort = 5432
        },
      ]
    }
  }

  depends_on = [kubernetes_manifest.namespace_orders]
}

output "export_service_orders_db_spec_clusterIP_27e84693" {
  value = kubernetes_manifest.service_orders_db.object.spec.clusterIP
}
# stack: edge
terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }
}

resource "kubernetes_manifest" "configmap_orders_routes" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata = {
      name      = "routes"
      namespace = "orders"
    }
    data = {
      orders = "db:5432"
    }
  }
}

data "terraform_remote_state" "stack_data" {
  backend = "local"

  config = {
    path = "../data/terraform.tfstate"
  }
}

module "dns" {
  source  = "../../modules/dns"
  address = data.terraform_remote_state.stack_data.outputs.export_service_orders_db_spec_clusterIP_27e84693
}

output "record" {
  value = module.dns.record
}
