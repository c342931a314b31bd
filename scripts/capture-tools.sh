# shellcheck shell=bash
# How capture-release.sh runs a node and talks to it. Everything works in the current folder.

node=

# start BINARY DATA_FOLDER [FLAG...]: serves from private servers, which the other functions then use.
start() {
  data="$2"
  : >log
  "$1" serve --data-dir "$data" "${@:3}" >log 2>&1 &
  node=$!
  wait_until "the node started" grep --quiet 'is running at' log
  # The greeting has the public URL. The port is in the name that the node reports.
  wait_until "the node reported" is_true 'SELECT COUNT(*) = 1 FROM nodes'
  url="http://127.0.0.1:$(sql "SELECT SUBSTRING_INDEX(name, ':', -1) FROM nodes")"
}

node_url() { echo "$url"; }

stop() {
  if [ -n "$node" ]; then kill "$node" 2>/dev/null && wait "$node"; fi
  node=
}

# wait_until WHAT COMMAND...
wait_until() {
  local deadline=$((SECONDS + 90))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "It never came true that $1. The node's log: $(cat log)"
    sleep 0.1
  done
}

sql() {
  mariadb --no-defaults --socket "$data/servers/mysql.sock" --user root --default-character-set utf8mb4 \
    --batch --raw --skip-column-names --delimiter "${2:-;}" --execute "$1" dibs
}

is_true() { [ "$(sql "$1")" = 1 ]; }

# keep NAME VALUE: notes something for later steps, and for the tests in facts.json.
keep() {
  [[ -n $2 && $2 != null ]] || fail "There is no $1."
  printf '%s\n' "$2" >"facts/$1"
}

fact() { cat "facts/$1"; }

# fetch WHO PATH [CURL ARGUMENT...]: each WHO has cookies of its own.
fetch() {
  local body
  body="$(mktemp --tmpdir=.)"
  curl --silent --show-error --fail-with-body --noproxy '*' --cookie "$1.jar" --cookie-jar "$1.jar" \
    --output "$body" "$url$2" "${@:3}" || fail "$2 was refused: $(head --bytes 2000 "$body")"
  cat "$body"
}

# api WHO METHOD PATH [JSON [CURL ARGUMENT...]]
api() {
  fetch "$1" "/api/v1$3" --request "$2" --header 'content-type: application/json' ${4:+--data "$4"} "${@:5}"
}

# manage METHOD PATH [JSON [CURL ARGUMENT...]]: calls one of the shop's routes as its owner.
manage() { api olive "$1" "$(fact shop)$2" "${@:3}"; }

# form WHO PATH [NAME=VALUE...]
form() {
  local field fields=(--data '')
  for field in "${@:3}"; do fields+=(--data-urlencode "$field"); done
  fetch "$1" "$2" "${fields[@]}" >/dev/null
}

# sign_in WHO USERNAME
sign_in() { api "$1" POST /session "{\"login\": \"$2\", \"password\": \"$(fact password)\"}" >/dev/null; }

cookie_of() { awk '$6 == "dibs_session" { print $6 "=" $7 }' "$1.jar"; }

# from_now "9 minutes"
from_now() { date --utc --date "$1" +%FT%TZ; }

# mailed_link ADDRESS START: waits for a mail with a link whose path starts so, and prints that path.
mailed_link() { wait_until "$1 got a link to $2" find_link "$@"; }

find_link() {
  grep --recursive --no-messages --files-with-matches --include '*.eml' "^To: $1" "$data/mail" |
    xargs --no-run-if-empty cat | tr -d '\r' | sed --null-data 's/=\n//g' |
    grep --only-matching "$2[A-Za-z0-9_-]*" | tail --lines 1 | grep .
}

# publish NAME JSON: publishes a template with these fields over plain ones, and keeps its id.
publish() {
  local plain='{discount: {kind: "amount", amount: 300}, stock: 50, per_person: 1}'
  keep "$1" "$(manage POST /templates "$(jq --arg name "${1//_/ }" "{\$name} + $plain + ." <<<"$2")" | jq -r .id)"
  manage POST "/templates/$(fact "$1")/publish" >/dev/null
}

# grab WHO /drops/ID|/offers/ID claims|orders|entries: takes a ticket and uses it.
grab() { api "$1" POST "$2/$3" "$(api "$1" POST "$2/tickets")"; }

# From now on each new job is put off by a century, so it runs only when run_jobs names it.
hold_jobs_back() {
  sql 'CREATE TRIGGER hold_back BEFORE INSERT ON jobs FOR EACH ROW SET NEW.run_at = NEW.run_at + INTERVAL 36500 DAY'
}

# release_jobs CONDITION: gives the jobs that were held back their own times again.
release_jobs() {
  sql "UPDATE jobs SET run_at = run_at - INTERVAL 36500 DAY WHERE run_at > UTC_DATE() + INTERVAL 90 YEAR AND $1"
}

# run_jobs KIND [TEXT]: runs the jobs of a kind, or those of them whose payload has the text.
run_jobs() {
  local chosen="payload ->> '$.job' = '$1' AND payload LIKE '%${2:-}%'"
  wait_until "there was a $1 job" is_true "SELECT COUNT(*) > 0 FROM jobs WHERE $chosen"
  release_jobs "$chosen"
  wait_until "the $1 jobs ran" is_true "SELECT COUNT(*) = 0 FROM jobs WHERE $chosen AND run_at IS NOT NULL"
}

let_jobs_go() {
  sql 'DROP TRIGGER hold_back; DROP TRIGGER stop_half_way'
  release_jobs TRUE
}
