package workload

import (
	"cmp"
	"math"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/k8s"
	"github.com/purlin/purlin/constructs/patterns/internal/part"
)

// ServerConfig configures a [Server].
type ServerConfig struct {
	// Image is required. Command replaces its entry point.
	Image   string
	Command []string
	Env     map[string]string
	// Port is the one that the program listens on. It is required.
	Port int
	// HealthPath is what the probes get, such as "/healthz". Without it they only connect.
	HealthPath string
	// MinReplicas and MaxReplicas bound the autoscaler. They default to 2, and to 10 or MinReplicas if that is more.
	MinReplicas, MaxReplicas int
}

// Server is a Deployment that answers requests. Its Service has port 80.
type Server struct {
	constructs.Construct
	*Pods
	*Listener
	Deployment *k8s.Manifest[appsv1.Deployment]
	// Autoscaler keeps CPU use near 70% of the request. If you set the Deployment's Replicas, and neither bound in the
	// config, it is left out.
	Autoscaler *k8s.Manifest[autoscalingv2.HorizontalPodAutoscaler]
	Budget     *k8s.Manifest[policyv1.PodDisruptionBudget]
}

// NewServer adds a server.
func NewServer(scope constructs.IConstruct, id string, config *ServerConfig) *Server {
	config = cmp.Or(config, &ServerConfig{})
	s := &Server{}
	constructs.NewComponent(s, scope, id)
	id = part.Name(s, id)
	s.Pods, s.Deployment = addDeployment(s, id, program{config.Image, config.Command, config.Env})
	// An old pod goes only once a new one is ready, and serves on until the last request is sent to it.
	s.Deployment.Manifest.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxUnavailable: new(intstr.FromInt32(0))}
	s.Container().Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 5}}}
	s.Listener = listen(s.Pods, "http", config.Port, config.HealthPath)
	s.Service.Manifest.Spec.Ports[0].Port = 80
	s.addAutoscaler(config)
	s.Budget = s.addBudget()
	return s
}

func addDeployment(component constructs.IConstruct, id string, run program) (*Pods, *k8s.Manifest[appsv1.Deployment]) {
	p, template := newPods(component, id, run)
	deployment := addPart(p, "deployment", appsv1.Deployment{Spec: appsv1.DeploymentSpec{Selector: p.selector(), Template: template}})
	p.adopt(deployment, "spec.template", func() *corev1.PodTemplateSpec { return &deployment.Manifest.Spec.Template })
	p.deriveSelector(func() *metav1.LabelSelector { return deployment.Manifest.Spec.Selector })
	p.spread()
	return p, deployment
}

func (s *Server) addAutoscaler(config *ServerConfig) {
	least := cmp.Or(config.MinReplicas, min(2, cmp.Or(config.MaxReplicas, 2)))
	most := cmp.Or(config.MaxReplicas, max(10, least))
	if most < 1 || most > math.MaxInt32 {
		part.Refuse(s, "MaxReplicas", "must be from 1 to %d, not %d", math.MaxInt32, most)
		least, most = 1, 1
	} else if least < 1 || most < least {
		part.Refuse(s, "MinReplicas", "must be from 1 to MaxReplicas, which is %d, not %d", most, least)
		least, most = 1, 1
	}
	s.Autoscaler = addPart(s.Pods, "autoscaler", autoscalingv2.HorizontalPodAutoscaler{Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: part.NameOf(s.Deployment)},
		MinReplicas:    new(int32(least)), MaxReplicas: int32(most),
		Metrics: []autoscalingv2.MetricSpec{{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{
			Name:   corev1.ResourceCPU,
			Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: new(int32(70))},
		}}},
	}})
	if config.MinReplicas != 0 || config.MaxReplicas != 0 {
		return
	}
	// An aspect on the Deployment itself runs after those of every scope above it.
	constructs.AddAspect(s.Deployment, func(deployment *k8s.Manifest[appsv1.Deployment]) {
		if deployment.Manifest.Spec.Replicas != nil {
			s.Node().TryRemoveChild(s.Autoscaler.Node().Id())
		}
	})
}

// WorkerConfig configures a [Worker].
type WorkerConfig struct {
	// Image is required. Command replaces its entry point.
	Image   string
	Command []string
	Env     map[string]string
}

// Worker is a Deployment of two replicas that takes no requests, such as a queue's reader.
type Worker struct {
	constructs.Construct
	*Pods
	Deployment *k8s.Manifest[appsv1.Deployment]
	Budget     *k8s.Manifest[policyv1.PodDisruptionBudget]
}

// NewWorker adds a worker.
func NewWorker(scope constructs.IConstruct, id string, config *WorkerConfig) *Worker {
	config = cmp.Or(config, &WorkerConfig{})
	w := &Worker{}
	constructs.NewComponent(w, scope, id)
	id = part.Name(w, id)
	w.Pods, w.Deployment = addDeployment(w, id, program{config.Image, config.Command, config.Env})
	w.Deployment.Manifest.Spec.Replicas = new(int32(2))
	w.Budget = w.addBudget()
	return w
}
