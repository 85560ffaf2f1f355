package synth

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/outdir"
	"github.com/purlin/purlin/internal/base/parallel"
	"github.com/purlin/purlin/internal/output/manifests"
	"github.com/purlin/purlin/internal/output/tfsyntax"
	"github.com/purlin/purlin/internal/synthesis/pipeline"
	"github.com/purlin/purlin/internal/synthesis/tfmodel"
)

// File is one file of output.
type File struct {
	// Path is slash-separated, and relative to the output folder.
	Path   string
	Format Format
	Stack  string
	Data   []byte
}

// Files returns what Write would write. The path to a local Terraform module depends on the output folder, and is here
// that for Write(".").
func (r *Result) Files() []File {
	return parallel.Map(r.filesIn("."), func(file pendingFile) File {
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

func (r *Result) filesIn(dir string) []pendingFile {
	var files []pendingFile
	for _, format := range r.config.Formats {
		byStack := parallel.Map(r.stacks, func(stack *pipeline.Stack) []pendingFile { return r.filesOf(dir, format, stack) })
		files = append(files, slices.Concat(byStack...)...)
	}
	return files
}

func (r *Result) filesOf(dir string, format Format, stack *pipeline.Stack) []pendingFile {
	base := path.Join(string(format), stack.Name)
	file := File{Path: base + "." + string(format), Format: format, Stack: stack.Name}
	switch {
	case format == Terraform:
		file.Path = base + "/main.tf.json"
	case format == HCL:
		file.Path = base + "/main.tf"
	case r.config.Split || r.config.Kustomize:
		return r.objectFiles(base, format, stack)
	}
	return []pendingFile{{file, r.render(filepath.Join(dir, base), format, stack)}}
}

// objectFiles gives each object a file in the folder base.
func (r *Result) objectFiles(base string, format Format, stack *pipeline.Stack) []pendingFile {
	objects, write := stack.Objects(), manifests.YAML[jsonvalue.Packed]
	if format == JSON {
		write = manifests.JSON
	}
	named := func(name string, data func() []byte) pendingFile {
		return pendingFile{File{Path: base + "/" + name, Format: format, Stack: stack.Name}, func(w io.Writer) error {
			_, err := w.Write(data())
			return err
		}}
	}
	files, names := make([]pendingFile, len(objects)), make([]string, len(objects))
	parallel.Each(len(objects), func(i int) {
		if r.config.Kustomize {
			names[i] = manifests.StableName(objects[i].ID) + "." + string(format)
		} else {
			names[i] = splitName(i, len(objects), objects[i]) + "." + string(format)
		}
		object := r.marks.Object(objects[i])
		files[i] = named(names[i], func() []byte { return write(object) })
	})
	if r.config.Kustomize {
		files = append(files, named("kustomization.yaml", func() []byte { return manifests.Kustomization(names) }))
	}
	return files
}

// splitName starts with the position, which keeps the order and tells apart
// the names that differ only in what a file name cannot hold.
func splitName(i, count int, item *pipeline.Item) string {
	parts := slices.DeleteFunc([]string{item.ID.Kind, item.ID.Namespace, item.ID.Name}, func(part string) bool { return part == "" })
	name := tfmodel.Clean(strings.ToLower(strings.Join(parts, "_")), '_')
	return fmt.Sprintf("%0*d_%s", max(4, len(strconv.Itoa(count))), i+1, name[:min(len(name), 150)])
}

// render returns the function that writes one file, which is to lie in dir.
func (r *Result) render(dir string, format Format, stacks ...*pipeline.Stack) func(io.Writer) error {
	switch format {
	case Terraform:
		return tfsyntax.JSON(r.planner.Place(r.blocks[stacks[0]], dir, false))
	case HCL:
		return tfsyntax.HCL(r.planner.Place(r.blocks[stacks[0]], dir, true))
	}
	var objects []jsonvalue.Packed
	for _, stack := range stacks {
		objects = slices.Grow(objects, len(stack.Items))
		for _, item := range stack.Objects() {
			objects = append(objects, r.marks.Object(item))
		}
	}
	if format == JSON {
		return func(w io.Writer) error { return manifests.WriteJSON(w, objects) }
	}
	return func(w io.Writer) error { return manifests.WriteYAML(w, objects) }
}

// Print writes the result to w, in its one format. Several stacks become one
// stream or List, which fails if an object is in two of them. Terraform needs a single stack.
func (r *Result) Print(w io.Writer) error {
	switch format := r.config.Formats[0]; {
	case len(r.config.Formats) > 1:
		return usageError("only one format can be printed; use --out for several")
	case r.config.Split:
		return usageError("--split needs --out")
	case r.config.Kustomize:
		return usageError("--kustomize needs --out")
	case format.isTerraform() && len(r.stacks) != 1:
		return usageError(fmt.Sprintf("printing %s needs a single stack, but there are %d; use --stack or --out", format, len(r.stacks)))
	}
	if repeats := manifests.Repeats(r.app, r.stacks); len(repeats) > 0 {
		return repeats
	}
	if r.config.Formats[0].isTerraform() {
		if err := r.noteNeighbours(r.stacks[0]); err != nil {
			return err
		}
	}
	write := r.render(".", r.config.Formats[0], r.stacks...)
	r.handOver()
	return write(w)
}

// handOver leaves each object to the pending files that hold it, so that it is freed once the last of them is written.
func (r *Result) handOver() {
	if r.isWrittenOnce {
		r.app.DropObjects()
		r.planner, r.blocks, r.marks = nil, nil, nil
	}
}

// noteNeighbours warns that a printed stack has no folder yet, from which to find the local state of others.
func (r *Result) noteNeighbours(stack *pipeline.Stack) error {
	files := r.planner.Neighbours(stack)
	if len(files) == 0 {
		return nil
	}
	r.app.Report(stack.Node, finding.Warnf(finding.TerraformSurprise, "",
		"reads %s, so it must be saved in a folder beside those of the other stacks; --out lays them out so", strings.Join(files, ", ")))
	return r.judge()
}

// Write brings dir up to date. It replaces files atomically, and removes those
// of its own that these stacks and formats no longer make; dir/.purlin-ledger
// says which are its own. On an error, what was there stays. A stale file that
// it has to keep is added to Warnings.
func (r *Result) Write(dir string) error {
	plan := r.plan(dir)
	plan.Approve = func(kept []outdir.Kept) error { return r.noteKept(kept, nil) }
	_, err := outdir.Write(dir, plan)
	return err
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

// plan names each file's owner in the ledger as <format>:<stack>.
func (r *Result) plan(dir string) outdir.Plan {
	chosen := map[string]bool{}
	for _, stack := range r.stacks {
		chosen[stack.Name] = true
	}
	plan := outdir.Plan{
		Covers: func(owner string) bool {
			format, stack, _ := strings.Cut(owner, ":")
			return slices.Contains(r.config.Formats, Format(format)) && (r.isWholeApp || chosen[stack])
		},
		KeepIfFolderHasOtherFiles: func(owner string) bool {
			format, _, _ := strings.Cut(owner, ":")
			return Format(format).isTerraform()
		},
	}
	for _, file := range r.filesIn(dir) {
		plan.Files = append(plan.Files, outdir.File{Path: file.Path, Owner: string(file.Format) + ":" + file.Stack, Stream: file.write})
	}
	r.handOver()
	return plan
}
