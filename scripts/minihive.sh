#!/usr/bin/env bash
# Stock Hive and the TPC data on a mini cluster, for tests, the demo and the benchmark.
set -euo pipefail

usage() {
	cat >&2 <<'END'
usage: minihive.sh COMMAND ...

  shell DIR WAREHOUSE [-DKEY=VALUE...]  answer statements in one session on the cluster in DIR
  tpch DIR SCALE                        load TPC-H unless it is loaded, and print its WAREHOUSE
  tpcds DIR SCALE [partitioned]         the same for TPC-DS; see hive/src/tezling/hive/Tpcds.java
  queries                               print the jar that holds the TPC queries
  qtests                                print the jar that holds Hive's own query tests
  udf                                   print a jar with the function tezling.udf.Bracket
  java CLASS [ARG...]                   run a class of hive/src with Hive's jars, without a cluster
  classpath                             print the class path that "java" adds to Hadoop's
  lint                                  compile hive/src with all warnings as errors

A session starts with its own copy of a warehouse's metastore; "empty" has no tables. Its input and
output are described in hive/src/tezling/hive/Shell.java. HIVE_AUX_JARS_PATH names a further jar
for Hive's class path, and JAVA_OPTS adds options to its JVM.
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
export JAVA_OPTS=${JAVA_OPTS:-}
for package in lang.reflect net io nio util util.concurrent util.concurrent.atomic util.regex; do
	JAVA_OPTS+=" --add-opens=java.base/java.$package=ALL-UNNAMED"
done

# compile prints the directory of the compiled hive/src. The function lies apart, in udf.jar.
compile() {
	local files built new
	mapfile -t files < <(find "$scripts/hive/src" -name '*.java' | sort)
	built=$hive-classes-$(cat "${files[@]}" | cksum | cut -d' ' -f1)
	if [[ ! -d $built ]]; then
		new=$(mktemp -d "$hive-new.XXXXXX")
		# "path" and "classfile" warn about Hive's jars, not about these sources.
		"${bin}javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none -Xlint:all,-path,-classfile -Werror \
			-cp "$("$cluster" classpath):$libraries" -d "$new" "${files[@]}" >&2 || exit
		"${bin}jar" --create --file "$new/udf.jar" -C "$new" tezling/udf
		rm -r "$new/tezling/udf"
		chmod 755 "$new"
		mv -T "$new" "$built" 2>/dev/null || rm -rf "$new"
	fi
	echo "$built"
}

site_file() {
	local setting
	echo '<configuration>'
	for setting; do
		echo "<property><name>${setting%%=*}</name><value><![CDATA[${setting#*=}]]></value></property>"
	done
	echo '</configuration>'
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
		# Hive's tasks need these jars, which neither Hadoop 3.4.2 nor hive-exec has.
		"hive.aux.jars.path=file://$hive/commons-collections-3.2.2.jar,file://$hive/opencsv-5.9.jar"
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
	mkdir "$home/conf"
	site_file "${settings[@]}" >"$home/conf/hive-site.xml"
	JAVA_OPTS="-Dderby.stream.error.file=$home/derby.log -Dderby.system.durability=test $JAVA_OPTS"
	export EXTRA_CLASSPATH=$home/conf:$libraries:$classes${HIVE_AUX_JARS_PATH:+:$HIVE_AUX_JARS_PATH}
	exec "$cluster" run "$dir" "$class" "$@"
}

new_home() {
	mkdir -p "$1/tmp/hive"
	mktemp -d "$1/tmp/hive/session.XXXXXX"
}

shell() {
	local dir=$1 warehouse=$2 home
	shift 2
	home=$(new_home "$dir")
	[[ $warehouse == empty ]] || cp -R "$dir/tmp/hive/$warehouse/metastore" "$home"
	session "$dir" "$home" tezling.hive.Shell "$@"
}

# load runs the class of a suite, unless that has made its warehouse.
load() {
	local suite=$1 dir=$2 scale=$3 layout=${4:-} home
	local warehouse=$suite-$scale${layout:+-$layout}
	[[ $scale =~ ^[0-9]+(\.[0-9]+)?$ && $layout =~ ^(partitioned)?$ ]] || usage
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
	shell "$(realpath "$2")" "${@:3}"
	;;
tpch | tpcds)
	(($# >= 3)) || usage
	load "$1" "$(realpath "$2")" "${@:3}"
	;;
queries) echo "$tpc"/spark-sql_*-tests.jar ;;
qtests) echo "$("$cluster" fetch "$scripts/hive/qtests.xml")"/spark-hive_*-tests.jar ;;
udf) echo "$(compile)/udf.jar" ;;
java) EXTRA_CLASSPATH=$libraries:$(compile) exec "$cluster" "$@" ;;
classpath) echo "$libraries:$(compile)" ;;
lint) compile >/dev/null ;;
*) usage ;;
esac
