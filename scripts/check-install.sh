#!/usr/bin/env bash
# Runs a drop outside the checkout, with the dibs from each way that it is given: tarball, cargo.
# The second builds the last commit from nothing.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

need_rust
need_servers
need_shell_tools
unset "${!DIBS_@}"
checkout="$PWD"
scratch="$(mktemp -d /tmp/dibs-install.XXXXXX)"
node=

stop() {
  if [ -n "$node" ]; then kill "$node" 2>/dev/null && wait "$node"; fi
  node=
}
trap 'stop; rm -rf "$scratch"' EXIT

fetch() { curl --silent --show-error --fail-with-body --noproxy '*' --cookie jar --cookie-jar jar "$url$1" "${@:2}"; }
api() { fetch "/api/v1$1" --header 'content-type: application/json' "${@:2}"; }

run_a_drop() {
  touch log
  "$1" serve --demo --listen 127.0.0.1:0 --data-dir data >log 2>&1 &
  node=$!
  local deadline=$((SECONDS + 300))
  until url="$(grep --only-matching --max-count 1 'http://[0-9.:]*' log)"; do
    if ((SECONDS > deadline)) || ! kill -0 "$node" 2>/dev/null; then fail "It did not start: $(cat log)"; fi
    sleep 0.2
  done
  api /accounts --data '{"username": "ana", "password": "correct horse"}' >/dev/null
  drop="/drops/$(api /drops | jq --raw-output 'first(.items[] | select(.phase == "open" and .allocation != "draw")).id')"
  api "$drop/claims" --data "$(api "$drop/tickets" --request POST)" | jq --exit-status .code
  assets="$(fetch "$drop" | grep --only-matching '/assets/[0-9a-f]*' | sort --unique)"
  for file in dibs.css islands.js islands_bg.wasm; do fetch "$assets/$file" >/dev/null; done
  "$1" audit --data-dir data
  stop
}

for way in "$@"; do
  say "From $way"
  mkdir "$scratch/$way"
  cd "$scratch/$way"
  case "$way" in
  tarball) tar --extract --gzip --strip-components 1 --file "$("$checkout/scripts/package.sh")" ;;
  cargo) cargo install --locked --git "file://$checkout" --root . dibs ;;
  *) fail "There is no way called $way." ;;
  esac
  run_a_drop "$(find "$PWD" -type f -name dibs)"
done
