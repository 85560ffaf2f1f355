// Command purlin generates constructs for CRDs, and validates, imports, compares,
// applies and explains Kubernetes manifests. Run purlin --help for its commands.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/load/crd"
	"github.com/purlin/purlin/internal/load/input"
)

// status ends a command that has already said what there is to say.
type status int

const (
	statusFound    status = 1
	statusUnusable status = 2
)

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	err := newRoot().Execute()
	if code, ok := errors.AsType[status](err); ok {
		os.Exit(int(code))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "purlin:", err)
		os.Exit(int(statusUnusable))
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "purlin",
		Short: "Typed Go constructs for Kubernetes and Config Connector",
		Long: `Purlin turns Go programs into Kubernetes manifests and Terraform. This command
starts such programs, generates their types, checks manifests, and applies them.

A PATH is a file, a folder to search recursively, or - for standard input.
Exit status: 0 if all is well, 1 if errors or differences were found, 2 for bad
usage or unreadable input.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(newInit(), newGen(), newValidate(), newImport(), newDiff(), newExplain())
	root.AddCommand(newApply(), newStatus(), newDestroy(), &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return printResult(cmd, "purlin "+version()+"\n") },
	})
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s", err, cmd.UseLine())
}

// withUsage adds the usage line to what is wrong with the arguments.
func withUsage(fits cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := fits(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}

// choice is a flag that takes one of some words, of which the first is the default.
type choice struct {
	value   string
	allowed []string
}

func addChoice(cmd *cobra.Command, name, usage string, allowed ...string) *choice {
	c := &choice{value: allowed[0], allowed: allowed}
	cmd.Flags().Var(c, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("use one of " + strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

func addOut(cmd *cobra.Command, usage string) *string {
	out := cmd.Flags().String("out", "", usage)
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *out == "" {
			return usageError(cmd, errors.New("--out is required"))
		}
		return nil
	}
	return out
}

func addCRDs(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("crd", nil, "also use the CRDs at this `PATH`; may be repeated")
}

func addExisting(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("existing", nil, "check against the objects at this `PATH`, which the cluster has; may be repeated")
}

func printResult(cmd *cobra.Command, text string) error {
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func remark[T string | finding.Finding](cmd *cobra.Command, lines ...T) {
	for _, line := range lines {
		cmd.PrintErrln(line)
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"
}

// read reads the objects at paths that are meant to be applied, and prints the remarks.
func read(cmd *cobra.Command, paths []string) input.Result {
	result := input.ReadPaths(paths, cmd.InOrStdin()).WithoutLocalConfig()
	remark(cmd, result.Remarks...)
	return result
}

// readExisting reads the objects of --existing. It warns of none, since a failed export would pass for a cluster with no rules.
func readExisting(cmd *cobra.Command, paths []string) input.Result {
	existing := read(cmd, paths)
	if len(paths) > 0 && len(existing.Documents)+len(existing.Findings) == 0 {
		existing.Findings = finding.List{finding.Warnf(finding.EmptyInclude, "",
			"found no object in %s, so nothing is checked against it; check what makes it", strings.Join(paths, ", "))}
	}
	return existing
}

// stdinOnce refuses to read standard input twice, which would find it empty.
func stdinOnce(cmd *cobra.Command, paths ...[]string) error {
	all := slices.Concat(paths...)
	if first := slices.Index(all, input.Stdin); first >= 0 && slices.Contains(all[first+1:], input.Stdin) {
		return usageError(cmd, errors.New("only one PATH can be -"))
	}
	return nil
}

// readCRDs returns the good CRDs at paths, and what is wrong with the rest.
func readCRDs(cmd *cobra.Command, paths []string) ([]*schema.Kind, finding.List) {
	// A CRD that is marked as local configuration is still a schema.
	result := input.ReadPaths(paths, cmd.InOrStdin())
	remark(cmd, result.Remarks...)
	kinds, faults := crd.Collect(result.Documents)
	faults = append(result.Findings, faults...)
	if len(paths) > 0 && len(kinds)+len(faults) == 0 {
		faults = append(faults, finding.Errorf(finding.Unreadable, "", "found no CustomResourceDefinition in %s", strings.Join(paths, ", ")))
	}
	return kinds, faults
}

func setOf(kinds []*schema.Kind) catalog.Set {
	set := catalog.Set{}
	for _, kind := range kinds {
		set.Add(kind)
	}
	return set
}

// statusOf returns nil if the findings hold no error.
func statusOf(findings finding.List) error {
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == finding.Unreadable }) {
		return statusUnusable
	} else if len(findings.Only(finding.Error)) > 0 {
		return statusFound
	}
	return nil
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
