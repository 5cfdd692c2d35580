# For every test shader and example, Windows prints the JSON and writes the bytes that Linux does.
mkdir "$scratch/corpus" && cd "$scratch/corpus"
cp -r "$root/tests/data" "$root/assets/examples" .
mkdir linux windows
count=0

# Neither side may find a validator.
on_linux() { env -u LD_LIBRARY_PATH PATH= VULKAN_SDK= "$linux_dxlens" "$@"; }

# record NAME COMMAND...: its output and status. Paths in JSON differ in their slashes, so all get the same.
record() {
    local status=0
    "${@:2}" >printed 2>/dev/null || status=$?
    sed 's|\\\\|/|g' printed >"$1"
    echo "status $status" >>"$1"
}

compare_output() {
    count=$((count + 1))
    record "linux/$count.$1" on_linux "$@"
    record "windows/$count.$1" windows "$bin/dxlens.exe" "$@"
}

# Starting Wine is slow, so a pass that has nothing to do on Linux is left out.
compare_patch() {
    local pass=$1
    count=$((count + 1))
    if on_linux patch "$@" -o "linux/$count" >/dev/null 2>&1 && { [[ $pass == none ]] || changed "${@:2}"; }; then
        windows "$bin/dxlens.exe" patch "$@" -o "windows/$count" >/dev/null || fail "dxlens patch $*"
    else
        rm -rf "linux/$count"
    fi
}

changed() {
    for file; do cmp -s -i 20 "$file" "linux/$count/${file##*/}" || return 0; done
    return 1
}

compare_output inspect --json data examples
[[ $(wc -l <linux/1.inspect) -gt 700 ]] || fail "Linux's dxlens did not read the corpus"

# A pipeline is the files whose names agree up to the first dot.
while read -r pipeline; do
    files=("$pipeline"*dxil)
    compare_output check --json "${files[@]}"
    for pass in none records view=1 repack relink urb; do
        compare_patch $pass "${files[@]}"
    done
done < <(find data examples -name '*.dxil' | sed -E 's|(/[^/.]*\.)[^/]*$|\1|' | sort -u)

diff -r linux windows | cut -c1-300 | head -40 >&2 || fail "Windows and Linux differ"
echo "ok: $(find linux -maxdepth 1 -type f | wc -l) outputs and $(find linux -mindepth 2 -type f | wc -l) patched files"
