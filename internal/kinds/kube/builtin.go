package kube

import (
	"slices"
	"strings"
)

type builtinGroup struct {
	name                string
	namespaced, cluster []string
}

func findGroup(name string) builtinGroup {
	for i := range builtinGroups {
		if builtinGroups[i].name == name {
			return builtinGroups[i]
		}
	}
	return builtinGroup{}
}

// BuiltinKinds returns the kinds of a built-in group, and nothing for any other.
func BuiltinKinds(group string) []string {
	found := findGroup(group)
	return slices.Concat(found.namespaced, found.cluster)
}

// AllBuiltinKinds returns every built-in kind, by group and then namespaced ones first.
func AllBuiltinKinds() (kinds []GroupKind) {
	for _, group := range builtinGroups {
		for _, kind := range BuiltinKinds(group.name) {
			kinds = append(kinds, GroupKind{Group: group.name, Kind: kind})
		}
	}
	return kinds
}

// IsBuiltin reports whether the kind needs no CRD.
func (k GroupKind) IsBuiltin() bool {
	group := findGroup(k.Group)
	return slices.Contains(group.namespaced, k.Kind) || slices.Contains(group.cluster, k.Kind) || k == podSecurityPolicy
}

// IsBuiltinClusterScoped reports whether the kind is built in and has no namespace.
func (k GroupKind) IsBuiltinClusterScoped() bool {
	return slices.Contains(findGroup(k.Group).cluster, k.Kind) || k == podSecurityPolicy
}

// APIVersionOfPackage returns the apiVersion of the types in a k8s.io/api package.
func APIVersionOfPackage(importPath string) (string, bool) {
	rest, found := "", false
	for _, prefix := range []string{"k8s.io/api/", "k8s.io/apiextensions-apiserver/pkg/apis/", "k8s.io/kube-aggregator/pkg/apis/"} {
		if !found {
			rest, found = strings.CutPrefix(importPath, prefix)
		}
	}
	folder, version, _ := strings.Cut(rest, "/")
	if version == "" || !found {
		return "", false
	}
	switch folder {
	case "core":
		return version, true
	case "apiserverinternal":
		folder = "internal"
	}
	for _, group := range builtinGroups {
		if first, _, _ := strings.Cut(group.name, "."); first == folder {
			return group.name + "/" + version, true
		}
	}
	return "", false
}
