#!/usr/bin/env bash
# Checks the Linux archive as a lab would meet it: unpacked in an awkward place, with an empty
# environment. It runs the self-test, then works the real window with the keyboard under Xvfb.
set -euo pipefail
[ -n "${INSIDE_XVFB:-}" ] || INSIDE_XVFB=1 exec xvfb-run -a -s "-screen 0 1366x768x24" bash "$0"

cd "$(dirname "$0")/../../dist"
sha256sum --check ./*.tar.xz.sha256
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT
mkdir "$work/Größe test" "$work/home"
tar -xf ./*.tar.xz -C "$work/Größe test"
app="$work/Größe test/screeline"
bare=(env -i "HOME=$work/home")

"${bare[@]}" "$app/screeline" self-test

"${bare[@]}" "DISPLAY=$DISPLAY" "XAUTHORITY=$XAUTHORITY" \
    "$app/screeline" "$app/_internal/resources/samples/iris.csv" &
program=$!
focus() { timeout 60 xdotool search --sync --onlyvisible --name "$1" windowfocus --sync; }
focus '^iris.csv'
xdotool key ctrl+s
focus '^Save the project'
xdotool type "$work/home/first"
xdotool key Return
focus '^first.screeline'
xdotool key ctrl+q
timeout 30 tail --pid=$program -f /dev/null
wait $program

"${bare[@]}" "$app/screeline" run "$work/home/first.screeline" --out "$work/out" --report
grep -q '72.96%' "$work/out/report.html"
test ! -s "$work/home/.local/share/Screeline/screeline.log"
echo "The packaged application works."
