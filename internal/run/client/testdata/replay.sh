#!/bin/sh
# Stands in for a client: plays the first file in the directory RECORDINGS, and removes it.
# "out" and "err" are printed, "in" waits for a line, and "exit" exits.
# A recording without "exit" is of a client that had to be ended.
for file in "$RECORDINGS"/*; do break; done
exec 3<"$file"
rm "$file"
while read -r kind rest <&3; do
	case $kind in
	out) printf '%s\n' "$rest" ;;
	err) printf '%s\n' "$rest" >&2 ;;
	in) read -r _ ;;
	exit) exit "$rest" ;;
	esac
done
exec sleep 600
