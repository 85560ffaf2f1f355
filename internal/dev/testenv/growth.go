package testenv

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Workload is a job whose cost should be proportional to its size.
type Workload struct {
	// Few and Many are the two sizes to compare. Many should be at least three times Few.
	Few, Many int
	Run       func(size int)
}

const (
	// workloadVariable tells a child process which workload to run, as "SIZE NAME".
	workloadVariable = "PURLIN_WORKLOAD"
	// setupSize is the size of the run that measures fixed costs, such as loading schemas.
	setupSize = 2
	// These bound the cost per item at the larger size, relative to the smaller. They leave room for sorting, and for
	// slices and maps that grow in steps.
	maxStatementGrowth, maxByteGrowth = 1.25, 1.5
)

// GrowsLinearly fails the test for each workload whose cost per item rises with its size. It counts the statements
// executed and the bytes allocated, and never measures time. Call it once, directly from a top-level test.
//
// To count statements, it compiles the calling package's tests with coverage counters and reruns the test in child
// processes. This module's non-test code is counted, and the packages slices and strings. That means compiling every
// dependency again, so it runs only with PURLIN_SLOW set, as in CI.
func GrowsLinearly(t *testing.T, workloads map[string]Workload) {
	t.Helper()
	for _, excess := range superlinear(t, workloads) {
		t.Error(excess)
	}
}

// superlinear returns a message for each workload and measure that grows too fast.
func superlinear(t *testing.T, workloads map[string]Workload) (messages []string) {
	t.Helper()
	if size, name, isChild := strings.Cut(os.Getenv(workloadVariable), " "); isChild {
		fmt.Println(Allocated(func() { workloads[name].Run(Must(strconv.Atoi(size))) }))
		t.SkipNow()
	}
	if Slow(t); testing.Short() {
		t.Skip("it compiles the tests again, with counters")
	}
	binary := filepath.Join(t.TempDir(), "counted.test")
	Go(t, ".", "test", "-c", "-o", binary, "-covermode=count", "-coverpkg="+countedPackages(t))
	for _, name := range slices.Sorted(maps.Keys(workloads)) {
		w := workloads[name]
		setup, few, many := measure(t, binary, name, setupSize), measure(t, binary, name, w.Few), measure(t, binary, name, w.Many)
		compare := func(unit string, setup, few, many, limit float64) {
			few, many = (few-setup)/float64(w.Few-setupSize), (many-setup)/float64(w.Many-setupSize)
			message := fmt.Sprintf("%s: %.0f %s per item at size %d, and %.0f at size %d", name, few, unit, w.Few, many, w.Many)
			t.Log(message)
			// The constant keeps noise from failing a workload that costs next to nothing.
			if many > limit*max(few, 0)+10 {
				messages = append(messages, message)
			}
		}
		compare("statements", setup.statements, few.statements, many.statements, maxStatementGrowth)
		compare("bytes", setup.bytes, few.bytes, many.bytes, maxByteGrowth)
	}
	return messages
}

// countedPackages returns the value of -coverpkg: the packages of this module that the current tests link.
func countedPackages(t *testing.T) string {
	t.Helper()
	const format = `{{if and .Module .Module.Main (not .ForTest) (ne .Name "main")}}{{.ImportPath}}{{end}}`
	packages := strings.Fields(Go(t, ".", "list", "-deps", "-test", "-f", format))
	return strings.Join(append(packages, "slices", "strings"), ",")
}

type cost struct{ statements, bytes float64 }

// measure runs one workload in a child process. That has one thread, since the counters are not atomic.
func measure(t *testing.T, binary, name string, size int) (c cost) {
	t.Helper()
	profile := binary + ".profile"
	env := []string{fmt.Sprintf("%s=%d %s", workloadVariable, size, name), "GOMAXPROCS=1"}
	stdout, stderr, err := Try(".", env, binary, "-test.run=^"+t.Name()+"$", "-test.coverprofile="+profile)
	if err == nil {
		_, err = fmt.Sscan(stdout, &c.bytes)
	}
	if err != nil {
		t.Fatalf("%s at size %d: %v\n%.4000s%.4000s", name, size, err, stdout, stderr)
	}
	for line := range strings.Lines(string(Must(os.ReadFile(profile)))) {
		// After the header, a line holds a block's position, its number of statements, and how often it ran.
		if fields := strings.Fields(line); len(fields) == 3 {
			c.statements += Must(strconv.ParseFloat(fields[1], 64)) * Must(strconv.ParseFloat(fields[2], 64))
		}
	}
	return c
}

// ReportGrowth reports how many times the time and the bytes of some work grow when its size does so tenfold. prepare
// returns the work for a size, and is not measured.
//
// The smaller work runs ten times in a row. One run of it may end before the collector starts, and would so pay nothing for
// its garbage.
func ReportGrowth(b *testing.B, size int, prepare func(size int) (work func())) {
	b.Helper()
	const factor = 10
	var seconds, bytes [2]float64
	small := prepare(size)
	small() // This loads the schemas.
	works := []func(){func() {
		for range factor {
			small()
		}
	}, prepare(factor * size)}
	for b.Loop() {
		for i, work := range works {
			runtime.GC()
			start := time.Now()
			bytes[i] += float64(Allocated(work))
			seconds[i] += time.Since(start).Seconds()
		}
	}
	b.ReportMetric(factor*seconds[1]/seconds[0], "x-time")
	b.ReportMetric(factor*bytes[1]/bytes[0], "x-bytes")
}
