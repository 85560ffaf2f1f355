// Package collector puts off garbage collections that would free little: a program keeps most of what it allocates, from
// its first construct to its last file. It changes nothing for a program that has set GOGC, or a percent of its own.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	usualPercent = 100
	// Go does not collect a heap below 4 MB times the percent over 100, which this makes 64 MB.
	startPercent = 1600
	// maxStartGoal is the goal of a heap that holds only what packages made as they started.
	maxStartGoal = 8 << 20
	// synthesisPercent lets the heap grow sixfold.
	synthesisPercent = 500
)

// setting makes each replacePercent one step.
var setting sync.Mutex

var start sync.Once

// PostponeAtStart spares a process that has only just started the collections on the way to a heap of about 64 MB, but for
// the next, which is quick and frees what packages left behind as they started. It leaves a larger process alone.
func PostponeAtStart() {
	start.Do(func() {
		afterCollection(func() {
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			if stats.NextGC <= maxStartGoal {
				postpone(startPercent)
			}
		})
	})
}

// PostponeForSynthesis puts off the next collection of a heap of any size. It is for a caller that speaks for the whole process.
func PostponeForSynthesis() { postpone(synthesisPercent) }

// postpone holds until the next collection, and yields to a postponement that is in force.
func postpone(percent int) {
	if os.Getenv("GOGC") != "" || !replacePercent(usualPercent, percent) {
		return
	}
	afterCollection(func() { replacePercent(percent, usualPercent) })
}

func afterCollection(do func()) {
	// The allocation is too large for Go to pack it with others, which might outlive the collection.
	runtime.AddCleanup(new([32]byte), func(do func()) { do() }, do)
}

// replacePercent keeps a setting that is not the expected one, since that is the program's own.
func replacePercent(expected, percent int) bool {
	setting.Lock()
	defer setting.Unlock()
	was := debug.SetGCPercent(percent)
	if was != expected {
		debug.SetGCPercent(was)
	}
	return was == expected
}
