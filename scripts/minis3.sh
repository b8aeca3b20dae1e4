#!/usr/bin/env bash
# An S3 server on the loopback interface, for tests. It runs until it is told to end.
set -euo pipefail

if (($# != 2)); then
	cat >&2 <<'END'
usage: minis3.sh DIR PORT

SeaweedFS keeps its data in DIR, serves S3 at PORT, and takes the next seven ports too. Once DIR/ready
exists, it has the bucket "warehouse", for the access key "tester" with the secret "testers-secret".
WEED names its program, or else micromamba fetches that.
END
	exit 2
fi

dir=$(realpath -m "$1")
port=$2
home=$(realpath -m "$(dirname "${BASH_SOURCE[0]}")/../.cache/seaweedfs")
weed=${WEED:-$home/bin/weed}
[[ -x $weed ]] || micromamba create -q -y -p "$home" -c conda-forge seaweedfs=4.18 >&2

mkdir -p "$dir"
cd "$dir"
rm -f ready
cat >s3.json <<'END'
{"identities": [{"name": "tester", "actions": ["Admin"], "credentials": [{"accessKey": "tester", "secretKey": "testers-secret"}]}]}
END
options=(-s3.port.iceberg=0 -master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=2000 -volume.max=32)
next=$port
for part in s3 master volume filer; do
	options+=("-$part.port=$next" "-$part.port.grpc=$((next + 1))")
	next=$((next + 2))
done
"$weed" -logtostderr server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.config=s3.json -s3.localSocket=s3.sock -filer.localSocket=filer.sock "${options[@]}" &
server=$!
trap 'kill -KILL "$server" 2>/dev/null' EXIT
trap 'exit 0' INT TERM HUP

until (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do
	kill -0 "$server"
	sleep 0.1
done
"$weed" shell -master="127.0.0.1:$((port + 2)).$((port + 3))" -filer="127.0.0.1:$((port + 6)).$((port + 7))" <<<'s3.bucket.create -name warehouse'
touch ready
wait "$server"
