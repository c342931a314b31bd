#!/usr/bin/env bash
# SEED=7, for example, runs another history.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

need_servers
cargo build --release --locked --package dibs-harness
exec "$target/release/dibs-harness" --dibs "$target/release/dibs" faults --seed "${SEED:-1}"
