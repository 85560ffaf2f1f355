package warnings

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/google"
	"github.com/purlin/purlin/internal/kinds/schema"
)

// checkID validates the id of the cloud resource, which is spec.resourceID or else the object's name.
func checkID(o *gate.Object, facts *schema.Version) {
	kind := facts.Kind
	hasField := facts.Root.Property("spec").Property("resourceID") != nil
	spec := o.Value().Field("spec")
	given := spec.Field("resourceID").Text()
	id, isName := cmp.Or(given, o.ID.Name), given == ""
	// Some old projects have a domain in their id.
	if id == "" || token.In(id) || token.In(spec.Text()) || hasPlaceholder(id) ||
		kind.Name == "Project" && strings.Contains(id, ":") {
		return
	}
	problem := idProblem(kind, id)
	// Of a name that both refuse, Kubernetes' error says enough.
	if i := slices.IndexFunc(o.Findings, refusesName); isName && i >= 0 {
		if problem == "" && hasField {
			o.Findings[i].Message += resourceIDHint(kind, id)
		}
		return
	}
	if problem == "" {
		return
	}
	field, remedy := o.At("spec", "resourceID"), "choose another"
	if isName {
		field = o.At("metadata", "name")
	}
	if isName && hasField {
		remedy = "rename the object, or set spec.resourceID"
	}
	if valid := nearestID(kind, id); valid != "" {
		remedy += fmt.Sprintf(", as in %q", valid)
	}
	field.Warn(finding.GoogleID, "Google will refuse %s as the id of %s: it %s; %s", field.Show(), google.One(kind.Name), problem, remedy)
}

func refusesName(f finding.Finding) bool {
	return f.Code == finding.InvalidName && f.Field == "metadata.name"
}

func resourceIDHint(kind *schema.Kind, id string) string {
	if kind.IDPattern == "" {
		return "; if the cloud resource must have this id, put it in spec.resourceID"
	}
	return fmt.Sprintf("; Google takes the id %q, so put that in spec.resourceID", id)
}

// labelPattern is that of half the kinds that have one.
const labelPattern = `^[a-z]([-a-z0-9]*[a-z0-9])?$`

// fitsPattern spares most ids a regular expression, which takes longer than all the other warnings together.
func fitsPattern(pattern, id string) bool {
	if pattern == labelPattern {
		return id != "" && isGoogleLabelText(id) && id[0] >= 'a' && id[len(id)-1] != '-' && !strings.Contains(id, "_")
	}
	return matches(pattern, id)
}

// patterns caches a *regexp.Regexp for each source.
var patterns sync.Map

// matches compiles a pattern on its first use. A pattern that does not compile matches everything.
func matches(pattern, text string) bool {
	cached, found := patterns.Load(pattern)
	if !found {
		compiled, _ := regexp.Compile(pattern)
		cached, _ = patterns.LoadOrStore(pattern, compiled)
	}
	compiled := cached.(*regexp.Regexp)
	return compiled == nil || compiled.MatchString(text)
}

// patternWords describe the commonest patterns.
var patternWords = map[string]string{
	labelPattern:       "must be lower-case letters, digits and hyphens, start with a letter and not end in a hyphen",
	`^[_a-zA-Z0-9]+$`:  "must be letters, digits and underscores",
	`^[_.a-zA-Z0-9]+$`: "must be letters, digits, underscores and dots",
	`^.+\..+$`:         "must be a host name such as pubsub.googleapis.com",
}

// idProblem says what is wrong with an id, or returns "".
func idProblem(kind *schema.Kind, id string) string {
	switch {
	case kind.IDPattern == "":
		return ""
	case len(id) < kind.IDMin:
		return fmt.Sprintf("must have at least %d characters, not %d", kind.IDMin, len(id))
	case !fitsPattern(kind.IDPattern, id):
		return cmp.Or(patternWords[kind.IDPattern], "must match "+kind.IDPattern)
	case kind.IDMax > 0 && len(id) > kind.IDMax:
		return fmt.Sprintf("must have at most %d characters, not %d", kind.IDMax, len(id))
	}
	for _, limit := range kind.IDNot {
		switch what, text, _ := strings.Cut(limit, ":"); {
		case what == "prefix" && strings.HasPrefix(id, text):
			return fmt.Sprintf("must not start with %q", text)
		case what == "substring" && strings.Contains(id, text):
			return fmt.Sprintf("must not contain %q", text)
		case what == "uuid" && len(id) == 36 && matches(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`, id):
			return "must not be a UUID"
		case what == "ipv4" && isAddress(id):
			return "must not be an IP address"
		case what == "long-part" && slices.ContainsFunc(strings.Split(id, "."), func(part string) bool { return len(part) > 63 }):
			return "must have at most 63 characters between dots"
		}
	}
	return ""
}

func isAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

// nearestID returns a valid id that is like an invalid one, or "".
func nearestID(kind *schema.Kind, id string) string {
	words := strings.FieldsFunc(id, isSeparator)
	candidates := []string{id[strings.LastIndex(id, "/")+1:], strings.Join(words, "-"), strings.Join(words, "_"), id + ".googleapis.com"}
	if kind.Name != "Service" {
		candidates[3] = "id-" + strings.Join(words, "-")
	}
	for _, candidate := range candidates {
		if len(candidate) < kind.IDMin {
			candidate += "-" + strings.Repeat("0", max(0, kind.IDMin-len(candidate)-2)) + "1"
		} else if kind.IDMax > 0 && len(candidate) > kind.IDMax {
			candidate = strings.TrimRightFunc(candidate[:kind.IDMax], isSeparator)
		}
		for _, cased := range []string{candidate, strings.ToLower(candidate)} {
			if idProblem(kind, cased) == "" {
				return cased
			}
		}
	}
	return ""
}
