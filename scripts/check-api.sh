#!/usr/bin/env bash
# Runs schemathesis on a demo of its own, on loopback. SEED=7 picks other inputs, and DURATION is the
# time for them in seconds. Further arguments go to schemathesis.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

need_servers
need_schemathesis
# Nothing may be steered at a developer's own installation, mail server or text provider.
unset "${!DIBS_@}"
binary="${BINARY:-$target/release/dibs}"
scratch="$(mktemp -d /tmp/dibs-check-api.XXXXXX)"
started=()

clean_up() {
  if ((${#started[@]})); then kill "${started[@]}" 2>/dev/null || true; fi
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

# start NAME ARGUMENT...: runs a dibs command that serves, and sets `url` once it has printed it.
start() {
  local log="$scratch/$1.log"
  : >"$log"
  "$binary" "$@" >"$log" 2>&1 &
  started+=("$!")
  until url="$(grep -om1 'running at .*' "$log")"; do
    kill -0 "$!" 2>/dev/null || fail "dibs $1 did not start: $(cat "$log")"
    sleep 0.1
  done
  url="${url##* }"
}

say "Starting the demo"
# Whatever key is typed goes to the stand-in, and mail and texts go to files.
start pretend-stripe
start serve --demo --listen 127.0.0.1:0 --data-dir "$scratch" --stripe-url "$url" --sms-url file: \
  --webhook-networks 127.0.0.1/32 --open-shops true --address-limits false --account-rate 10000

# Dibs takes more than its schemas say, such as an empty filter, and refuses what only a business rule
# forbids. So the checks that compare acceptance with the schemas are left out. A webhook's address is
# the one input that Dibs would connect to, so the hooks make the only webhook.
checks=not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance
hooks="$PWD/scripts/check_api"
status=0
(cd "$scratch" && no_proxy='*' DEMO_URL="$url" DEMO_LOG=serve.log PYTHONPATH="$hooks" PYTHONDONTWRITEBYTECODE=1 \
  SCHEMATHESIS_HOOKS=hooks "$cache/schemathesis/bin/schemathesis" run "$url/api/openapi.json" \
  --checks "$checks" --exclude-operation-id create_webhook --phases fuzzing \
  --seed "${SEED:-1}" --max-time "${DURATION:-120}" --max-redirects 0 --request-timeout 30 --no-shrink \
  --generation-with-security-parameters false --generation-database none --suppress-health-check all \
  --warnings off "$@") || status=1

if grep -E ' ERROR |panicked' "$scratch/serve.log"; then fail "Dibs logged those errors."; fi
"$binary" audit --data-dir "$scratch"
((status == 0)) || fail "Schemathesis found the faults above."
