package collector

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

// inOwnProcess reports whether the test has a heap to itself. If not, it runs the test again in a process that has.
func inOwnProcess(t *testing.T, gogc string) bool {
	t.Helper()
	if os.Getenv("PURLIN_OWN_PROCESS") != "" {
		return true
	}
	command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	command.Env = append(os.Environ(), "PURLIN_OWN_PROCESS=1", "GOGC="+gogc)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

func read(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

// percentAfterCollection returns the setting once all that waited for a collection has run.
func percentAfterCollection() uint64 {
	runtime.GC()
	for read("/gc/cleanups/executed:cleanups") < read("/gc/cleanups/queued:cleanups") {
		time.Sleep(time.Millisecond)
	}
	return read("/gc/gogc:percent")
}

func expectPercents(t *testing.T, wanted ...uint64) {
	t.Helper()
	for i, want := range wanted {
		if got := percentAfterCollection(); got != want {
			t.Errorf("after collection %d the percent is %d, want %d", i+1, got, want)
		}
	}
}

func TestANewProcessIsSparedCollectionsOnlyOnce(t *testing.T) {
	if inOwnProcess(t, "") {
		PostponeAtStart()
		expectPercents(t, startPercent, usualPercent)
		PostponeAtStart()
		expectPercents(t, usualPercent)
	}
}

func TestAProcessWithAHeapIsLeftAlone(t *testing.T) {
	if inOwnProcess(t, "") {
		held := make([]byte, maxStartGoal)
		PostponeAtStart()
		expectPercents(t, usualPercent)
		runtime.KeepAlive(held)
	}
}

func TestSynthesisPostponesOneCollection(t *testing.T) {
	if inOwnProcess(t, "") {
		PostponeForSynthesis()
		if got := read("/gc/gogc:percent"); got != synthesisPercent {
			t.Errorf("the percent is %d, want %d", got, synthesisPercent)
		}
		expectPercents(t, usualPercent)
	}
}

func TestGOGCIsObeyed(t *testing.T) {
	if inOwnProcess(t, "100") {
		PostponeAtStart()
		expectPercents(t, usualPercent)
	}
}

func TestAProgramsOwnPercentStays(t *testing.T) {
	if inOwnProcess(t, "") {
		PostponeForSynthesis()
		debug.SetGCPercent(150)
		PostponeAtStart()
		expectPercents(t, 150, 150)
	}
}
