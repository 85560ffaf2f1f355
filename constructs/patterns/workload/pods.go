package workload

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/gcp"
	"github.com/purlin/purlin/constructs/k8s"
	"github.com/purlin/purlin/constructs/pattern"
	"github.com/purlin/purlin/finding"
)

// nameLabel tells one workload's pods from another's in a namespace.
const nameLabel = "app.kubernetes.io/name"

// nonRootUser is the one that minimal images have.
const nonRootUser = 65532

// Pods is the part that all workloads share, by embedding it. Its Identity makes each the member of any grant, and has
// the parts Account and Binding.
type Pods struct {
	*gcp.Identity
	ServiceAccount *k8s.Manifest[corev1.ServiceAccount]

	component constructs.IConstruct
	id, image string
	// owner is the object that makes the pods. template points into it, and templatePath leads there.
	owner        constructs.Manifest
	template     *corev1.PodTemplateSpec
	templatePath string
	// runsToAnEnd is set for jobs, which have no selector of their own, and whose next run reads new data by itself.
	runsToAnEnd bool
	sources     []constructs.Manifest
}

// Workload is any pattern that embeds [Pods].
type Workload interface {
	gcp.Principal
	// Workload returns its Pods.
	Workload() *Pods
}

// Workload returns p. It makes whatever embeds p a [Workload].
func (p *Pods) Workload() *Pods { return p }

// PodsConfig is what every workload's config says of its main container.
type PodsConfig struct {
	// Image is required. Command replaces its entry point.
	Image   string
	Command []string
	Env     map[string]string
	// CPU and Memory are what it asks for. They default to "250m" and "512Mi".
	CPU, Memory string
}

// NewPods starts a workload pattern of your own. It adds the ServiceAccount to the component. Make the object that runs the
// pods next, and pass that to [Pods.RunIn].
func NewPods(component constructs.IConstruct, id string, config *PodsConfig) *Pods {
	config = cmp.Or(config, &PodsConfig{})
	p := &Pods{component: component, id: id, image: pattern.Require(component, "Image", config.Image, "example.com/web:1.4")}
	p.ServiceAccount = addPart(p, "account", corev1.ServiceAccount{AutomountServiceAccountToken: new(false)})
	p.Identity = gcp.NewIdentity(id, p.ServiceAccount)
	p.template = &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{nameLabel: id}},
		Spec: corev1.PodSpec{
			ServiceAccountName: pattern.NameOf(p.ServiceAccount),
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot: new(true), RunAsUser: new(int64(nonRootUser)), RunAsGroup: new(int64(nonRootUser)), FSGroup: new(int64(nonRootUser)),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: []corev1.Container{p.mainContainer(config)},
			Volumes:    []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
		},
	}
	return p
}

// addPart adds an object that has the workload's name and label. It makes no deep copy, so value must share nothing.
func addPart[T any, P interface {
	*T
	metav1.Object
}](p *Pods, id string, value T) *k8s.Manifest[T] {
	m := k8s.New[T](p.component, id, nil)
	m.Manifest = value
	P(&m.Manifest).SetName(p.id)
	P(&m.Manifest).SetLabels(map[string]string{nameLabel: p.id})
	return m
}

// RunIn puts the pods' template in the object that makes them. template points into that one's Manifest, and path is its
// place there, as in "spec.template". If the object has the selector from [Pods.Selector], that and the pods' labels are kept in
// step, whichever of them is changed.
func (p *Pods) RunIn(owner constructs.Manifest, path string, template *corev1.PodTemplateSpec) {
	*template = *p.template
	p.owner, p.templatePath, p.template = owner, path, template
	p.runsToAnEnd = slices.Contains([]string{"CronJob", "Job"}, owner.Kind())
	constructs.Derive(owner, func(d *constructs.Draft) {
		d.Fill(p.labelPath(), p.id)
		if !p.runsToAnEnd {
			p.deriveSelector(d)
			p.deriveChecksum(d)
		}
		// A pod that takes more memory than it asked for is the first to be evicted. Its CPU is left free to burst.
		resources := p.containerPath(d) + ".resources"
		if request := constructs.Read[any](d, owner, resources+".requests.memory"); request != nil {
			d.Fill(resources+".limits.memory", request)
		}
	})
}

// Pod returns the pods' spec, to read or change.
func (p *Pods) Pod() *corev1.PodSpec { return &p.template.Spec }

// StartAfter holds back new pods until a construct is ready.
func (p *Pods) StartAfter(first constructs.IConstruct) { p.owner.Node().AddDependency(first) }

// Selector returns the selector that the object which makes the pods starts with.
func (p *Pods) Selector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{nameLabel: p.id}}
}

func (p *Pods) labelPath() string { return p.templatePath + ".metadata.labels." + nameLabel }

func (p *Pods) deriveSelector(d *constructs.Draft) {
	selector := cmp.Or(constructs.Read[*metav1.LabelSelector](d, p.owner, "spec.selector"), p.Selector())
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		if value := selector.MatchLabels[key]; key == nameLabel && value == p.id {
			d.Set("spec.selector.matchLabels."+key, constructs.Read[string](d, p.owner, p.labelPath()))
		} else {
			d.Set(fmt.Sprintf("%s.metadata.labels[%q]", p.templatePath, key), value)
		}
	}
}

// labels returns some that select these pods and no others, as they will be written.
func (p *Pods) labels(r constructs.Reader) map[string]string {
	var selector metav1.LabelSelector
	if !p.runsToAnEnd {
		selector = constructs.Read[metav1.LabelSelector](r, p.owner, "spec.selector")
	}
	// A Service cannot say an expression, and without it the other labels may select far more.
	if len(selector.MatchLabels) > 0 && len(selector.MatchExpressions) == 0 {
		return selector.MatchLabels
	}
	labels := map[string]string{nameLabel: constructs.Read[string](r, p.owner, p.labelPath())}
	if labels[nameLabel] == "" {
		r.Report(finding.Errorf(finding.InvalidValue, "", "cannot select the pods of %s; keep their label %s, or select them by "+
			"matchLabels alone", *p.component.Node().Path(), nameLabel))
	}
	maps.Copy(labels, selector.MatchLabels)
	return labels
}

// selectIn fills a field of another part with the pods' labels.
func (p *Pods) selectIn(m constructs.Manifest, field string) {
	constructs.Derive(m, func(d *constructs.Draft) { d.Fill(field, p.labels(d)) })
}

// spread has the scheduler put replicas in different zones, and on different nodes, where it can.
func (p *Pods) spread() {
	label := pattern.Field(p.owner, p.labelPath())
	for _, key := range []string{corev1.LabelTopologyZone, corev1.LabelHostname} {
		p.Pod().TopologySpreadConstraints = append(p.Pod().TopologySpreadConstraints, corev1.TopologySpreadConstraint{
			MaxSkew: 1, TopologyKey: key, WhenUnsatisfiable: corev1.ScheduleAnyway,
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{nameLabel: label}},
		})
	}
}

// addBudget lets nodes be drained one pod at a time, which works with any number of replicas.
func (p *Pods) addBudget() *k8s.Manifest[policyv1.PodDisruptionBudget] {
	budget := addPart(p, "budget", policyv1.PodDisruptionBudget{Spec: policyv1.PodDisruptionBudgetSpec{
		MaxUnavailable: new(intstr.FromInt32(1)), UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
	}})
	p.selectIn(budget, "spec.selector.matchLabels")
	return budget
}

// replicas returns a config's number, or for zero the default.
func (p *Pods) replicas(count int, byDefault int32) *int32 {
	if count < 0 || count > math.MaxInt32 {
		pattern.Fail(p.component, "Replicas", "must be from 1 to %d, not %d", math.MaxInt32, count)
		count = 0
	}
	return new(cmp.Or(int32(count), byDefault))
}
