#!/usr/bin/env bash
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

need_servers
exec "$target/release/dibs" serve --demo
