// A busy fleet writes faster than anyone can read.
const restBetweenDraws = 250;
// Claims go stale, and "2m ago" ages, without any write.
const longestRest = 20_000;

/** Calls draw now and after each change of the store, and tell with "live" or "offline". */
export function watchStore(draw, tell) {
  const redraw = throttled(draw);
  let source;
  // A browser allows a server six connections in all, so only a tab in view holds one.
  const connect = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource('api/changes');
    source.onerror = () => tell('offline');
    source.onmessage = () => {
      tell('live');
      redraw();
    };
  };
  document.addEventListener('visibilitychange', connect);
  setInterval(() => {
    if (source?.readyState === EventSource.CLOSED) connect();
    redraw();
  }, longestRest);
  redraw();
  connect();
}

/** Runs work one call at a time, and once more if it was asked for meanwhile. */
function throttled(work) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await work().catch(reportError);
      await new Promise(resolve => setTimeout(resolve, restBetweenDraws));
    }
    running = false;
  };
}
