# docs/development.md describes the targets.

TOOLS := .cache/tools
CLUSTER := scripts/minicluster.sh
# The commits whose public API must keep working.
RELEASES := 8d328dc

# With the same flags, the linters, the tests and the programs that they build share compiled packages.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath

# Recipes read these from the environment, so that the shell never parses their values.
SCALE ?= 1
RUNS ?= 3
WORKLOADS ?= .
COLLECTOR ?=
CHART ?= bin/performance.svg
export SCALE RUNS WORKLOADS COLLECTOR CHART
SUITES ?= .*
METHODS ?= .*
RUNTIME ?= tezling
export SUITES METHODS RUNTIME
COUNT ?= 1000
SEED ?= 1
ZONE ?= UTC
export COUNT SEED ZONE
override INPUT := $(value INPUT)
override SQL := $(value SQL)
export INPUT SQL

HIVES ?= 3.1.3 4.0.1 4.1.0 4.2.0
PACKAGES ?= ./...
CASES ?= internal/sql/expr/testdata/*.txt internal/columnar/text/testdata/*.txt

.PHONY: bin/tezling bin/tezling-conformance conformance test test-short test-race test-faults test-long lint demo bench bench-collectors bench-go bench-keys bench-hdfs bench-rows bench-conditional pgo dist test-dist test-versions test-hive test-releases test-tpc test-storage bench-storage record-cases fuzz-hive generate tools clean

# Go knows best whether the binary is stale.
bin/tezling bin/tezling-conformance:
	go build -o $@ ./cmd/$(@F)

# Packages are tested in separate processes, which share one cluster.
test: $(TOOLS)/gotestsum
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) $(TOOLS)/gotestsum -- -count=1 -timeout=20m $(PACKAGES)

test-short:
	go test -short $(PACKAGES)

test-race:
	CGO_ENABLED=1 go test -race -short $(PACKAGES)

test-faults:
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go test -tags long -count=1 -timeout=15m -run=TestFaultsInOneSession ./test/faults

test-long:
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go test -tags long -count=1 -p 1 -timeout=90m ./test/... ./examples/... ./internal/fs/... ./internal/mrio/... ./internal/admin ./internal/testkit/minicluster

lint: $(TOOLS)/apidiff $(TOOLS)/golangci-lint
	go vet -tags dist,versions,hive,long,storage ./...
	$(TOOLS)/golangci-lint run --build-tags dist,versions,hive,long,storage ./...
	git ls-files -z --cached --others --exclude-standard '*.sh' .ci/run | xargs -0 shellcheck
	$(CLUSTER) lint
	scripts/minihive.sh lint
	for name in $(notdir $(wildcard java/*)); do scripts/buildjar.sh "$$name" ".cache/$$name.jar" || exit; done
	scripts/apidiff.sh $(TOOLS)/apidiff $(RELEASES)

demo:
	@go run ./scripts/compare demo $${INPUT:+--input="$$INPUT"} $${SQL:+--sql="$$SQL"}

bench:
	@go run ./scripts/compare bench --scale="$$SCALE" --runs="$$RUNS" --workloads="$$WORKLOADS" --chart="$$CHART" $${COLLECTOR:+--collector="$$COLLECTOR"}

bench-collectors:
	@go run ./scripts/compare collectors --scale="$$SCALE" --runs="$$RUNS" --workloads="$$WORKLOADS"

bench-go:
	go test -p 1 -run='^$$' -bench=. -skip=AgainstJava -benchtime=300ms ./internal/shuffle/... ./internal/base/codec ./internal/fs/... ./internal/mrio/...

bench-keys:
	go test -run='^$$' -bench=AgainstJava -benchtime=1x ./internal/shuffle

bench-hdfs:
	go test -run='^$$' -bench=AgainstJava -benchtime=1x ./internal/fs/dfs

bench-rows:
	go test -run='^$$' -bench=AgainstParquetGo -benchtime=1x ./tez

bench-storage:
	go test -tags storage -run='^$$' -bench=AgainstJava -benchtime=1x -timeout=1h ./test/storage

bench-conditional:
	go test -run='^$$' -bench=JoinPlans -benchtime=1x ./test/conditional

pgo:
	rm -rf bin/profiles
	go run ./scripts/compare profile --scale="$$SCALE" --runs="$$RUNS" --workloads="$$WORKLOADS" bin/profiles
	go run -C tools ./mergeprofile "$$PWD"/bin/profiles/*/*.pprof >bin/default.pgo
	mv bin/default.pgo cmd/tezling/default.pgo

conformance: bin/tezling-conformance
ifeq ($(value SUITES),hive)
	@$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go run ./scripts/qtests --files="$$METHODS"
else
	@go run ./scripts/conformance --suites="$$SUITES" --methods="$$METHODS" --runtime="$$RUNTIME"
endif

dist:
	scripts/dist.sh

test-dist:
	go test -tags dist -count=1 -timeout=30m -v ./test/dist

test-versions:
	@test -x "$$JDK8/bin/java" || { \
		echo 'Tez 0.9 needs JDK 8. Set JDK8 to its absolute path. To get one:'; \
		echo '  micromamba create -y -p "$$PWD/.cache/jdk8" -c conda-forge openjdk=8'; \
		echo '  make test-versions JDK8="$$PWD/.cache/jdk8"'; exit 1; } >&2
	go test -tags versions -count=1 -timeout=30m -v ./test/versions

test-hive:
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go test -tags hive -count=1 -timeout=3h -v ./test/hive

test-releases: $(HIVES:%=test-release-%)

test-release-%:
	rm -rf .cache/hive-cases/$*
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go run ./scripts/recordcases -random=300 -release=$* .cache/hive-cases/$*
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go test -tags hive -count=1 -timeout=2h -v -run=TestRelease ./test/hive -args -release=$*

test-tpc:
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go test -tags hive -count=1 -timeout=4h -v -run=TestWholeTPC ./test/hive -args -scale="$$SCALE"

test-storage:
	go test -tags storage -count=1 -timeout=1h -v ./test/storage

record-cases:
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go run ./scripts/recordcases $(CASES)

fuzz-hive:
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go run ./scripts/recordcases -zone="$$ZONE" -seed="$$SEED" -random="$$COUNT"
	$(if $(TEZLING_CLUSTER),,$(CLUSTER) with) go test -tags hive -count=1 -timeout=4h -v -run=TestRandomQueries ./test/hive \
		-args -zone="$$ZONE" -seed="$$SEED" -queries="$$((COUNT / 20))"

generate:
	go generate ./...

tools: $(TOOLS)/apidiff $(TOOLS)/benchstat $(TOOLS)/golangci-lint $(TOOLS)/gotestsum

$(TOOLS)/apidiff: PACKAGE = golang.org/x/exp/cmd/apidiff
$(TOOLS)/benchstat: PACKAGE = golang.org/x/perf/cmd/benchstat
$(TOOLS)/golangci-lint: PACKAGE = github.com/golangci/golangci-lint/v2/cmd/golangci-lint
$(TOOLS)/gotestsum: PACKAGE = gotest.tools/gotestsum
$(TOOLS)/%: tools/go.mod
	go build -C tools -o ../$@ $(PACKAGE)
	@touch $@

clean:
	rm -rf bin dist .cache
