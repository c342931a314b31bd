#!/usr/bin/env bash
# Has a release's binary make a small installation with something of every kind in it, and keeps
# that in FOLDER for the tests in server/tests/contracts/release. Usage: capture-release.sh BINARY FOLDER
binary="$(realpath "${1:?Give the binary of the release.}")"
folder="$(realpath --canonicalize-missing "${2:?Give the folder to write.}")"
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
# shellcheck source=scripts/capture-tools.sh
source scripts/capture-tools.sh
# shellcheck source=scripts/capture-shop.sh
source scripts/capture-shop.sh
# shellcheck source=scripts/capture-jobs.sh
source scripts/capture-jobs.sh

[ ! -e "$folder" ] || fail "$folder is already there, and a release is captured only once."
need_servers
mysqld --version | grep --quiet --invert-match MariaDB || fail "A capture needs MySQL, not MariaDB."
for tool in curl jq faketime mariadb; do
  have "$tool" || from_system "curl jq faketime mariadb-client-core" ""
done
unset "${!DIBS_@}"
export DIBS_LISTEN=127.0.0.1:0 DIBS_PUBLIC_URL=http://dibs.example DIBS_WEBHOOK_NETWORKS=127.0.0.1/32
scratch="$(mktemp -d /tmp/dibs-capture.XXXXXX)"
trap 'stop; rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir out facts

# Tickets and links carry a sealed expiry, which no test can move, and are not stored. So they come
# from a throwaway copy whose MySQL, and with it the node's clock, is 60 years ahead.
take_sealed_things_from_the_future() {
  "$binary" backup early.backup --data-dir data >/dev/null
  stop
  "$binary" restore early.backup --data-dir future >/dev/null
  mkdir clock
  # Without the last two settings, MySQL's timed waits end at once, and it spins.
  printf '#!/bin/sh\nLD_PRELOAD=%q %s exec %q "$@"\n' "$(faketime -f +0 printenv LD_PRELOAD)" \
    'FAKETIME=+60y FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_FORCE_MONOTONIC_FIX=0' "$(command -v mysqld)" >clock/mysqld
  chmod +x clock/mysqld
  PATH="$PWD/clock:$PATH" start "$binary" future
  (($(sql 'SELECT YEAR(UTC_DATE())') > $(date +%Y) + 50)) || fail "MySQL's clock did not move."
  for name in ana bo dee; do sign_in "future-$name" "$name"; done
  keep used_ticket "$(api future-ana POST "/drops/$(fact drop)/tickets" | jq -r .ticket)"
  keep unused_ticket "$(api future-bo POST "/drops/$(fact drop)/tickets" | jq -r .ticket)"
  api future-bo POST "/drops/$(fact guarded_drop)/challenges" >challenge.json
  keep challenge "$(jq -r .challenge challenge.json)"
  keep challenge_number "$(solve challenge.json)"
  form future-dee /account/email email=dee@example.com "password=$(fact password)"
  form nobody /forgot email=cy@example.com
  keep verify_link "$(mailed_link dee@example.com /verify/)"
  keep reset_link "$(mailed_link cy@example.com /reset/)"
  stop
  start "$binary" data
}

# Prints the number that answers a proof-of-work challenge.
solve() {
  perl -MDigest::SHA=sha256_hex -e 'for (0 .. $ARGV[2]) { sha256_hex("$ARGV[0]$_") eq $ARGV[1] and print and last }' \
    "$(jq -r .salt "$1")" "$(jq -r .digest "$1")" "$(jq -r .limit "$1")"
}

# Notes what the API says of everything, less the fields that follow from the time of asking.
record_answers() {
  local shop path
  shop="$(fact shop)"
  {
    for path in "" /templates /branches /staff /invitations /api-keys /webhooks /distributions /series \
      /redemptions /products /products/MUG/movements /deductions/parcel /flash-sales /orders /dashboard \
      "/webhooks/$(fact webhook)/deliveries" "/series/$(fact series)/occurrences" \
      "/templates/$(fact drop)/coupons" "/distributions/$(fact sent_list)/failures"; do
      answer olive "$shop$path"
    done
    for path in /account /wallet /orders "/drops/$(fact drawn_draw)/"{draw,draw/entries,entries/mine} \
      "/drops/$(fact open_draw)/"{draw,entries/mine} "/drops/$(fact coming_drop)/reminder"; do
      answer ana "$path"
    done
  } | jq --compact-output 'del(.. | objects | .phase, .days, .next_times, .last_used_at)' >out/answers.jsonl
}

answer() { api "$1" GET "$2" | jq --arg who "$1" --arg path "$2" '{$who, $path, answer: .}'; }

# Prints each table and its rows. Bytes are in hex unless they are plain text, and the server's
# default collation is left unsaid, since MariaDB has another.
dump() {
  local table cells
  echo 'SET NAMES utf8mb4, foreign_key_checks = 0;'
  for table in $(sql 'SHOW TABLES'); do
    sql "SHOW CREATE TABLE $table" | sed "1s/^$table\t//; s/ COLLATE=utf8mb4_0900_ai_ci//; \$s/\$/;/"
    cells="$(sql "SET group_concat_max_len = 100000;
      SELECT GROUP_CONCAT(REPLACE(CASE
        WHEN data_type REGEXP 'int|decimal' THEN 'IFNULL(@, \"NULL\")'
        WHEN data_type REGEXP 'binary|blob' THEN
          'IF(HEX(@) REGEXP \"^(..)*([0189A-F].|7F)\", CONCAT(\"0x\", HEX(@)), QUOTE(CONVERT(@ USING utf8mb4)))'
        ELSE 'QUOTE(CONVERT(@ USING utf8mb4))' END, '@', CONCAT('\`', column_name, '\`')) ORDER BY ordinal_position)
      FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = '$table'")"
    sql "SELECT CONCAT('(', CONCAT_WS(',', $cells) COLLATE utf8mb4_bin, '),') FROM $table" >rows
    [ -s rows ] || say "The table $table is empty."
    sed "1i INSERT INTO \`$table\` VALUES
      \$s/,\$/;/" rows
  done | sed "s/\([\"']\)$(uname -n):/\1captured:/g"
}

say "Filling a shop"
SECONDS=0
start "$binary" data
hold_jobs_back
register_people
open_shop
take_sealed_things_from_the_future
win_and_spend_coupons
sell_goods
cause_drift
say "Leaving a job of every kind"
leave_list_jobs
leave_draw_jobs
leave_mail_jobs
leave_a_half_sent_list

say "Writing $folder"
stop
# With no worker, the jobs stay pending. With a replica, here the same server, the node writes a pulse.
start "$binary" data --roles web --replica-url "mysql://root@localhost/dibs?socket=$PWD/data/servers/mysql.sock"
let_jobs_go
((SECONDS < 300)) || fail "The tests count on a capture taking under five minutes. Try on a quieter machine."
keep captured_at "$(date --utc +%FT%TZ)"
record_answers
"$binary" audit --data-dir data
"$binary" backup out/dibs.backup --data-dir data >/dev/null
dump >out/database.sql
cp data/secret out/secret
fetch nobody /api/openapi.json |
  jq --compact-output 'del(.. | objects | (.description, .summary | strings), (.tags | arrays))' >out/openapi.json
for file in facts/*; do jq --raw-input --arg name "${file#*/}" '{($name): .}' "$file"; done |
  jq --slurp add >out/facts.json
sql "SELECT DISTINCT payload ->> '$.job' FROM jobs WHERE run_at IS NOT NULL ORDER BY 1" | xargs echo Pending:
chmod 644 out/*
mkdir -p "$(dirname "$folder")"
cp --recursive out "$folder"
