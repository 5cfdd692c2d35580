#!/usr/bin/env bash
# Drives the real window with a real mouse and keyboard. Run it under xvfb-run: real_window.sh DXLENS
set -euo pipefail

scratch=$(mktemp -d)
export XDG_CONFIG_HOME=$scratch
unset WAYLAND_DISPLAY
"$1" &
program=$!
second=
trap 'kill $program $second 2>/dev/null || true; rm -rf "$scratch"' EXIT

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
first_window=$window

# A second window, in which a source is edited. Its title is bare, as the source does not compile.
echo old >"$scratch/a.hlsl"
"$1" "$scratch/a.hlsl" --theme light &
second=$!
window=$(timeout 30 xdotool search --sync --onlyvisible --name '^dxlens$')
xdotool windowfocus --sync "$window" mousemove --window "$window" 600 450
until grep -q saved "$scratch/a.hlsl"; do # the editor takes a moment to appear
  xdotool click 1 sleep 0.5 key ctrl+a type --delay 100 saved
  xdotool key ctrl+s sleep 2
done
xdotool key Escape sleep 1 click 1 sleep 0.5
xdotool type --delay 100 Asked
xdotool key ctrl+q sleep 2 key Escape sleep 1 key ctrl+q sleep 2 key Return
wait $second
test "$(cat "$scratch/a.hlsl")" = savedAsked

xdotool windowfocus --sync "$first_window" key ctrl+equal ctrl+q
wait $program
grep -q '"zoom": 1.125' "$scratch/dxlens/settings.json"
grep -q '"theme": "light"' "$scratch/dxlens/settings.json"
