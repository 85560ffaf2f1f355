package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/check/celrules"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/impact"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/load/input"
	"github.com/purlin/purlin/internal/tools/diff"
	"github.com/purlin/purlin/internal/tools/live"
	"github.com/purlin/purlin/internal/tools/program"
	"github.com/purlin/purlin/internal/tools/stacks"
)

type diffFlags struct {
	crds, existing, stacks, allowed *[]string
	format, failOn, colour, with    *choice
	base                            string
	isLive                          bool
	cluster                         live.Cluster
}

func newDiff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [flags] {OLD NEW | --base REV | --live NEW}",
		Short: "Compare two versions of the output, and rate each change",
		Long: `Diff reads manifests, Terraform, output folders and snapshots. Stack by stack, it
matches objects by group, kind, namespace and name, and shows the fields that
differ, with secrets hidden. It rates each change by its effect:

  none       nothing below
  access     who can do or reach what changes
  disrupts   it can cause an outage, or weakens what protects data
  immutable  it is refused, or never takes effect
  unknown    Purlin cannot rule out that data is deleted
  destroys   data is deleted, or an empty resource takes its place

--fail-on fails on that risk and those below it; destroys also fails on unknown.

With --base, diff runs the program in this folder as it was at a git revision,
and as it is now. With --live, OLD is what a cluster holds, read with kubectl get.`,
		Example: `  purlin diff --base main --fail-on disrupts --allow Deployment/report
  purlin diff --format markdown old/dist dist
  go run . | purlin diff --live --context prod --selector app=shop -`,
	}
	flags := &diffFlags{
		crds:     addCRDs(cmd),
		existing: addExisting(cmd),
		stacks:   cmd.Flags().StringSlice("stack", nil, "compare only the stacks with these `names`"),
		allowed:  cmd.Flags().StringArray("allow", nil, "approve the change to the object `KIND/NAME`; may be repeated"),
		format:   addChoice(cmd, "format", "how to print the changes", "text", "json", "markdown"),
		failOn:   addChoice(cmd, "fail-on", "exit 1 only for changes of this risk or worse", append([]string{"any"}, impact.Risks...)...),
		colour:   addChoice(cmd, "color", "when to use colour", "auto", "always", "never"),
		with:     addChoice(cmd, "with", "with --base, the tool that applies the output", "auto", "kubectl", "terraform", "tofu"),
	}
	cmd.Flags().StringVar(&flags.base, "base", "", "compare the program with itself at the git revision `REV`")
	cmd.Flags().BoolVar(&flags.isLive, "live", false, "compare NEW with the cluster")
	cmd.Flags().StringVar(&flags.cluster.Context, "context", "", "with --live, the `name` of kubectl's context")
	cmd.Flags().StringVarP(&flags.cluster.Selector, "selector", "l", "", "with --live, find removed objects by these `labels`")
	cmd.Args, cmd.RunE = withUsage(flags.fit), flags.run
	return cmd
}

func (f *diffFlags) fit(cmd *cobra.Command, paths []string) error {
	switch hasBase := cmd.Flags().Changed("base"); {
	case !f.isLive && f.cluster != live.Cluster{}:
		return errors.New("--context and --selector need --live")
	case !hasBase && cmd.Flags().Changed("with"):
		return errors.New("--with needs --base")
	case hasBase && (f.isLive || len(paths) > 0 || f.base == ""):
		return errors.New("--base takes a revision and runs the program in this folder, so it goes with no PATH and no --live")
	case hasBase:
		return nil
	case f.isLive:
		return cobra.ExactArgs(1)(cmd, paths)
	}
	return cobra.ExactArgs(2)(cmd, paths)
}

func (f *diffFlags) run(cmd *cobra.Command, paths []string) error {
	if err := stdinOnce(cmd, paths, *f.crds, *f.existing); err != nil {
		return err
	}
	if f.base != "" {
		scratch, err := os.MkdirTemp("", "purlin-diff-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		if paths, err = f.synthesize(cmd.Context(), scratch, cmd.ErrOrStderr()); err != nil {
			return err
		}
	}
	kinds, faults := readCRDs(cmd, *f.crds)
	existing := readExisting(cmd, *f.existing)
	faults = append(faults, existing.Findings...)
	var sides []stacks.Side
	for _, path := range paths {
		side := stacks.Read(path, cmd.InOrStdin())
		remark(cmd, side.Remarks...)
		sides, faults = append(sides, side), append(faults, side.Faults...)
	}
	// An object that could not be read would pass for one that was removed.
	if len(faults) > 0 {
		remark(cmd, faults...)
		return statusUnusable
	}
	known := schemasOf(kinds, sides, existing.Documents)
	paired, err := f.pair(cmd.Context(), sides, known)
	if err != nil {
		return err
	}
	remark(cmd, slices.Concat(paired.Remarks, paired.Gaps)...)
	if len(paired.Faults) > 0 {
		remark(cmd, paired.Faults...)
		return statusUnusable
	}
	options := diff.Options{Known: known, Rules: celrules.Compile}
	for _, document := range existing.Documents {
		options.Existing = append(options.Existing, document.Object)
	}
	if err := f.report(cmd, diff.Compare(paired.Pairs, options)); err != nil {
		return err
	}
	if cmd.Flags().Changed("fail-on") && len(paired.Gaps) > 0 {
		return errors.New("--fail-on cannot pass, since removals could not all be looked for")
	}
	return nil
}

// synthesize returns the output folders of the base and of the working tree.
func (f *diffFlags) synthesize(ctx context.Context, scratch string, warnings io.Writer) ([]string, error) {
	current := program.Program{Dir: "."}
	base, err := current.At(ctx, f.base, scratch)
	if err != nil {
		return nil, err
	}
	versions := []struct {
		program.Program
		name     string
		warnings io.Writer
	}{{current, "the program in this folder", warnings}, {base, "the base, " + f.base + ",", io.Discard}}
	format := "yaml"
	for _, version := range versions {
		usesTerraform, err := version.UsesTerraform(ctx)
		if err != nil {
			return nil, fmt.Errorf("nothing was compared, since %s %w", version.name, err)
		}
		if f.with.value != "kubectl" && (usesTerraform || f.with.value != "auto") {
			format = "terraform"
		}
	}
	var paths []string
	for i, version := range versions {
		out := filepath.Join(scratch, fmt.Sprint("out", i))
		if _, err := version.Synthesize(ctx, scratch, format, out, version.warnings); err != nil {
			return nil, fmt.Errorf("nothing was compared, since %s %w", version.name, err)
		}
		paths = slices.Insert(paths, 0, out)
	}
	return paths, nil
}

func (f *diffFlags) pair(ctx context.Context, sides []stacks.Side, known catalog.Set) (stacks.Paired, error) {
	if !f.isLive {
		return stacks.Pair(sides[0], sides[1], *f.stacks, known), nil
	}
	targets, faults := stacks.Targets(sides[0], *f.stacks, known)
	paired := stacks.Paired{Faults: faults}
	if len(faults) > 0 {
		return paired, nil
	}
	if !slices.ContainsFunc(targets, func(t stacks.Target) bool { return len(t.Stack.Objects) > 0 }) && f.cluster.Selector == "" {
		return paired, errors.New("found no object to look for in the cluster; pass the manifests that you would apply")
	} else if len(targets) > 1 && f.cluster.Context != "" {
		return paired, errors.New("the stacks go to several clusters, and --context names one; leave it out, or choose stacks with --stack")
	}
	for _, target := range targets {
		cluster := live.Reader{Cluster: f.cluster}
		cluster.Context = cmp.Or(cluster.Context, target.Context)
		compared, err := cluster.Compare(ctx, target.Stack, known)
		if err != nil {
			return paired, err
		}
		if len(targets) > 1 {
			compared.Pair.Name = cmp.Or(target.Context, "(current context)")
		}
		paired.Pairs, paired.Remarks = append(paired.Pairs, compared.Pair), append(paired.Remarks, compared.Remarks...)
		paired.Gaps = slices.Compact(append(paired.Gaps, compared.Gaps...))
	}
	return paired, nil
}

// schemasOf adds the CRDs of the sides, and then the existing ones, to the given kinds. The new side's come first, since the update
// is checked by them.
func schemasOf(given []*schema.Kind, sides []stacks.Side, existing []*input.Document) catalog.Set {
	known := setOf(given)
	add := func(documents []*input.Document) {
		for key, kinds := range check.KindsOf(nil, documents) {
			known[key] = append(known[key], kinds...)
		}
	}
	for _, side := range slices.Backward(sides) {
		add(side.Documents())
	}
	add(existing)
	return known
}

func (f *diffFlags) report(cmd *cobra.Command, changes []diff.Change) error {
	unused, err := diff.Allow(changes, *f.allowed)
	if err != nil {
		return err
	}
	for _, name := range unused {
		remark(cmd, "--allow "+name+" matches no change")
	}
	var text string
	switch f.format.value {
	case "json":
		text = diff.JSON(changes)
	case "markdown":
		text = diff.Markdown(changes)
	default:
		fitsColour := isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == ""
		text = diff.Text(changes, f.colour.value == "always" || f.colour.value == "auto" && fitsColour)
		defer remark(cmd, diff.Summary(changes))
	}
	if err := printResult(cmd, text); err != nil {
		return err
	}
	if diff.Fails(changes, impact.Risk(max(0, slices.Index(impact.Risks, f.failOn.value)))) {
		return statusFound
	}
	return nil
}
