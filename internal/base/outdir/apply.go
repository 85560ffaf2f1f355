package outdir

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/purlin/purlin/internal/base/parallel"
)

// duringName is the ledger that holds while files are being replaced.
const duringName = ledgerName + ".next"

// apply makes the changes. It does all that can fail for lack of space or permission before it replaces any file.
func (c *changes) apply(root *os.Root) error {
	if len(c.write)+len(c.remove) == 0 && bytes.Equal(c.before.format(), c.after.format()) {
		return nil
	}
	c.sweep(root)
	if err := c.stageAll(root); err != nil {
		c.sweep(root)
		for _, file := range c.write {
			prune(root, file.Path)
		}
		return err
	}
	// Until the end, the ledger owns both the old files and the new.
	if err := root.Rename(duringName+stagedSuffix, ledgerName); err != nil {
		return err
	}
	for _, name := range c.remove {
		if err := root.Remove(name); err != nil {
			return err
		}
		prune(root, name)
	}
	for _, file := range c.write {
		if err := root.Rename(file.Path+stagedSuffix, file.Path); err != nil {
			return err
		}
	}
	return root.Rename(ledgerName+stagedSuffix, ledgerName)
}

func (c *changes) stageAll(root *os.Root) error {
	sums, errs := make([]string, len(c.write)), make([]error, len(c.write))
	parallel.Each(len(c.write), func(i int) {
		sums[i], errs[i] = stage(root, *c.write[i])
		c.write[i].dropContent()
	})
	for i, file := range c.write {
		if errs[i] != nil {
			return errs[i]
		}
		c.after[file.Path] = entry{owner: file.Owner, sums: sums[i : i+1]}
	}
	if _, err := stage(root, File{Path: duringName, Data: c.before.union(c.after).format()}); err != nil {
		return err
	}
	_, err := stage(root, File{Path: ledgerName, Data: c.after.format()})
	return err
}

func stage(root *os.Root, file File) (checksum string, err error) {
	if err := root.MkdirAll(path.Dir(file.Path), 0o777); err != nil {
		return "", err
	}
	// Output may hold secrets, so a file that the user has locked down stays so.
	mode := fs.FileMode(0o666)
	if info, err := root.Stat(file.Path); err == nil {
		mode = info.Mode().Perm()
	}
	staged, err := root.OpenFile(file.Path+stagedSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	checksum, err = copyTo(staged, file)
	return checksum, errors.Join(err, staged.Close())
}

// sweep removes staged files, this run's or those of a run that was killed.
// Any that it cannot remove, staging reports.
func (c *changes) sweep(root *os.Root) {
	folders := map[string]bool{".": true}
	for name := range c.before.union(c.after) {
		folders[path.Dir(name)] = true
	}
	for folder := range folders {
		entries, _ := fs.ReadDir(root.FS(), folder)
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), stagedSuffix) {
				_ = root.Remove(path.Join(folder, entry.Name()))
			}
		}
	}
}

// prune removes the folders above a file for as long as they are empty.
func prune(root *os.Root, name string) {
	for folder := path.Dir(name); folder != "." && root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
}
