// Package record is what an output folder says of its stacks: where each one's files lie, which cluster it goes to, and
// what it comes after. The commands diff, apply, status and destroy read it.
//
// Each stack has a file .purlin-stacks/<format>/<stack>, so that writing one stack leaves the others' records alone. It
// holds no Go lines, which would change at every edit.
package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/base/toposort"
)

const (
	// Folder holds the records, below the output folder.
	Folder  = ".purlin-stacks"
	version = "purlin-stack 1"
)

// Stack is one stack in one format.
type Stack struct {
	Name string `json:"name"`
	// Format is yaml, json, terraform or hcl.
	Format string `json:"format"`
	// Path is the stack's file or folder, with slashes, from the output folder.
	Path string `json:"path"`
	// Context names its cluster in a kubeconfig. It is empty for kubectl's current context. Where only Terraform will know
	// it, it has ${...} in place of each expression.
	Context string `json:"context,omitempty"`
	// After lists the stacks to apply first. One that has nothing in this format has no record.
	After []string `json:"after,omitempty"`
	// Position is its place among the app's stacks when it was written. It orders those that After does not.
	Position int `json:"position"`
	// Order has the edges within the stack, and Kept the objects with PreventDestroy. Both go by [Key]. Terraform's formats
	// need neither, since their files say the same.
	Order map[string]Edges `json:"order,omitempty"`
	Kept  []string         `json:"kept,omitempty"`
}

type file struct {
	Version string `json:"version"`
	Stack
}

// File returns the record's path from the output folder.
func (s Stack) File() string { return path.Join(Folder, s.Format, s.Name) }

// Write writes the record's content.
func (s Stack) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(file{version, s})
}

// Read returns the stacks of an output folder: by format, and then in the order to apply them. A folder with no records, as
// older releases wrote, has none.
func Read(dir string) ([]Stack, error) {
	var stacks []Stack
	err := fs.WalkDir(os.DirFS(dir), Folder, func(name string, entry fs.DirEntry, err error) error {
		// No stack's name starts with a dot, and what an editor or a file manager leaves behind does.
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		stack, err := readFile(filepath.Join(dir, name))
		if expected := stack.File(); err == nil && expected != name {
			err = fmt.Errorf("it is the record of %s", expected)
		}
		if err != nil {
			//nolint:errorlint // A missing record is not a missing folder.
			return fmt.Errorf("%s: %v; write the folder again with --out", filepath.Join(dir, name), err)
		}
		stacks = append(stacks, stack)
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return inOrder(stacks)
}

func readFile(name string) (Stack, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return Stack{}, err
	}
	var f file
	switch err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &f); {
	case err != nil:
		return Stack{}, err
	case f.Version != version:
		return Stack{}, fmt.Errorf("its version is %q, and this release reads %q", f.Version, version)
	case !filepath.IsLocal(filepath.FromSlash(f.Path)):
		return Stack{}, fmt.Errorf("its path %q leads out of the folder", f.Path)
	}
	return f.Stack, nil
}

func inOrder(stacks []Stack) ([]Stack, error) {
	slices.SortFunc(stacks, func(a, b Stack) int {
		return cmp.Or(cmp.Compare(a.Format, b.Format), cmp.Compare(a.Position, b.Position), cmp.Compare(a.Name, b.Name))
	})
	indexes := map[[2]string]int{}
	for i, stack := range stacks {
		indexes[[2]string{stack.Format, stack.Name}] = i
	}
	edges := make([][]toposort.Edge[struct{}], len(stacks))
	for i, stack := range stacks {
		for _, name := range stack.After {
			if to, found := indexes[[2]string{stack.Format, name}]; found {
				edges[i] = append(edges[i], toposort.Edge[struct{}]{To: to})
			}
		}
	}
	order, cycles := toposort.Sort(edges)
	if len(cycles) > 0 {
		return nil, fmt.Errorf("the stack %s is recorded as coming after itself, so the folder mixes stacks of several runs; "+
			"write all of it again with --out", stacks[cycles[0].Vertices[0]].Name)
	}
	var sorted []Stack
	for _, i := range order {
		sorted = append(sorted, stacks[i])
	}
	return sorted, nil
}
