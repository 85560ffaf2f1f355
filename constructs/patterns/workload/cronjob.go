package workload

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/k8s"
	"github.com/purlin/purlin/constructs/patterns/internal/part"
)

// CronJobConfig configures a [CronJob].
type CronJobConfig struct {
	// Image is required. Command replaces its entry point.
	Image   string
	Command []string
	Env     map[string]string
	// Schedule is in cron's notation, as in "0 3 * * *", and in UTC. It is required.
	Schedule string
}

// CronJob runs a program at set times. A run that is due while the last still goes on is skipped.
type CronJob struct {
	constructs.Construct
	*Pods
	CronJob *k8s.Manifest[batchv1.CronJob]
}

// NewCronJob adds a cron job.
func NewCronJob(scope constructs.IConstruct, id string, config *CronJobConfig) *CronJob {
	config = cmp.Or(config, &CronJobConfig{})
	c := &CronJob{}
	constructs.NewComponent(c, scope, id)
	id = part.Name(c, id)
	pods, template := newPods(c, id, program{config.Image, config.Command, config.Env})
	// A failed pod then stays, with its logs.
	template.Spec.RestartPolicy = corev1.RestartPolicyNever
	c.Pods = pods
	c.CronJob = addPart(pods, "job", batchv1.CronJob{Spec: batchv1.CronJobSpec{
		Schedule: c.schedule(config.Schedule), TimeZone: new("Etc/UTC"),
		ConcurrencyPolicy: batchv1.ForbidConcurrent, StartingDeadlineSeconds: new(int64(600)),
		JobTemplate: batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{BackoffLimit: new(int32(3)), Template: template}},
	}})
	pods.adopt(c.CronJob, "spec.jobTemplate.spec.template", func() *corev1.PodTemplateSpec {
		return &c.CronJob.Manifest.Spec.JobTemplate.Spec.Template
	})
	return c
}

// schedule judges the shape of a schedule, and its numbers. Synthesis judges the rest, as for any CronJob.
func (c *CronJob) schedule(schedule string) string {
	const example = "0 3 * * *"
	schedule = part.Require(c, "Schedule", schedule, example)
	switch {
	case !part.IsPlain(schedule):
		return schedule
	case strings.Contains(schedule, "TZ="):
		part.Refuse(c, "Schedule", "cannot name a time zone; set CronJob.Manifest.Spec.TimeZone")
	case len(strings.Fields(schedule)) != 5 && !strings.HasPrefix(schedule, "@"):
		part.Refuse(c, "Schedule",
			"%q is not a minute, hour, day, month and day of the week, as in %q, or a word such as @daily", schedule, example)
	case outOfRange(schedule) != "":
		part.Refuse(c, "Schedule", "%s", outOfRange(schedule))
	default:
		return schedule
	}
	return example
}

var scheduleFields = [...]struct {
	name        string
	least, most int
}{{"minute", 0, 59}, {"hour", 0, 23}, {"day of the month", 1, 31}, {"month", 1, 12}, {"day of the week", 0, 6}}

// outOfRange words the first number of a schedule that its field cannot have, or returns "".
func outOfRange(schedule string) string {
	if strings.HasPrefix(schedule, "@") {
		return ""
	}
	for i, list := range strings.Fields(schedule) {
		field := scheduleFields[i]
		for item := range strings.SplitSeq(list, ",") {
			span, _, _ := strings.Cut(item, "/")
			for end := range strings.SplitSeq(span, "-") {
				if n, err := strconv.Atoi(end); err == nil && (n < field.least || n > field.most) {
					return fmt.Sprintf("the %s must be from %d to %d, not %d", field.name, field.least, field.most, n)
				}
			}
		}
	}
	return ""
}
