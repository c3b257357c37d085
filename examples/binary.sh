# Sets $binary to the specprobe that the examples run: $SPECPROBE, the one in a release, or one built from this checkout.
# That build is not optimised, because optimising takes several times as long and the examples are small.
if [[ -n ${SPECPROBE:-} ]]; then
  binary=$SPECPROBE
elif [[ -x ../bin/specprobe ]]; then
  binary=$PWD/../bin/specprobe
else
  binary=$(cargo build --locked --package specprobe --message-format json-render-diagnostics |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')
fi
