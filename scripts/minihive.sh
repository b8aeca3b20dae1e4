#!/usr/bin/env bash
# Stock Hive and the TPC data on a mini cluster, for tests, the demo and the benchmark.
set -euo pipefail

usage() {
	cat >&2 <<'END'
usage: minihive.sh COMMAND ...

  shell DIR WAREHOUSE [-DKEY=VALUE...]  answer statements in one session on the cluster in DIR
  server DIR WAREHOUSE [KEY=VALUE...]   run HiveServer2 with these settings in its hive-site.xml
  jdbc DIR CLASS [ARG...]               run a class with Hive's JDBC driver; see hive/server/Client.java
  tpch DIR SCALE [orc]                  load TPC-H unless it is loaded, and print its WAREHOUSE
  tpcds DIR SCALE [partitioned]         the same for TPC-DS; see hive/src/tezling/hive/Tpcds.java
  queries                               print the jar that holds the TPC queries
  qtests                                print the jar that holds Hive's own query tests
  udf                                   print a jar with the function tezling.udf.Bracket
  java CLASS [ARG...]                   run a class of hive/src with Hive's jars, without a cluster
  jdk 8|21                              print the home of that JDK
  classpath                             print the class path that "java" adds to Hadoop's
  lint                                  compile hive/src and hive/server with all warnings as errors

A session starts with its own copy of a warehouse's metastore; "empty" has no tables. Its input and
output are described in hive/src/tezling/hive/Shell.java. HIVE_AUX_JARS_PATH names a further jar
for Hive's class path, and JAVA_OPTS adds options to its JVM. HIVE_VERSION gives "shell" another
release: 3.1.3, 4.0.1 or 4.2.0. JDK8 and JDK21 name their JDKs, or else micromamba fetches those.
END
	exit 2
}

scripts=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
cluster=$scripts/minicluster.sh
bin=${JAVA_HOME:+$JAVA_HOME/bin/}
(($#)) || usage
hive=$("$cluster" fetch "$scripts/hive/pom.xml")
tpc=$("$cluster" fetch "$scripts/hive/tpc.xml")
libraries="$hive/*:$tpc/tpch-1.2.jar:$tpc/tpcds-1.4.jar"
site=()
export JAVA_OPTS=${JAVA_OPTS:-}
for package in lang.reflect net io nio util util.concurrent util.concurrent.atomic util.regex; do
	JAVA_OPTS+=" --add-opens=java.base/java.$package=ALL-UNNAMED"
done

# "path" and "classfile" warn about Hive's jars, and "options" about Java 8.
javac_into() {
	"${bin}javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none -Xlint:all,-path,-classfile,-options -Werror \
		-d "$1" -cp "$2:$("$cluster" classpath)" "${@:3}" >&2 || exit
}

# compile prints the directory of the compiled hive/src. The function lies apart, in udf.jar.
compile() {
	local files built new
	mapfile -t files < <(find "$scripts/hive/src" -name '*.java' | sort)
	built=$hive-classes-$(cat "${files[@]}" | cksum | cut -d' ' -f1)
	if [[ ! -d $built ]]; then
		new=$(mktemp -d "$hive-new.XXXXXX")
		javac_into "$new" "$libraries" "${files[@]}"
		# Older releases of Hive need a shell for Java 8.
		javac_into "$new" "$libraries" --release 8 "$scripts"/hive/src/tezling/hive/{Shell,Session,Transactions,Paused}.java
		"${bin}jar" --create --file "$new/udf.jar" -C "$new" tezling/udf
		rm -r "$new/tezling/udf"
		chmod 755 "$new"
		mv -T "$new" "$built" 2>/dev/null || rm -rf "$new"
	fi
	echo "$built"
}

# compile_server prints the directory of the compiled hive/server, and of HiveServer2's own classes.
compile_server() {
	local jars=$1 built new
	built=$jars-classes-$(cat "$scripts"/hive/server/*.java | cksum | cut -d' ' -f1)
	if [[ ! -d $built ]]; then
		new=$(mktemp -d "$jars-new.XXXXXX")
		javac_into "$new" "$jars/*:$hive/*" "$scripts"/hive/server/*.java
		"${bin}java" -cp "$new:$jars/*" tezling.server.Unshade "$jars"/hive-jdbc-*.jar "$new/service" >&2 || exit
		chmod 755 "$new"
		mv -T "$new" "$built" 2>/dev/null || rm -rf "$new"
	fi
	echo "$built"
}

# jdk prints the home of a JDK.
jdk() {
	local variable=JDK$1 home
	home=${!variable:-$(realpath -m "$scripts/../.cache/jdk$1")}
	[[ -x $home/bin/java ]] || micromamba create -q -y -p "$home" -c conda-forge "openjdk=$1" >&2 || exit
	echo "$home"
}

# use_release takes the versions of a release's JDK and DataNucleus. It adds to the caller's settings.
use_release() {
	JAVA_HOME=$(jdk "$1")
	hive=$(JAVA_HOME=${bin%/bin/} "$cluster" fetch "$scripts/hive/release.xml" -Dhive.version="$HIVE_VERSION" -Djdo.api.version="$2" -Drdbms.version="$3")
	# Some jars have older copies of its classes.
	libraries="$hive/hive-exec-$HIVE_VERSION.jar:$hive/*"
	settings+=("tez."{am,task}".launch.cluster-default.env=JAVA_HOME=$JAVA_HOME" hive.execution.engine=tez)
	export JAVA_HOME
}

# choose_release takes the session's folder.
choose_release() {
	case ${HIVE_VERSION:-4.1.0} in
	3.1.3)
		export TEZ_JARS=$1/tez
		cp -R "$("$cluster" fetch "$scripts/versions/pom.xml" -Dtez.version=0.9.2 -Dexamples.version=0.9.1)" "$TEZ_JARS"
		# Both need the Guava inside hive-exec.
		rm "$TEZ_JARS"/guava-*.jar
		settings+=("tez.lib.uris=file://$TEZ_JARS")
		use_release 8 4.2.4 4.1.19
		export FIRST_CLASSPATH=$hive/hive-exec-3.1.3.jar
		;;
	4.0.1) use_release 8 5.2.8 5.2.10 ;;
	4.1.0) ;;
	4.2.0) use_release 21 6.0.3 6.0.10 ;;
	*) usage ;;
	esac
}

# session replaces this shell with a Hive client. It keeps its files in a folder of the cluster's
# directory, and in HDFS under the same name.
session() {
	local dir=$1 home=$2 class=$3 remote classes settings
	shift 3
	remote=/hive/${home##*/}
	classes=$(compile)
	settings=(
		"javax.jdo.option.ConnectionURL=jdbc:derby:;databaseName=$home/metastore;create=true"
		datanucleus.schema.autoCreateAll=true
		hive.metastore.schema.verification=false
		hive.metastore.try.direct.sql=false
		"hive.metastore.warehouse.dir=$remote/warehouse"
		"hive.exec.scratchdir=$remote/scratch"
		"hive.exec.local.scratchdir=$home/scratch"
		"hive.downloaded.resources.dir=$home/resources"
		# Every query must reach the cluster.
		hive.fetch.task.conversion=none
		hive.query.results.cache.enabled=false
		hive.compute.query.using.stats=false
		hive.tez.container.size=1024
		"hive.tez.java.opts=-Xmx800m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
		tez.counters.max=10000
		# Or a task would sleep 0.4 s for each file that it closes.
		dfs.client.block.write.locateFollowingBlock.initial.delay.ms=5
		dfs.client.block.write.locateFollowingBlock.retries=13
		# Scans match this cluster's containers only by rack, so the default scheduler would not reuse them.
		tez.am.yarn.scheduler.class=org.apache.tez.dag.app.rm.YarnTaskSchedulerService
	)
	choose_release "$home"
	# Hive's tasks need these jars, which neither Hadoop 3.4.2 nor hive-exec has.
	settings+=("hive.aux.jars.path=file://$hive/commons-collections-3.2.2.jar,file://$(echo "$hive"/opencsv-*.jar)")
	mkdir "$home/conf"
	"$cluster" site "${settings[@]}" "${site[@]}" >"$home/conf/hive-site.xml"
	JAVA_OPTS="-Dderby.stream.error.file=$home/derby.log -Dderby.system.durability=test $JAVA_OPTS"
	export EXTRA_CLASSPATH=$home/conf:$libraries:$classes${HIVE_AUX_JARS_PATH:+:$HIVE_AUX_JARS_PATH}
	exec "$cluster" run "$dir" "$class" "$@"
}

new_home() {
	mkdir -p "$1/tmp/hive"
	mktemp -d "$1/tmp/hive/session.XXXXXX"
}

# with_warehouse runs a class in a session that has a copy of a warehouse's metastore.
with_warehouse() {
	local dir=$1 warehouse=$2 home
	shift 2
	home=$(new_home "$dir")
	[[ $warehouse == empty ]] || cp -R "$dir/tmp/hive/$warehouse/metastore" "$home"
	session "$dir" "$home" "$@"
}

server() {
	local jars classes
	jars=$("$cluster" fetch "$scripts/hive/server.xml")
	classes=$(compile_server "$jars")
	site=(
		hive.server2.thrift.bind.host=localhost hive.server2.webui.port=0 hive.server2.max.start.attempts=1
		hive.server2.enable.doAs=false hive.query.history.enabled=false hive.scheduled.queries.executor.enabled=false
		hive.async.log.enabled=false hive.notification.event.poll.interval=0 hive.server2.materializedviews.registry.impl=DUMMY
		"hive.server2.logging.operation.log.location=$(new_home "$1")/operations" "${@:3}"
	)
	# A client's log is cut from that of Log4j 2.
	FIRST_CLASSPATH=$(printf '%s:' "$jars"/{log4j,apache}-*.jar)$scripts/hive/server:$classes:$classes/service
	export FIRST_CLASSPATH
	with_warehouse "$1" "$2" org.apache.hive.service.server.HiveServer2
}

jdbc() {
	local jars
	jars=$("$cluster" fetch "$scripts/hive/server.xml")
	FIRST_CLASSPATH=$(printf '%s:' "$jars"/hive-jdbc-*.jar)$(compile_server "$jars")${HIVE_AUX_JARS_PATH:+:$HIVE_AUX_JARS_PATH}
	export FIRST_CLASSPATH
	exec "$cluster" run "$@"
}

# load runs the class of a suite, unless that has made its warehouse.
load() {
	local suite=$1 dir=$2 scale=$3 layout=${4:-} home
	local warehouse=$suite-$scale${layout:+-$layout}
	[[ $scale =~ ^[0-9]+(\.[0-9]+)?$ && $layout =~ ^(partitioned|orc)?$ ]] || usage
	if [[ ! -e $dir/tmp/hive/$warehouse ]]; then
		home=$(new_home "$dir")
		# Three writers are open at once in each task, and the large tables deserve the full compiler.
		(session "$dir" "$home" "tezling.hive.${suite^}" -Dhive.tez.container.size=3072 \
			"-Dhive.tez.java.opts=-Xmx2400m -XX:+UseSerialGC" "${@:3}") >"$home/log" 2>&1 || {
			tail -n 40 "$home/log" >&2
			exit 1
		}
		ln -sfn "$home" "$dir/tmp/hive/$warehouse"
	fi
	echo "$warehouse"
}

case $1 in
shell)
	(($# >= 3)) || usage
	with_warehouse "$(realpath "$2")" "$3" tezling.hive.Shell "${@:4}"
	;;
server | jdbc)
	(($# >= 3)) || usage
	"$1" "$(realpath "$2")" "${@:3}"
	;;
tpch | tpcds)
	(($# >= 3)) || usage
	load "$1" "$(realpath "$2")" "${@:3}"
	;;
queries) echo "$tpc"/spark-sql_*-tests.jar ;;
qtests) echo "$("$cluster" fetch "$scripts/hive/qtests.xml")"/spark-hive_*-tests.jar ;;
jdk) jdk "${2:?}" ;;
udf) echo "$(compile)/udf.jar" ;;
java) EXTRA_CLASSPATH=$libraries:$(compile) exec "$cluster" "$@" ;;
classpath) echo "$libraries:$(compile)" ;;
lint) compile >/dev/null && compile_server "$("$cluster" fetch "$scripts/hive/server.xml")" >/dev/null ;;
*) usage ;;
esac
