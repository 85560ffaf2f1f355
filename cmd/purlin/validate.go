package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	_ "github.com/purlin/purlin/constructs/admission/podsecurity" // The command links every evaluator.
	_ "github.com/purlin/purlin/constructs/admission/policy"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/check/celrules"
	"github.com/purlin/purlin/internal/check/report"
)

func newValidate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate [flags] PATH...",
		Short: "Check manifests as an API server would, without one",
		Long: `Validate reports, with file and line, what an API server would refuse (errors)
and what it would accept but is likely wrong (warnings). It knows every Config
Connector kind, and the kinds of the CRDs in its input and in any --crd.

It checks each object against the Pod Security labels, LimitRanges, quotas and
admission policies among its input and in any --existing.`,
		Example: `  purlin validate manifests/
  purlin validate --existing exported/ manifests/
  helm template ./chart | purlin validate --crd crds/ --format json -`,
		Args: withUsage(cobra.MinimumNArgs(1)),
	}
	crds := addCRDs(cmd)
	existingPaths := addExisting(cmd)
	format := addChoice(cmd, "format", "how to print the findings", "text", "json", "sarif", "github")
	strict := cmd.Flags().Bool("strict", false, "fail on warnings too")
	ignored := addIgnore(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := stdinOnce(cmd, paths, *crds, *existingPaths); err != nil {
			return err
		}
		kinds, crdFaults := readCRDs(cmd, *crds)
		result := read(cmd, paths)
		existing := readExisting(cmd, *existingPaths)
		existing.Findings = slices.DeleteFunc(existing.Findings, func(f finding.Finding) bool {
			return f.Code == finding.EmptyInclude && ignored.list.Cover(f)
		})
		// A CRD among the inputs will take the place of the cluster's.
		known := check.KindsOf(kinds, result.Documents)
		for kind, schemas := range check.KindsOf(nil, existing.Documents) {
			known[kind] = append(known[kind], schemas...)
		}
		checked := check.New(check.Target{Kinds: known, Rules: celrules.Compile}).
			For(check.Input{Among: "among the inputs", NoSchemaRemedy: "pass its CRD with --crd"}).
			Files(check.Files{Documents: result.Documents, Existing: existing.Documents, Ignored: ignored.list})
		findings := slices.Concat(crdFaults, existing.Findings, result.Findings, check.FindingsOf(checked))
		if err := printFindings(cmd, findings, format.value); err != nil {
			return err
		}
		warnings := len(findings.Only(finding.Warning))
		remark(cmd, fmt.Sprintf("%s: %s, %s",
			count(len(result.Documents), "object"), count(len(findings)-warnings, "error"), count(warnings, "warning")))
		switch verdict := statusOf(findings); {
		case len(crdFaults) > 0:
			return statusUnusable
		case *strict && len(result.Documents)+len(findings) == 0:
			return errors.New("found no manifest to validate; pass YAML or JSON files, a folder of them, or - for standard input")
		case verdict == nil && *strict && warnings > 0:
			return statusFound
		default:
			return verdict
		}
	}
	return cmd
}

type findingJSON struct {
	File     string           `json:"file"`
	Line     int              `json:"line"`
	Object   string           `json:"object"`
	Field    string           `json:"field"`
	Severity finding.Severity `json:"severity"`
	Code     finding.Code     `json:"code"`
	Message  string           `json:"message"`
}

func printFindings(cmd *cobra.Command, findings finding.List, format string) error {
	var text strings.Builder
	entries := make([]findingJSON, len(findings))
	for i, f := range findings {
		entries[i] = findingJSON{f.File, f.Line, f.Object, f.Field, f.Severity, f.Code, f.Message}
		if f.Code == finding.Unreadable {
			remark(cmd, f)
		} else {
			text.WriteString(f.String() + "\n")
		}
	}
	switch format {
	case "text":
		return printResult(cmd, text.String())
	case "sarif":
		return printResult(cmd, string(report.SARIF(findings, report.Root())))
	case "github":
		return printResult(cmd, string(report.GitHub(findings, report.Root())))
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(entries)
}
