#!/usr/bin/env bash
# Checks the Windows archive, with no Python in reach and no variables set. wine.py runs it.
set -euo pipefail
source "$(dirname "$0")/window.sh"

cd "$(dirname "$0")/../../dist"
sha256sum --check ./*.zip.sha256
lab=$WINEPREFIX/drive_c/lab
profile=$WINEPREFIX/drive_c/users/root/AppData
trap 'wineserver -k || true' EXIT
rm -rf "$lab" "$profile"/{Local,Roaming}/Screeline
mkdir "$lab"
unzip -q ./*.zip -d "$lab/Größe test"
cd "$lab"
app="$lab/Größe test/screeline"
cp -r "$app/_internal/resources/samples" .
console() { wine "$app/screeline-console.exe" "$@"; }

grep -q 'GNU LESSER GENERAL PUBLIC LICENSE' "$app/THIRD-PARTY-NOTICES.txt"
console self-test

wine "$app/screeline.exe" 'C:\lab\samples\iris.csv' &
work_the_window $! 'C:\lab\samples\' 'C:\lab\first'

console run first.screeline --out out --report
grep -q '72.96%' out/report.html

# What a double-click does.
entry="$profile/Roaming/Microsoft/Windows/Start Menu/Programs/Screeline.lnk"
rm -f "$entry"
console add-to-menu
test -s "$entry"
for key in .screeline Screeline.Project; do # unlike Windows, Wine reads only the machine's classes
    wine reg copy "HKCU\\Software\\Classes\\$key" "HKLM\\Software\\Classes\\$key" /s /f
done
wine start /wait 'C:\lab\first.screeline' &
quit $! '^first.screeline'

test ! -s "$profile/Local/Screeline/screeline.log"
echo "The packaged application works under Wine."
