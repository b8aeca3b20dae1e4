#!/usr/bin/env bash
# Writes the release archives and their checksums to dist/. The same commit and
# the same Go give the same bytes. VERSION overrides what git describes.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C
umask 022

version=${VERSION:-$(git describe --tags --always --dirty)}
if [[ ! $version =~ ^[A-Za-z0-9][A-Za-z0-9._+-]*$ ]]; then
	echo "dist: the version '$version' may hold only letters, digits and . _ + -" >&2
	exit 2
fi
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/dist"

# Linux comes first, because the archives for macOS carry its builds.
for platform in linux-amd64 linux-arm64 darwin-amd64 darwin-arm64; do
	name=tezling-$version-$platform
	CGO_ENABLED=0 GOOS=${platform%-*} GOARCH=${platform#*-} GOAMD64=v1 GOARM64=v8.0 go build -trimpath \
		-ldflags "-s -w -X github.com/tezling/tezling/internal/container/launch.version=$version" \
		-o "$stage/$name/tezling" ./cmd/tezling
	cp LICENSE README.md "$stage/$name"
	cp -R docs "$stage/$name"
	if [[ $platform == darwin-* ]]; then
		for cpu in amd64 arm64; do
			cp "$stage/tezling-$version-linux-$cpu/tezling" "$stage/$name/tezling-linux-$cpu"
		done
	fi
	tar -C "$stage" --format=ustar --sort=name --mtime=2001-01-01T00:00Z --owner=0 --group=0 --numeric-owner \
		--mode=u=rwX,go=rX -cf - "$name" | gzip -n >"$stage/dist/$name.tar.gz"
done

(cd "$stage/dist" && sha256sum -- *.tar.gz >SHA256SUMS)
rm -rf dist
mv "$stage/dist" dist
cat dist/SHA256SUMS
