#!/usr/bin/env bash
# A real HDFS, YARN and Tez cluster on one Linux machine, for tests, the demo and the benchmark.
set -euo pipefail

usage() {
	cat >&2 <<'END'
usage: minicluster.sh COMMAND ...

  start DIR [KEY=VALUE...]    start a cluster; settings override cluster/conf/minicluster-site.xml
  stop DIR                    end the cluster and its containers; DIR stays, with the logs
  status DIR                  succeed if the cluster is running
  with COMMAND [ARG...]       run a command with TEZLING_CLUSTER naming a temporary cluster
  run DIR CLASS [ARG...]      run a Java class as a client of the cluster
  java CLASS [ARG...]         run a Java class with Tez's and Hadoop's jars, without a cluster
  classpath [DIR]             print the class path of "java", or with DIR that of "run"
  fetch POM [-DKEY=VALUE...]  print a directory with the jars that a Maven project depends on
  site [KEY=VALUE...]         print a site file with these settings
  lint                        compile cluster/src with all warnings as errors

A CLASS under cluster/src is compiled when needed. TEZ_VERSION picks the Tez release,
and JAVA_HOME the JDK. For "run" and "java", JAVA_OPTS adds options to the JVM, and
EXTRA_CLASSPATH ends the class path. For "run", FIRST_CLASSPATH starts it, and TEZ_JARS names a
directory with another Tez.
END
	exit 2
}

die() {
	echo "minicluster: $*" >&2
	exit 1
}

scripts=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
sources=$scripts/cluster/src
cache=$(dirname "$scripts")/.cache/cluster
tez_version=${TEZ_VERSION:-0.10.5}
jars=$cache/tez-$tez_version-$(cksum <"$scripts/cluster/pom.xml" | cut -d' ' -f1)
libraries="$jars/tez/*:$jars/hadoop/*"

# These JVMs mostly load classes, so they are tuned to start quickly. Without --add-opens, Hadoop
# hangs on JDK 17.
quick_jvm=(
	-XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.lang=ALL-UNNAMED
	-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.net.preferIPv4Stack=true
	# With C1 alone the default is 48 MB, which Hive's client fills.
	-XX:ReservedCodeCacheSize=240m
	# Standard output carries answers, so the JVM's own text must go elsewhere.
	-Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr
)

# Containers take JAVA_HOME from the NodeManager's environment.
find_jdk() {
	if [[ -z ${JAVA_HOME:-} ]]; then
		command -v javac >/dev/null || die "no JDK found: install one, or set JAVA_HOME"
		JAVA_HOME=$(javac -J-XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')
	fi
	export JAVA_HOME
}

# publish moves a finished directory into the cache, unless another process got there first.
publish() {
	mv -T "$1" "$2" 2>/dev/null || rm -rf "$1"
}

# download prints a new directory in the cache, whose subdirectory $1 holds the jars of the POM $2.
download() {
	local folder=$1 pom=$2 new
	shift 2
	command -v mvn >/dev/null || die "Maven is needed to fetch Tez and Hadoop: install it"
	mkdir -p "$cache"
	new=$(mktemp -d "$cache/new.XXXXXX")
	chmod 755 "$new"
	mvn -B -q -f "$pom" "$@" dependency:copy-dependencies -DoutputDirectory="$new/$folder" >&2 || {
		rm -rf "$new"
		die "Maven could not fetch the jars of $pom"
	}
	echo "$new"
}

fetch() {
	local dir new
	dir=$cache/jars-$({ cat "$1" && echo "${@:2}"; } | cksum | cut -d' ' -f1)
	if [[ ! -d $dir ]]; then
		new=$(download . "$@")
		publish "$new" "$dir"
	fi
	echo "$dir"
}

# fetch_jars sorts Maven's jars as on a real cluster: hadoop/ is on every node, tez/ travels with
# the job as tez.tar.gz, and test/ is for the cluster's own JVM.
fetch_jars() {
	find_jdk
	[[ -d $jars ]] && return
	echo "minicluster: fetching Tez $tez_version and Hadoop with Maven" >&2
	local new
	new=$(download hadoop "$scripts/cluster/pom.xml" -Dtez.version="$tez_version")
	mkdir "$new/tez" "$new/test"
	mv "$new"/hadoop/{*-tests,junit-*,hamcrest-*,mockito-*,byte-buddy-*,objenesis-*}.jar "$new/test"
	mv "$new"/hadoop/{tez-,hadoop-shim-,RoaringBitmap-,async-http-client-}*.jar "$new/tez"
	tar -czf "$new/tez.tar.gz" -C "$new/tez" .
	publish "$new" "$jars"
}

javac_into() {
	local out=$1
	shift
	"$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none \
		-cp "$libraries:$jars/test/*" -sourcepath "$sources" -d "$out" "$@" >&2
}

# compile prints the directory of a class's compiled form, or nothing for a class from a jar.
# It compiles the class's whole package, and again when any of that has changed.
compile() {
	local source=$sources/${1//.//}.java classes new
	[[ -f $source ]] || return 0
	classes=$jars/classes/${1%.*}-$(cat "$(dirname "$source")"/*.java | cksum | cut -d' ' -f1)
	if [[ ! -d $classes ]]; then
		mkdir -p "$jars/classes"
		new=$(mktemp -d "$jars/classes/new.XXXXXX")
		javac_into "$new" "$(dirname "$source")"/*.java || {
			rm -rf "$new"
			die "$source does not compile"
		}
		chmod 755 "$new"
		publish "$new" "$classes"
	fi
	echo "$classes"
}

# run_class replaces this shell with the JVM, so that a caller's signal reaches it.
run_class() {
	local classpath=$1 level=$2 class=$3 classes options
	shift 3
	fetch_jars
	classes=$(compile "$class")
	read -ra options <<<"${JAVA_OPTS:-}"
	exec "$JAVA_HOME/bin/java" "${quick_jvm[@]}" -Xmx1g -Dminicluster.log.level="$level" \
		"${options[@]}" -cp "${classes:+$classes:}$classpath" "$class" "$@"
}

local_classpath() { echo "$scripts/cluster/conf:$libraries"; }
client_classpath() { echo "${FIRST_CLASSPATH:+$FIRST_CLASSPATH:}$1/conf:${TEZ_JARS:-$jars/tez}/*:$jars/hadoop/*${EXTRA_CLASSPATH:+:$EXTRA_CLASSPATH}"; }

# processes_under prints the processes that work in a directory or below it.
processes_under() {
	find /proc/[0-9]*/cwd -maxdepth 0 -printf '%h\t%l/\n' 2>/dev/null |
		while IFS=$'\t' read -r process cwd; do
			if [[ $cwd == "$1"/* ]]; then echo "${process#/proc/}"; fi
		done || true
}

# running checks the working directory too, since the system reuses process ids.
running() {
	[[ -f $1/pid && $(readlink "/proc/$(<"$1/pid")/cwd") == "$1" ]]
}

start() {
	local dir=$1 setting classes pid deadline
	shift
	for setting; do
		[[ $setting == ?*=* ]] || die "\"$setting\" is not a KEY=VALUE setting"
	done
	running "$dir" && die "a cluster is already running in $dir"
	if [[ -f $dir/pid ]]; then
		stop "$dir"
		rm -rf "$dir"/{conf,hdfs,yarn,tmp,secrets}
	elif [[ -d $dir && -n $(ls -A "$dir") ]]; then
		die "$dir holds other files: name a new or empty directory"
	fi
	fetch_jars
	classes=$(compile tezling.cluster.Launcher)
	if [[ ${*,,} == *authentication=kerberos* ]]; then
		classes+=:$(compile org.apache.hadoop.io.SecureIOUtils)
	fi
	mkdir -p "$dir"/{conf,tmp}
	mkdir -m 700 "$dir/secrets"
	cp "$scripts/cluster/conf/log4j.properties" "$dir/conf"

	cd "$dir"
	setsid "$JAVA_HOME/bin/java" "${quick_jvm[@]}" -Xmx1g -Dminicluster.log.level=INFO \
		-Djava.io.tmpdir="$dir/tmp" -cp "$classes:$dir/secrets:$(local_classpath):$jars/test/*" \
		tezling.cluster.Launcher "$dir" "$jars" "$@" </dev/null >cluster.log 2>&1 &
	pid=$!
	disown
	echo "$pid" >pid
	deadline=$((SECONDS + 300))
	until [[ -f ready ]]; do
		if ! kill -0 "$pid" 2>/dev/null || ((SECONDS > deadline)); then
			stop "$dir"
			tail -n 40 cluster.log >&2
			die "the cluster did not start; the end of $dir/cluster.log is above"
		fi
		sleep 0.1
	done
}

# stop kills outright, since nothing in the cluster is worth an orderly shutdown. Containers
# outlive the NodeManagers; they are known by their working directories.
stop() {
	local dir=$1 pids
	[[ -f $dir/pid ]] || return 0
	rm -f "$dir/ready"
	for _ in {1..100}; do
		mapfile -t pids < <(
			if running "$dir"; then cat "$dir/pid"; fi
			processes_under "$dir/yarn"
		)
		((${#pids[@]})) || return 0
		kill -KILL "${pids[@]}" 2>/dev/null || true
		sleep 0.1
	done
	die "processes ${pids[*]} of the cluster in $dir do not end"
}

# with keeps the cluster's directory when the command fails, for its logs.
with() {
	TEZLING_CLUSTER=$(realpath "$(mktemp -d -t tezling-cluster.XXXXXX)")
	export TEZLING_CLUSTER
	trap 'stop "$TEZLING_CLUSTER"' EXIT
	trap 'exit 130' INT TERM HUP
	"$scripts/minicluster.sh" start "$TEZLING_CLUSTER"
	"$@" || die "$1 failed; the cluster's logs are in $TEZLING_CLUSTER"
	stop "$TEZLING_CLUSTER"
	rm -rf "$TEZLING_CLUSTER"
}

site_file() {
	local setting
	echo '<configuration>'
	for setting; do
		echo "<property><name>${setting%%=*}</name><value><![CDATA[${setting#*=}]]></value></property>"
	done
	echo '</configuration>'
}

lint() {
	local files
	fetch_jars
	mapfile -t files < <(find "$sources" -name '*.java')
	mkdir -p "$cache/lint"
	# "path" and "classfile" warn about Hadoop's jars, not about these sources.
	javac_into "$cache/lint" -Xlint:all,-path,-classfile -Werror "${files[@]}"
}

(($#)) || usage
command=$1
shift
case $command in
start | stop | status | run)
	(($#)) || usage
	dir=$(realpath -m "$1")
	shift
	;;
with | java | fetch) (($#)) || usage ;;
esac

case $command in
start) start "$dir" "$@" ;;
stop) stop "$dir" ;;
status) { running "$dir" && [[ -f $dir/ready ]]; } || die "no cluster is running in $dir" ;;
with) with "$@" ;;
run)
	(($#)) || usage
	running "$dir" || die "no cluster is running in $dir"
	if [[ -f $dir/secrets/krb5.conf ]]; then
		export KRB5CCNAME=$dir/secrets/user.ccache
		quick_jvm+=("-Djava.security.krb5.conf=$dir/secrets/krb5.conf")
	fi
	run_class "$(client_classpath "$dir")" INFO "$@"
	;;
java) run_class "$(local_classpath)${EXTRA_CLASSPATH:+:$EXTRA_CLASSPATH}" WARN "$@" ;;
classpath)
	fetch_jars
	if (($#)); then client_classpath "$(realpath "$1")"; else local_classpath; fi
	;;
fetch) fetch "$@" ;;
site) site_file "$@" ;;
lint) lint ;;
*) usage ;;
esac
