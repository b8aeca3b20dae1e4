#!/usr/bin/env bash
# Builds one of the jars that tezling embeds, from its folder in java/. It holds its own sources, so that a test can tell when it is stale.
set -euo pipefail

name=${1:?usage: buildjar.sh NAME OUT.jar}
out=$(realpath -m "${2:?usage: buildjar.sh NAME OUT.jar}")
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
classpath=$("$root/scripts/minicluster.sh" classpath)
if [[ $name == hive ]]; then
	classpath+=":$("$root/scripts/minicluster.sh" fetch "$root/scripts/hive/pom.xml")/*"
fi
bin=${JAVA_HOME:+$JAVA_HOME/bin/}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -R "$root/java/$name/." "$work"
cd "$work"
mapfile -t files < <(find . -name '*.java')
# "path" and "classfile" warn about Hadoop's jars, and "options" about Java 8.
"${bin}javac" --release 8 -encoding UTF-8 -proc:none -Xlint:all,-path,-classfile,-options -Werror -cp "$classpath" "${files[@]}"
mapfile -t files < <(find . -type f | LC_ALL=C sort)
"${bin}jar" --create --no-manifest --date=2020-01-01T00:00:00Z --file "$out" "${files[@]}"
