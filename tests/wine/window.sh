# The real window, with a real keyboard: the system's dialogs, the settings, and the message without Vulkan.
# With xwd installed, screenshots are left in the build folder.
settings=$(echo "$WINEPREFIX"/drive_c/users/*/AppData/Local)/dxlens
rm -rf "$settings" "$scratch/build"

await() {
    window=$(timeout 60 xdotool search --sync --onlyvisible --name "$1" | tail -n 1) || fail "no window is called $1"
    xdotool windowfocus --sync "$window" mousemove --window "$window" 200 20 sleep 2
    echo "ok: $1"
}

screenshot() { ! command -v xwd >/dev/null || xwd -root -silent -out "$build/$1.xwd"; }

# answer TITLE PATH: types into one of the system's dialogs.
answer() {
    await "^$1\$"
    xdotool key Home shift+End type --delay 30 "$2"
    screenshot "${1// /-}"
    xdotool key Return
}

mkdir -p "$scratch/build"
cp share/dxlens/examples/tiled_blur.cs.dxil "$scratch/build/blur.dxil"

windows "$bin/dxlens-window.exe" &
program=$!
await '^pbr_forward.vs.dxil - dxlens$'
screenshot window

xdotool key ctrl+o
answer 'Open shaders' "Z:${scratch//\//\\}\\BUILD\\BLUR.DXIL"
await '^blur.dxil - dxlens$'
windows cmd /c copy /y 'share\dxlens\examples\pbr_forward.ps.dxil' "Z:${scratch//\//\\}\\build\\blur.dxil" \
    >"$scratch/printed" 2>&1 || fail "copying over an open shader ended with $?: $(<"$scratch/printed")"
cmp share/dxlens/examples/pbr_forward.ps.dxil "$scratch/build/blur.dxil" || fail "an open shader was not replaced"

xdotool key ctrl+shift+s
answer 'Save the workspace' mine
timeout 30 sh -c 'until grep -qs blur.dxil "$0"/mine.*; do sleep 0.2; done' "$scratch/build" ||
    fail "nothing was saved beside: $(ls "$scratch/build")"
await ' - dxlens$'

xdotool key ctrl+equal sleep 1 key ctrl+q
wait $program || fail "the window ended with $?"
grep -q '"zoom": 1.125' "$settings/settings.json" || fail "the settings were not kept"

WINEDLLOVERRIDES+=";vulkan-1="
windows start /wait /unix "$bin/dxlens-window.exe" &
program=$!
await '^dxlens$'
screenshot without-vulkan
xdotool key Return
wait $program || true
