#!/usr/bin/env bash
# Draws the pictures of the manual again, with the dxlens in build/bin or the one that is given.
set -euo pipefail
dxlens=$(realpath "${1:-$(dirname "$0")/../build/bin/dxlens}")
cd "$(dirname "$0")/../assets"

shot() {
  "$dxlens" shot "${@:2}" -o "../docs/images/$1.png"
}

shot signatures --click output/FOG
shot overview --view overview --click files/pbr_forward/PS --click buffer/Frame/sunDirection
shot code --view code --click files/pbr_forward/PS --click hlsl/92
shot pipeline --click files/link_mismatch --click tab/Pipeline --click PS/input/TEXCOORD
shot viewid --click files/stereo_viewid --click tab/ViewID --click output/RETICLE
shot records --click files/path_tracer --click tab/Records --click "meshGroup/padding 1"
shot urb --click files/terrain_quads/HS --click tab/URB --theme light
shot stack --click files/path_tracer --click tab/Stack --click total
shot diff examples/stereo_viewid.?s.dxil --patch view=1 --view diff
shot run examples/path_tracer.run.json --patch records --view run
shot cost examples/pbr_forward.ps.dxil --view cost --click peak
shot debug examples/pbr_forward.?s.dxil --view debug --click Over --click Over --click Over --click Over --click Over --click Over --click variables/1
shot graph problems/graph/tiles.lib.dxil --view graph --size 1280x720
shot wave lessons/8-waves.lesson.json --click "lesson/Leave the lesson" --size 1280x720
shot lesson lessons/6-stack.lesson.json --click lesson/48 --size 1280x720
shot welcome --click menu/Help --click "menu/Help/Welcome page" --size 1280x720
shot exercise --click menu/Learn --click menu/Learn/Exercises --click "menu/Learn/Exercises/Pack a signature" \
  --size 1280x720
