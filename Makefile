# docs/testing.md describes each target.

MODULE := github.com/purlin/purlin
TOOLS ?= $(CURDIR)/.tools

CLUSTER_PACKAGES := kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 \
	terraform=1.15.5 opentofu=1.11.5 terraform-provider-kubernetes=3.1.0 kubernetes-helm=4.2.0 seaweedfs=4.18
CLUSTER_PROGRAMS := etcd kube-apiserver kube-controller-manager kubectl terraform tofu helm weed
PROVIDERS := terraform-provider-google=7.33.0 terraform-provider-aws=6.46.0 terraform-provider-helm=3.1.2 terraform-provider-random=3.9.0
HELM_3 := kubernetes-helm=3.19.0
LINTER := golangci-lint=2.12.2
NPM_FLAGS := --silent --no-audit --no-fund --no-package-lock --ignore-scripts
APIDIFF := golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
# Optimizing the GitOps engines would take longer than all their runs.
ENGINE_FLAGS := -N -l -dwarf=false

export PATH := $(TOOLS)/cluster/bin:$(TOOLS)/lint/bin:$(PATH)
export PURLIN_CORPUS ?= $(if $(wildcard ../shared/config-connector),$(abspath ../shared))
export PURLIN_TOOLS := $(TOOLS)

.PHONY: test installs race generate current upgrade lint cross apidiff fuzz cluster providers engines e2e breadth bench bench-release

# The tests leave vetting to lint, since on an empty cache it analyses every dependency too.
# Compiling every bundled kind takes minutes, so that is left to PURLIN_SLOW, which CI sets.
test:
	go test -vet=off -timeout 30m $(if $(PURLIN_SLOW),./...,$$(go list ./... | grep -Ev '/v[0-9][a-z0-9]*$$|/bundle/proof$$'))

installs:
	PURLIN_INSTALL=1 go test -timeout 30m -run TestInstalls ./cmd/purlin

# The detector would otherwise sleep for a second as each process ends, and the command's tests start dozens.
race:
	GORACE=atexit_sleep_ms=0 go test -vet=off -race -short -timeout 30m ./...

generate:
	go run ./internal/dev/cmd/kubetypes
	go run ./internal/dev/cmd/bundle
	go generate ./examples/...

current: generate
	go mod tidy -diff
	go mod tidy -C e2e/engines -diff
	@changed=$$(git status --porcelain -- constructs/gcp constructs/gke internal/kinds internal/dev/bundle docs/kinds.md examples/crd); \
	test -z "$$changed" || { echo "generated files differ from the last commit:"; echo "$$changed"; exit 1; }

upgrade:
	@test -n "$(CRDS)$(GKE)" || { echo "usage: make upgrade CRDS=dir [MAPPINGS=dir] [CONTROLLERS=file] [WEBHOOKS=dir] [GOOGLE=dir] [SOURCE=dir] [GKE=dir]"; exit 2; }
	go run ./internal/dev/cmd/bundle -crds "$(CRDS)" -mappings "$(MAPPINGS)" -controllers "$(CONTROLLERS)" \
		-webhooks "$(WEBHOOKS)" -google "$(GOOGLE)" -source "$(SOURCE)" -gke "$(GKE)"

# The linter's cache holds absolute paths, so one that is shared with another checkout reports that checkout's files.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint:
	@test -x "$(TOOLS)/lint/bin/golangci-lint" || micromamba create -q -y -p "$(TOOLS)/lint" -c conda-forge $(LINTER)
	go build ./...
	go vet -tags e2e ./...
	"$(TOOLS)/lint/bin/golangci-lint" run $$(go list -tags e2e ./... | grep -Ev '/v[0-9][a-z0-9]*$$' | sed 's|$(MODULE)|.|')
	go vet -C e2e/engines -trimpath -gcflags=all='$(ENGINE_FLAGS)' .

# With -trimpath, every checkout shares these builds in the cache.
cross:
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -trimpath ./...
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -trimpath ./...

apidiff:
	GOBIN="$(TOOLS)/bin" go install $(APIDIFF)
	APIDIFF="$(TOOLS)/bin/apidiff" bash .ci/apidiff $(BASE)

# A count, since a fuzzer that runs out of time sometimes reports that as a failure.
FUZZTIME ?= 200000x
fuzz:
	@set -e; git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME); \
	done

cluster:
	@for program in $(CLUSTER_PROGRAMS); do \
		command -v $$program >/dev/null || exec micromamba create -q -y -p "$(TOOLS)/cluster" -c conda-forge $(CLUSTER_PACKAGES); \
	done

providers:
	@test -d "$(TOOLS)/providers/plugins" || micromamba create -q -y -p "$(TOOLS)/providers" -c conda-forge $(PROVIDERS)

engines:
	go build -C e2e/engines -trimpath -gcflags=all='$(ENGINE_FLAGS)' -ldflags='-s -w' -o "$(TOOLS)/bin/engines" .

# The compiler and the tools are short-lived Go programs, which would spend an eighth of their time collecting garbage.
test installs lint race cross apidiff e2e breadth: export GOGC := 400

# The provider sends five requests a second, so more tests run at once than there are cores.
e2e: cluster providers engines
	@test -x "$(TOOLS)/helm3/bin/helm" || micromamba create -q -y -p "$(TOOLS)/helm3" -c conda-forge $(HELM_3)
	@mkdir -p "$(TOOLS)/cdktf" && cp e2e/testdata/cdktf/* "$(TOOLS)/cdktf"
	@! command -v npm >/dev/null || npm install --prefix "$(TOOLS)/cdktf" $(NPM_FLAGS)
	go test -vet=off -tags e2e -count 1 -timeout 30m -parallel 4 -skip TestBreadth ./e2e

breadth: cluster providers
	go test -vet=off -tags e2e -count 1 -timeout 90m -v -run TestBreadth ./e2e

bench: cluster providers
	@mkdir -p "$(TOOLS)/peers" && cp internal/dev/cmd/bench/peers/* "$(TOOLS)/peers"
	npm install --prefix "$(TOOLS)/peers" $(NPM_FLAGS)
	go run ./internal/dev/cmd/bench -peers "$(TOOLS)/peers"
	go test -run '^$$' -bench . -skip Growth ./internal/... ./cmd/... ./synth/...
	go test -p 1 -run '^$$' -bench Growth -benchtime 5x ./cmd/... ./synth/... ./constructs/patterns

bench-release:
	go run ./internal/dev/cmd/bench -only release
