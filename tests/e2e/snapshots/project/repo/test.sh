. ./double.sh
[ "$(double "$1")" = "$2" ] || { echo "double $1 is not $2"; exit 1; }
