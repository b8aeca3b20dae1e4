#!/usr/bin/env bash
# Fails if a public package is incompatible with a released commit's, or if that commit's examples no longer build.
set -euo pipefail

apidiff=$(realpath "${1:?usage: apidiff.sh APIDIFF COMMIT...}")
shift
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
cd "$root"
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# With this flag, the build cache serves each new directory.
export GOFLAGS="${GOFLAGS:-} -trimpath"

for release; do
	if ! git cat-file -e "$release" 2>/dev/null && [[ $(git rev-parse --is-shallow-repository) == true ]]; then
		echo "apidiff: this shallow clone lacks $release, so its API is not checked; run git fetch --unshallow" >&2
		continue
	fi
	old=$work/$release
	mkdir "$old"
	git archive "$release" | tar -x -C "$old"
	packages=$(go list -C "$old" -f '{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}' ./... | grep -v /internal/)
	for package in $packages; do
		(cd "$old" && "$apidiff" -w "$work/old.api" "$package")
		changes=$("$apidiff" -incompatible "$work/old.api" "$package")
		if [[ -n $changes ]]; then
			printf '%s breaks programs that were written for %s:\n%s\n' "$package" "$release" "$changes" >&2
			exit 1
		fi
	done

	# As a module of their own, the examples see only what a user's program does.
	cp go.mod go.sum "$old/examples"
	go mod edit -C "$old/examples" -module released/examples -require "$module@v0.0.0" -replace "$module=$root"
	go build -C "$old/examples" -o "$work/bin/" ./...
done
