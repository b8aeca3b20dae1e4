#!/usr/bin/env bash
# Hadoop's key management server beside a mini cluster, for tests. It runs until it is killed.
set -euo pipefail

if (($# != 1)); then
	cat >&2 <<'END'
usage: minikms.sh DIR

Start the cluster in DIR first, with hadoop.security.key.provider.path=kms://http@localhost:PORT/kms.
The server takes that address, and the cluster's Kerberos. For https, the cluster needs the key stores
of mapreduce.shuffle.ssl.enabled=true. Everyone may use every key, except the one named "refused".
END
	exit 2
fi

scripts=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
dir=$(realpath "$1")
home=$dir/tmp/kms
jars=$("$scripts/minicluster.sh" fetch "$scripts/cluster/kms.xml")
if ! [[ $(<"$dir/conf/core-site.xml") =~ kms://(https?)@[^:]*:([0-9]+)/kms ]]; then
	echo "minikms: the cluster in $dir names no KMS" >&2
	exit 1
fi

site=(
	"hadoop.kms.key.provider.uri=jceks://file$home/keys.jceks"
	hadoop.kms.http.host=localhost "hadoop.kms.http.port=${BASH_REMATCH[2]}" "hadoop.http.temp.dir=$home/web"
)
[[ ${BASH_REMATCH[1]} == http ]] || site+=(hadoop.kms.ssl.enabled=true)
JAVA_OPTS="-Dkms.config.dir=$home -Dkms.log.dir=$home -Dlog4j.configuration=log4j.properties"
if [[ -f $dir/secrets/krb5.conf ]]; then
	site+=(hadoop.kms.authentication.{type=kerberos,kerberos.principal=HTTP/localhost,"kerberos.keytab=$dir/secrets/daemon.keytab"})
	JAVA_OPTS+=" -Djava.security.krb5.conf=$dir/secrets/krb5.conf"
fi

mkdir -p "$home"
"$scripts/minicluster.sh" site "${site[@]}" >"$home/kms-site.xml"
"$scripts/minicluster.sh" site 'default.key.acl.'{MANAGEMENT,GENERATE_EEK,DECRYPT_EEK,READ}'=*' \
	'key.acl.refused.'{MANAGEMENT,GENERATE_EEK,READ}'=*' key.acl.refused.DECRYPT_EEK=nobody >"$home/kms-acls.xml"
cp "$dir/conf/core-site.xml" "$home"
[[ ! -f $dir/secrets/ssl-server.xml ]] || cp "$dir/secrets/ssl-server.xml" "$home"
export JAVA_OPTS EXTRA_CLASSPATH="$jars/*:$home"
exec "$scripts/minicluster.sh" java org.apache.hadoop.crypto.key.kms.server.KMSWebServer
