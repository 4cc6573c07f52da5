#!/bin/sh
# Plays every agent of the demo. Like a real one, it reads its brief, edits files and ends with a message.
brief=$(cat)
told() { case $brief in *"$1"*) true ;; *) false ;; esac }
work() { echo "$1" && sleep "${DEMO_PAUSE:-1}"; }

case $STINT_ROLE-${STINT_TASK:-} in
planner-)
	work 'reading the repository'
	cat <<'JSON'
{"title": "Greeter", "phases": [
  {"title": "Scripts", "tasks": [
    {"key": "hello", "title": "Greet by name", "scope": ["hello.sh"],
     "gates": [{"kind": "test", "spec": "sh hello.sh Ada | grep -x 'Hello, Ada'"}]},
    {"key": "bye", "title": "Bid farewell", "scope": ["bye.sh"],
     "gates": [{"kind": "test", "spec": "sh bye.sh | grep -x Goodbye"}]}]},
  {"title": "Manual", "tasks": [{"title": "Describe both", "scope": ["README.md"], "deps": ["hello", "bye"]}]}]}
JSON
	;;
developer-1)
	work 'writing hello.sh'
	if told 'with no name'; then
		echo 'echo "Hello, ${1:-stranger}"' >hello.sh
	elif [ -f hello.sh ]; then
		echo 'echo "Hello, $1"' >hello.sh
	else
		echo 'echo "Hello"' >hello.sh
	fi
	echo '{"changelog": "added: hello.sh greets by name"}'
	;;
developer-2)
	work 'writing bye.sh'
	echo 'echo Goodbye' >bye.sh
	;;
developer-3)
	work 'writing README.md'
	ls ./*.sh | sed 's/^/Run /' >README.md
	;;
reviewer-1)
	work 'trying hello.sh'
	if [ "$(sh hello.sh)" = 'Hello, ' ]; then
		echo '{"verdict": "reject", "body": "It greets nobody when run with no name."}'
	else
		echo '{"verdict": "approve", "body": "It greets with a name, and without."}'
	fi
	;;
*)
	work 'reading the work'
	echo '{"verdict": "approve", "body": "It does what was asked."}'
	;;
esac
