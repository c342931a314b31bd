#!/usr/bin/env bash
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

need_rust
[ -x "$target/release/dibs" ] || say "Building Dibs. The first build takes about 12 minutes on two cores."
cargo build --release --locked
