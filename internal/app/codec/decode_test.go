package codec_test

import (
	"errors"
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/dev/testenv"
)

func parse(text string) jsonvalue.Packed {
	return jsonvalue.Pack(testenv.Must(jsonvalue.FromJSON([]byte(text))))
}

func TestKubernetesTypesDecode(t *testing.T) {
	var pod corev1.Pod
	if err := codec.DecodeAny(parse(`{"kind": "Pod", "spec": {"restartPolicy": "Never", "overhead": {"cpu": 0.5},
		"volumes": [{"name": "v", "emptyDir": {"sizeLimit": "1Gi"}}],
		"containers": [{"livenessProbe": {"tcpSocket": {"port": "http"}}}]}}`), &pod, false); err != nil {
		t.Fatal(err)
	}
	testenv.Equal(t, pod.Kind, "Pod")
	testenv.Equal(t, pod.Spec.RestartPolicy, corev1.RestartPolicyNever)
	testenv.Equal(t, pod.Spec.Overhead.Cpu().String(), "500m")
	testenv.Equal(t, pod.Spec.Volumes[0].EmptyDir.SizeLimit.String(), "1Gi")
	testenv.Equal(t, pod.Spec.Containers[0].LivenessProbe.TCPSocket.Port.StrVal, "http")

	var secret corev1.Secret
	testenv.Equal(t, codec.DecodeAny(parse(`{"data": {"a": "aGk="}}`), &secret, false), nil)
	testenv.Equal(t, string(secret.Data["a"]), "hi")
}

func TestLenientDecodingPassesOverUnknownFieldsAlone(t *testing.T) {
	var d appsv1.Deployment
	misspelt := parse(`{"spec": {"paused": true, "replica": 1}}`)
	fault, ok := errors.AsType[*codec.Error](codec.DecodeAny(misspelt, &d, false))
	if !ok || fault.Path.String() != "spec.replica" || d.Spec.Paused {
		t.Errorf("want an error at spec.replica and no change, got %v", fault)
	}
	testenv.Equal(t, codec.DecodeAny(misspelt, &d, true), nil)
	testenv.Equal(t, d.Spec.Paused, true)

	unknown := jsonvalue.Pack(map[string]any{"spec": map[string]any{"replicas": token.Expression("var.count")}})
	testenv.Fails(t, codec.DecodeAny(unknown, &d, true), "spec.replicas: is a Terraform expression")
}

func TestKindOfType(t *testing.T) {
	apiVersion, kind, _ := codec.KindOfType(reflect.TypeFor[*appsv1.Deployment]())
	testenv.Equal(t, apiVersion+" "+kind, "apps/v1 Deployment")
	_, _, ok := codec.KindOfType(reflect.TypeFor[appsv1.DeploymentSpec]())
	testenv.Equal(t, ok, false)
}

func TestAPortEncodesAsItsOwnMethodWrites(t *testing.T) {
	for _, port := range []intstr.IntOrString{
		intstr.FromInt32(80), intstr.FromString("http"), intstr.FromString(""), intstr.FromString("80"), intstr.FromString("<\"é\">"),
		{Type: intstr.Int, IntVal: 1, StrVal: "unused"},
	} {
		testenv.Equal(t, testenv.Must(new(codec.Encoder).Pack(port)), parse(string(testenv.Must(port.MarshalJSON()))))
	}
}
