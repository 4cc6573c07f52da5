# A scripted agent for the tests of stint run. A developer writes the file fTASK, and a reviewer approves.
# $SCRIPT, if it exists, is run first, with $name such as developer-1 and $try counting that agent's attempts.
# Each prompt is kept as $LOG/NAME.TRY, and $LOG/order lists the attempts.
name=$STINT_ROLE-${STINT_TASK:-${STINT_PHASE:+phase-}${STINT_PHASE:-plan}}
mkdir -p "$LOG"
echo "$name" >>"$LOG/order"
try=$(grep -cx -- "$name" "$LOG/order")
cat >"$LOG/$name.$try"

say() { printf '%s\n' "$1" && exit; }
approve() { say '{"verdict": "approve", "body": "It meets its criteria."}'; }
reject() { say "{\"verdict\": \"reject\", \"body\": \"$1\"}"; }
# await waits for a file of the log, which the test or another agent makes.
await() { while [ ! -e "$LOG/$1" ]; do sleep 0.02; done; }

[ ! -f "$SCRIPT" ] || . "$SCRIPT"
case $STINT_ROLE in
developer | tester) echo "task $STINT_TASK" >"f$STINT_TASK" ;;
*) approve ;;
esac
