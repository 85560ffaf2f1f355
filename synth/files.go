package synth

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/outdir"
	"github.com/purlin/purlin/internal/base/parallel"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/load/record"
	"github.com/purlin/purlin/internal/output"
	"github.com/purlin/purlin/internal/synthesis/pipeline"
)

// File is one file of output.
type File struct {
	// Path is slash-separated, and relative to the output folder.
	Path   string
	Format Format
	Stack  string
	Data   []byte
}

// Files returns the stacks' files, as Write would write them. The path to a local Terraform module depends on the output
// folder, and is here that for Write(".").
func (r *Result) Files() []File {
	files, _ := r.filesIn(".")
	return parallel.Map(files, func(file pendingFile) File {
		var data bytes.Buffer
		_ = file.write(&data) // A buffer takes every write.
		file.Data = data.Bytes()
		return file.File
	})
}

// pendingFile is a file whose data is made as it is written.
type pendingFile struct {
	File
	write func(io.Writer) error
}

// filesIn returns the stacks' files for an output folder, and their records.
func (r *Result) filesIn(dir string) (files []pendingFile, records []outdir.File) {
	positions := map[*pipeline.Stack]int{}
	for i, stack := range r.app.Stacks {
		positions[stack] = i + 1
	}
	for _, format := range r.config.Formats {
		stacks, folder := r.stacksIn(format), string(format)
		byStack, roots := make([][]output.File, len(stacks)), make([]string, len(stacks))
		parallel.Each(len(stacks), func(i int) { byStack[i], roots[i] = r.formats[format].Files(stacks[i], filepath.Join(dir, folder)) })
		for i, stack := range stacks {
			for _, file := range byStack[i] {
				files = append(files, pendingFile{File{Path: folder + "/" + file.Path, Format: format, Stack: stack.Name}, file.Write})
			}
			entry := record.Stack{
				Name: stack.Name, Format: folder, Path: folder + "/" + roots[i], Context: token.Display(stack.Context),
				After: namesOf(stack.After), Position: positions[stack],
			}
			records = append(records, recordFile(entry, stack))
		}
	}
	return files, records
}

// recordFile adds the order within the stack only as the file is made, which is side by side with the stack's own.
func recordFile(entry record.Stack, stack *pipeline.Stack) outdir.File {
	return outdir.File{Path: entry.File(), Owner: "record:" + entry.Format + ":" + entry.Name, Stream: func(w io.Writer) error {
		if !Format(entry.Format).isTerraform() {
			entry.Order, entry.Kept = stack.Order(), stack.Kept()
		}
		return entry.Write(w)
	}}
}

// Print writes the result to w, in its one format. Several stacks become one
// stream or List that marks them, which fails if an object is in two of them. Terraform needs a single stack.
func (r *Result) Print(w io.Writer) error {
	if len(r.config.Formats) > 1 {
		return usageError("only one format can be printed; use --out for several")
	}
	write, err := r.formats[r.config.Formats[0]].Stream(r.stacksIn(r.config.Formats...))
	if err != nil {
		return err
	}
	if err := r.collectFindings(); err != nil {
		return err
	}
	return write(w)
}

// Write brings dir up to date. It replaces files atomically, and removes those
// of its own that these stacks and formats no longer make; dir/.purlin-ledger
// says which are its own, and dir/.purlin-stacks records each stack's cluster and order. On an error, what was there
// stays. A stale file that it has to keep is added to Warnings.
func (r *Result) Write(dir string) error {
	plan := r.plan(dir)
	plan.Approve = func(kept []outdir.Kept) error { return r.noteKept(kept, nil) }
	_, err := outdir.Write(dir, plan)
	return err
}

// writeSites tells the purlin command the objects' Go lines, if it is what runs the program.
func (r *Result) writeSites() error {
	name := os.Getenv(record.SitesVariable)
	if name == "" {
		return nil
	}
	var sites []record.Site
	for _, stack := range r.stacks {
		sites = append(sites, stack.Sites()...)
	}
	data, _ := json.Marshal(sites) // Strings and numbers always encode.
	return os.WriteFile(name, data, 0o600)
}

// Check returns the files in dir that Write would add, change or remove.
func (r *Result) Check(dir string) (outdated []string, err error) {
	outdated, kept, err := outdir.Check(dir, r.plan(dir))
	return outdated, r.noteKept(kept, err)
}

func (r *Result) noteKept(kept []outdir.Kept, err error) error {
	for _, file := range kept {
		if warning := finding.Warnf(finding.FileKept, "", "%s", file); !slices.Contains(r.Warnings, warning) && !r.app.Acknowledges(warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
	if err == nil && r.config.Strict && len(r.Warnings) > 0 {
		return r.Warnings
	}
	return err
}

// plan names each file's owner in the ledger as <format>:<stack>, and that of a record as record:<format>:<stack>.
func (r *Result) plan(dir string) outdir.Plan {
	chosen := map[string]bool{}
	for _, stack := range r.stacks {
		chosen[stack.Name] = true
	}
	plan := outdir.Plan{
		Covers: func(owner string) bool {
			format, stack, _ := strings.Cut(strings.TrimPrefix(owner, "record:"), ":")
			return slices.Contains(r.config.Formats, Format(format)) && (r.isWholeApp || chosen[stack])
		},
		KeepIfFolderHasOtherFiles: func(owner string) bool {
			format, _, _ := strings.Cut(owner, ":")
			return Format(format).isTerraform()
		},
	}
	files, records := r.filesIn(dir)
	plan.Files = records
	for _, file := range files {
		plan.Files = append(plan.Files, outdir.File{Path: file.Path, Owner: string(file.Format) + ":" + file.Stack, Stream: file.write})
	}
	return plan
}
