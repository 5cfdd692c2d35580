# The unpacked archive does the README's examples, on each device and without Vulkan.
examples='share\dxlens\examples'

for program in "$bin"/*.exe; do
    foreign=$(llvm-readobj --coff-imports "$program" | sed -n '/^Import {/{n;s/.*Name: //p}' |
        grep -viE '^(api-ms-win-.*|advapi32|gdi32|imm32|kernel32|ntdll|ole32|psapi|shell32|user32|ws2_32)\.dll$' || true)
    [[ -z $foreign ]] || fail "$program does not start without $foreign"
    [[ $(llvm-readobj --coff-resources "$program") == *MANIFEST* ]] || fail "$program has no manifest"
done
window_headers=$(llvm-readobj --file-headers --coff-resources "$bin/dxlens-window.exe")
[[ $window_headers == *WINDOWS_GUI* && $window_headers == *GROUP_ICON* ]] || fail "the window has a console or no icon"

expect 0 SV_ViewID inspect "$examples\\stereo_viewid.vs.dxil"
expect 1 error check "$examples\\link_mismatch.?s.dxil"
expect 0 'mended é\link_mismatch.ps.dxil' patch relink "$examples\\link_mismatch."{vs,ps}.dxil -o 'mended é'
expect 0 '' check 'MENDED É/*.dxil'
expect 2 'cannot be opened' inspect /missing.dxil

expect 0 llvmpipe devices
expect 0 llvmpipe run "$examples\\terrain_quads.run.json" --patch urb --compare --device llvmpipe
expect 0 '' shot "$examples\\pbr_forward.*.dxil" --view signatures -o 'shot é.png'
[[ -s 'shot é.png' ]] || fail "shot wrote no picture"

WINEDLLOVERRIDES+=";vulkan-1="
expect 0 SV_ViewID inspect "$examples\\stereo_viewid.vs.dxil"
expect 0 instructions cost "$examples\\pbr_forward.ps.dxil"
expect 0 'found no fault' run "$examples\\meshlet_culling.run.json" --sanitize
for scenario in png bc1 mesh over; do
    expect 0 'as expected' run "Z:$root/tests/data/own_data/$scenario.run.json"
done
expect 0 cpu run "$examples\\stereo_viewid.run.json" --device cpu
expect 2 'needs a graphics driver with Vulkan 1.3' open "$examples"

left=$(ls -A "$WINEPREFIX/drive_c/Temp é")
[[ -z $left ]] || fail "temporary files were left: $left"
