// Package outdir keeps a folder's generated files up to date, and touches no
// other. A ledger in the folder lists the files that were written, with their
// checksums. New content is staged first and then renamed into place, so a
// failure leaves the old output, and a kill leaves each file whole.
package outdir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/base/jsonvalue"
)

// stagedSuffix ends the name of a file that is not yet in place.
const stagedSuffix = ".purlin-tmp"

// File is a file to write.
type File struct {
	// Path is slash-separated, and relative to the folder.
	Path string
	// Owner is a label that the ledger keeps, so that a later run can tell whether it may remove the file.
	Owner string
	Data  []byte
	// Stream, if set, takes the place of Data, so that a large file is never held whole. It is called twice for a file that is there
	// and has changed. No write of it may end between a CR and an LF.
	Stream func(io.Writer) error
}

func (f *File) dropContent() { f.Data, f.Stream = nil, nil }

func (f *File) writeTo(w io.Writer) error {
	if f.Stream != nil {
		return f.Stream(w)
	}
	_, err := w.Write(f.Data)
	return err
}

// Plan is what a folder should hold.
type Plan struct {
	Files []File
	// Covers reports whether this run generates all of an owner's files, and so may remove those that are not in Files.
	Covers func(owner string) bool
	// KeepIfFolderHasOtherFiles, if set, reports whether an owner's stale file must be kept while its folder holds
	// anything else, such as Terraform state.
	KeepIfFolderHasOtherFiles func(owner string) bool
	// Approve, if set, sees the stale files that would be kept. If it returns an error, Write changes nothing.
	Approve func([]Kept) error
}

// Kept is a stale file that was not removed.
type Kept struct{ Path, Reason string }

func (k Kept) String() string { return k.Path + " is no longer generated, but stays: " + k.Reason }

// changes is the difference between a folder and a plan.
type changes struct {
	before, after ledger
	write         []*File
	remove        []string
	kept          []Kept
	// foreign lists files in the way that the ledger does not know.
	foreign []string
}

// Check returns the files that Write would write or remove. Like Write, it uses up the plan.
func Check(dir string, plan Plan) (outdated []string, kept []Kept, err error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		for _, file := range plan.Files {
			outdated = append(outdated, file.Path)
		}
		return outdated, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	c, err := compare(root, plan)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range c.write {
		outdated = append(outdated, file.Path)
	}
	return append(outdated, c.remove...), c.kept, nil
}

// Write brings the folder up to date, waiting for any other run that is doing so. It uses up the plan: a file's content is
// dropped as soon as that is staged, or is found to be there already.
func Write(dir string, plan Plan) ([]Kept, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	unlock, err := lock(dir)
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	defer unlock()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	c, err := compare(root, plan)
	if err != nil {
		return nil, err
	}
	if plan.Approve != nil {
		if err := plan.Approve(c.kept); err != nil {
			return nil, err
		}
	}
	if len(c.foreign) > 0 {
		return nil, fmt.Errorf("%s is in the way, and %s does not list it as generated; move or delete it",
			filepath.Join(dir, c.foreign[0]), ledgerName)
	}
	if err := c.apply(root); err != nil {
		return nil, fmt.Errorf("write to %s: %w", dir, err)
	}
	return c.kept, nil
}

// Owned returns the files of one owner that the ledger lists.
func Owned(dir, owner string) ([]string, error) {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	entries, err := readLedger(root)
	return slices.DeleteFunc(jsonvalue.Keys(entries), func(name string) bool { return entries[name].owner != owner }), err
}

func compare(root *os.Root, plan Plan) (*changes, error) {
	before, err := readLedger(root)
	if err != nil {
		return nil, err
	}
	c := &changes{before: before, after: ledger{}}
	byFoldedCase := map[string]string{}
	for name := range before {
		byFoldedCase[strings.ToLower(name)] = name
	}
	for i := range plan.Files {
		file := &plan.Files[i]
		current, err := currentChecksum(root, file.Path)
		if err != nil {
			return nil, err
		}
		if current == "" {
			// There is nothing to compare it with, so its checksum can wait until it is staged.
			c.after[file.Path], c.write = entry{owner: file.Owner}, append(c.write, file)
			continue
		}
		sum, _ := copyTo(io.Discard, *file) // Discard takes every write.
		c.after[file.Path] = entry{owner: file.Owner, sums: []string{sum}}
		// A name that changed only in case still counts as listed, since some file systems ignore case.
		former, listed := byFoldedCase[strings.ToLower(file.Path)]
		if current != sum || listed && former != file.Path {
			c.write = append(c.write, file)
		} else {
			file.dropContent()
		}
		if current != sum && !listed {
			c.foreign = append(c.foreign, file.Path)
		}
	}
	for _, name := range jsonvalue.Keys(before) {
		if _, wanted := c.after[name]; !wanted {
			if err := c.judgeStale(root, plan, name); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func (c *changes) judgeStale(root *os.Root, plan Plan, name string) error {
	listed := c.before[name]
	if !plan.Covers(listed.owner) {
		c.after[name] = listed
		return nil
	}
	current, err := currentChecksum(root, name)
	if err != nil || current == "" {
		return err
	}
	reason := ""
	if !slices.Contains(listed.sums, current) {
		reason = "it was edited since; delete it yourself"
	} else if plan.KeepIfFolderHasOtherFiles != nil && plan.KeepIfFolderHasOtherFiles(listed.owner) {
		beside, err := fs.ReadDir(root.FS(), path.Dir(name))
		if err != nil {
			return err
		}
		if len(beside) > 1 {
			reason = "other files, perhaps state, lie beside it; destroy or forget its resources, then delete the folder"
		}
	}
	if reason == "" {
		c.remove = append(c.remove, name)
	} else {
		c.after[name] = listed
		c.kept = append(c.kept, Kept{filepath.Join(root.Name(), name), reason})
	}
	return nil
}

// currentChecksum returns "" for a file that does not exist, and refuses links on the way to it.
func currentChecksum(root *os.Root, name string) (string, error) {
	for end := range len(name) + 1 {
		if end < len(name) && name[end] != '/' {
			continue
		}
		info, err := root.Lstat(name[:end])
		at := filepath.Join(root.Name(), name[:end])
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return "", nil
		case err != nil:
			return "", err
		case info.Mode()&fs.ModeSymlink != 0:
			return "", fmt.Errorf("%s is a symbolic link, which Purlin does not write through; remove it", at)
		case end < len(name) && !info.IsDir():
			return "", fmt.Errorf("%s is in the way: it should be a folder", at)
		case end == len(name) && !info.Mode().IsRegular():
			return "", fmt.Errorf("%s is in the way: it should be a file", at)
		}
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return "", err
	}
	return copyTo(io.Discard, File{Data: data})
}
