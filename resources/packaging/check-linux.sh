#!/usr/bin/env bash
# Checks the Linux archive as a lab would meet it: unpacked in an awkward place, with an empty
# environment. It runs the self-test, then works the real window with the keyboard under Xvfb.
set -euo pipefail
[ -n "${INSIDE_XVFB:-}" ] || INSIDE_XVFB=1 exec xvfb-run -a -s "-screen 0 1366x768x24" bash "$0"
source "$(dirname "$0")/window.sh"

cd "$(dirname "$0")/../../dist"
sha256sum --check ./*.tar.xz.sha256
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT
mkdir "$work/Größe test" "$work/home"
tar -xf ./*.tar.xz -C "$work/Größe test"
app="$work/Größe test/screeline"
cp -r "$app/_internal/resources/samples" "$work"
bare=(env -i "HOME=$work/home")

grep -q 'GNU LESSER GENERAL PUBLIC LICENSE' "$app/THIRD-PARTY-NOTICES.txt"
"${bare[@]}" "$app/screeline" self-test

# A processor from 2008, without AVX.
"${bare[@]}" "$(command -v qemu-x86_64-static)" -cpu Nehalem \
    "$app/screeline" run "$work/samples/iris.csv" --out "$work/old" | grep '^150 samples'

"${bare[@]}" "DISPLAY=$DISPLAY" "XAUTHORITY=$XAUTHORITY" "$app/screeline" "$work/samples/iris.csv" &
work_the_window $! "$work/samples/" "$work/home/first"

"${bare[@]}" "$app/screeline" run "$work/home/first.screeline" --out "$work/out" --report
grep -q '72.96%' "$work/out/report.html"
test ! -s "$work/home/.local/share/Screeline/screeline.log"
echo "The packaged application works on Linux."
