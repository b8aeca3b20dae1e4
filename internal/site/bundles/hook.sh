# shellcheck shell=bash
# Every bash in a task's container sources this file, through BASH_ENV. The one
# that is about to start this container's TezChild starts tezling in its place.
# In any other, and if tezling cannot run on this node, nothing happens.
# A vertex with -Dtezling.program=NAME gets that program instead, and never a JVM.
case ${BASH_EXECUTION_STRING-} in
*java\ *\ org.apache.tez.runtime.task.TezChild\ *" ${CONTAINER_ID-} "*)
  case ${BASH_SOURCE[0]} in
  */*) tezling_binary=${BASH_SOURCE[0]%/*}/tezling ;;
  *) tezling_binary=./tezling ;;
  esac
  case $BASH_EXECUTION_STRING in
  *-Dtezling.program=*)
    # bash splits the command into the words that Java would get, so the name is
    # never read as code again. As in Java, the last option counts.
    # shellcheck disable=SC2317 # eval calls it
    tezling_start() {
      local word program=
      for word; do
        case $word in -Dtezling.program=*) program=${word#*=} ;; esac
      done
      case $program in
      '')
        if [ -s "$tezling_binary" ] && "$tezling_binary" container >/dev/null; then
          exec "$tezling_binary" container "$@"
        fi
        exec "$@"
        ;;
      /*) ;;
      *) program=./$program ;;
      esac
      if [ -f "$program" ] && [ -s "$program" ] && [ -x "$program" ]; then
        exec "$program" container "$@"
      fi
      # No JVM could run this vertex.
      printf 'tezling: -Dtezling.program names %s, which is not a program in this container; add it to the local files of the vertex\n' "$program" >&2
      exit 78
    }
    eval "tezling_start $BASH_EXECUTION_STRING"
    exit
    ;;
  esac
  # A trial run, because there is no way back to the JVM from a crash.
  # bash would run an empty file as a script that succeeds.
  if [ -s "$tezling_binary" ] && "$tezling_binary" container >/dev/null; then
    # The string is shell code, with the redirections to the container's logs.
    eval "exec \"\$tezling_binary\" container $BASH_EXECUTION_STRING"
  fi
  echo "tezling: $tezling_binary does not run on this node, so this container is a JVM" >&2
  unset tezling_binary
  ;;
esac
