terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }
}

resource "kubernetes_manifest" "configmap_ns_settings" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata = {
      name      = "settings"
      namespace = "ns"
    }
    data = {
      MODE = "live"
    }
  }

  depends_on = [kubernetes_manifest.namespace_ns]
}

resource "kubernetes_manifest" "deployment_ns_web" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata = {
      name      = "web"
      namespace = "ns"
    }
    spec = {
      selector = {
        matchLabels = {
          app = "web"
        }
      }
      template = {
        metadata = {
          labels = {
            app = "web"
          }
        }
        spec = {
          containers = [
            {
              envFrom = [
                {
                  configMapRef = {
                    name = "settings"
                  }
                },
              ]
              image = "example.com/web:1.4"
              name  = "web"
              ports = [
                {
                  containerPort = 8080
                  name          = "http"
                },
              ]
              resources = {
                requests = {
                  cpu    = "500m"
                  memory = "1Gi"
                }
              }
            },
          ]
          serviceAccount     = "web"
          serviceAccountName = "web"
        }
      }
    }
  }

  depends_on = [
    kubernetes_manifest.configmap_ns_settings,
    kubernetes_manifest.namespace_ns,
    kubernetes_manifest.service_ns_web,
    kubernetes_manifest.serviceaccount_ns_web,
  ]
}

resource "kubernetes_manifest" "ingress_ns_web" {
  manifest = {
    apiVersion = "networking.k8s.io/v1"
    kind       = "Ingress"
    metadata = {
      name      = "web"
      namespace = "ns"
    }
    spec = {
      defaultBackend = {
        service = {
          name = "web"
          port = {
            name = "http"
          }
        }
      }
    }
  }

  depends_on = [
    kubernetes_manifest.namespace_ns,
    kubernetes_manifest.service_ns_web,
  ]
}

resource "kubernetes_manifest" "namespace_ns" {
  manifest = {
    apiVersion = "v1"
    kind       = "Namespace"
    metadata = {
      name = "ns"
    }
  }
}

resource "kubernetes_manifest" "service_ns_web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata = {
      name      = "web"
      namespace = "ns"
    }
    spec = {
      ports = [
        {
          name       = "http"
          port       = 80
          protocol   = "TCP"
          targetPort = "http"
        },
      ]
      selector = {
        app = "web"
      }
    }
  }

  depends_on = [kubernetes_manifest.namespace_ns]
}

resource "kubernetes_manifest" "serviceaccount_ns_web" {
  manifest = {
    apiVersion = "v1"
    kind       = "ServiceAccount"
    metadata = {
      name      = "web"
      namespace = "ns"
    }
  }

  depends_on = [kubernetes_manifest.namespace_ns]
}
