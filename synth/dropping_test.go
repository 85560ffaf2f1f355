package synth

import (
	"io"
	"runtime"
	"slices"
	"testing"
	"unsafe"
	"weak"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/internal/base/outdir"
	"github.com/purlin/purlin/internal/dev/testenv"
)

// heldAtEachFile writes two stacks of one object each, and returns which objects are in memory as each file is made.
func heldAtEachFile(dir string, config Config, isWrittenOnce bool) (held []string) {
	app, names := constructs.NewApp(nil), []string{"a", "b"}
	for _, name := range names {
		constructs.NewManifest(constructs.NewStack(app, name, &constructs.StackConfig{Namespace: name}), name, &constructs.ManifestConfig{
			Manifest: map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]any{"key": "value"}},
		})
	}
	r := testenv.Must(Synthesize(app, &config))
	r.isWrittenOnce = isWrittenOnce
	var bodies []weak.Pointer[byte]
	for _, stack := range r.stacks {
		body := stack.Items[0].Packed
		if blocks := r.blocks[stack]; blocks != nil {
			body = blocks[len(blocks)-1].Manifest
		}
		bodies = append(bodies, weak.Make(unsafe.StringData(string(body))))
	}
	plan := r.plan(dir)
	for i := range plan.Files {
		write := plan.Files[i].Stream
		plan.Files[i].Stream = func(w io.Writer) error {
			// A pool keeps what it holds through one collection.
			runtime.GC()
			runtime.GC()
			now := ""
			for i, body := range bodies {
				if body.Value() != nil {
					now += names[i]
				}
			}
			held = append(held, now)
			return write(w)
		}
	}
	testenv.Must(outdir.Write(dir, plan))
	runtime.KeepAlive(r)
	return held
}

func TestAnObjectIsDroppedOnceItsLastFileIsWritten(t *testing.T) {
	for name, c := range map[string]struct {
		config Config
		want   []string
	}{
		"yaml":        {Config{}, []string{"ab", "b"}},
		"split":       {Config{Split: true}, []string{"ab", "b"}},
		"terraform":   {Config{Formats: []Format{Terraform}}, []string{"ab", "b"}},
		"hcl":         {Config{Formats: []Format{HCL}}, []string{"ab", "b"}},
		"two formats": {Config{Formats: []Format{JSON, YAML}}, []string{"ab", "ab", "ab", "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			testenv.Equal(t, heldAtEachFile(dir, c.config, true), c.want)
			// Now the files are there, and each is made only for its checksum.
			testenv.Equal(t, heldAtEachFile(dir, c.config, true), c.want)
			testenv.Equal(t, heldAtEachFile(dir, c.config, false), slices.Repeat([]string{"ab"}, len(c.want)))
		})
	}
}
