#!/usr/bin/env bash
# Drives the real window with a real mouse and keyboard. Run it under xvfb-run: real_window.sh DXLENS
set -euo pipefail

scratch=$(mktemp -d)
export XDG_CONFIG_HOME=$scratch
unset WAYLAND_DISPLAY
"$1" &
program=$!
trap 'kill $program 2>/dev/null || true; rm -rf "$scratch"' EXIT

await_title() {
  window=$(timeout 30 xdotool search --sync --onlyvisible --name "^$1 - dxlens") || {
    echo "the window never showed $1" >&2
    exit 1
  }
}

await_title pbr_forward.vs.dxil
xdotool windowfocus --sync "$window"
xdotool mousemove --window "$window" 120 112 sleep 0.3 click 1 # the first row of the list
await_title cubemap_streams.vs.dxil
xdotool windowsize "$window" 1000 600
xdotool key ctrl+Tab
await_title cubemap_streams.gs.dxil
xdotool key ctrl+equal ctrl+q
wait $program
grep -q '"zoom": 1.125' "$scratch/dxlens/settings.json"
