# Leads a process group, and kills it when standard input closes. The system closes that pipe however specprobe ends.
# Each input line is the process id of the program now running, an empty line once it has exited, or `list`.
# Arguments: the name of a variable that marks the group's processes, and the seconds between SIGTERM and SIGKILL.
trap '' HUP INT PIPE QUIT TERM TSTP TTIN TTOU
mark=$1 grace=$2

processes() {
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat; else ps -A -o pid= -o state= -o ppid= -o pgid=; fi
}

# Prints the ids of the processes that were started from the group but have left it.
strays() {
  processes | awk -v own=$$ -v program="$program" '
    { sub(/\(.*\)/, ""); parent[$1] = $3; group[$1] = $4 }
    END {
      for (id in parent) {
        if (group[id] == own) continue
        steps = 0
        for (up = id; up + 0 > 1 && (up in parent) && steps++ < NR; up = parent[up])
          if (group[up] == own || (program && group[up] == program)) { print id; break }
      }
    }'
}

# Prints the ids of the processes that inherited the mark. This finds those whose parents have exited too.
marked() {
  if [ -r /proc/self/environ ]; then
    grep -lsF "$mark=" /proc/[0-9]*/environ | cut -d / -f 3
  else
    ps -AEww -o pid= -o command= | awk -v mark="$mark" 'index($0, mark "=") { print $1 }'
  fi
}

program=
while read -r line && [ "$line" != list ]; do program=$line; done
# Once a program exits, its children can no longer be traced to it, so list them first.
listed=$(strays)
echo
read -r line
if [ -n "$program" ] && [ -n "$grace" ]; then kill -TERM 0; sleep "$grace"; fi
kill -KILL $listed ${mark:+$(marked)} 0
