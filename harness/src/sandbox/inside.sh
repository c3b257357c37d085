# Runs inside the sandbox. Arguments: the command, set-up, tear-down, memory in KiB, file size in blocks.
specprobe_line=$1 specprobe_setup=$2 specprobe_teardown=$3 specprobe_ready=
{ ulimit -c 0; ulimit -d "$4"; ulimit -f "$5"; } 2>/dev/null
set --
cd "$SPECPROBE_COPY" || exit 125

finish() {
    specprobe_status=$?
    (eval "$specprobe_teardown") || echo "specprobe: the tear-down command failed"
    [ -n "$specprobe_ready" ] && exit "$specprobe_status"
    echo "specprobe: the set-up command failed"
    exit 125
}
trap finish EXIT
trap 'exit 143' TERM

# The set-up runs in this shell, so that the variables it exports reach the command.
eval "$specprobe_setup" || exit
specprobe_ready=yes
sh -c "$specprobe_line"
