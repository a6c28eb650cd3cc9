#!/usr/bin/env bash
# Runs the sidecar so that its container ends only when told to, in time, and with 0. The Apache
# operator fails an application for anything else. It may have to run in the driver's own image.
#   sidecar.sh SECONDS_TO_STOP ARGUMENT...
program=/opt/evenkeel/bin/evenkeel
limit=$1 child='' starts=0
shift
shopt -s nullglob

is_running() {
  [[ -n $child ]] && kill -0 "$child" 2>/dev/null
}

stop() {
  local tenths=$((limit * 10))
  # A sidecar that is still starting would make no last report.
  while ((SECONDS < 8 && tenths > 150)) && is_running; do sleep 0.1 && ((tenths--)); done
  ! is_running || kill -TERM "$child"
  while ((tenths-- > 0)) && is_running; do sleep 0.1; done
  exit 0
}
trap stop TERM INT QUIT

while true; do
  if [[ -x $program ]] && ! is_running && ((starts++ < 5)); then
    "$program" "$@" &
    child=$!
  fi
  # A job that never ends must not fill its node's disk. The sidecar has long read what is freed.
  for log in /var/evenkeel/events/*; do
    old=$(($(stat -c %s "$log" || echo 0) - (128 << 20)))
    ((old <= 0)) || fallocate --punch-hole --length "$old" "$log" || truncate -s 0 "$log"
  done
  sleep 10 &
  wait $!
done
