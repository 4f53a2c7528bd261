# Works the packaged window with the keyboard. check-linux.sh and check-windows.sh source it.

focus() { # TITLE; xdotool fails if any window closes while it looks, so it is asked again
    local deadline=$((SECONDS + 180))
    until timeout 20 xdotool search --onlyvisible --name "$1" windowfocus --sync 2>/dev/null; do
        [ $SECONDS -lt $deadline ] || { echo "No window called $1 appeared." && return 1; }
        sleep 0.3
    done
}

answer() { # KEYS DIALOG-TITLE PATH
    xdotool key "$1"
    focus "$2"
    sleep 1 # until the dialog has listed its folder, it may drop keys
    xdotool key End shift+Home # to type over the name that is suggested
    xdotool type --delay 20 "$3"
    xdotool key Return
}

# With iris.csv being opened: opens more in a row, saves the last as PROJECT, and quits.
work_the_window() { # PROCESS SAMPLES-FOLDER-WITH-SEPARATOR PROJECT
    focus '^iris.csv'
    for name in wine.csv digits.npz wine.csv iris.csv; do
        answer ctrl+o '^Open data' "$2$name"
        focus "^$name"
    done
    answer ctrl+s '^Save the project' "$3"
    quit "$1" '^first.screeline'
}

quit() { # PROCESS TITLE
    focus "$2"
    xdotool key ctrl+q
    timeout 60 tail --pid="$1" -f /dev/null
    wait "$1"
}
