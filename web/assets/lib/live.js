import { abandonReads } from './api.js';

// A busy fleet writes faster than anyone can read.
const restBetweenDraws = 250;
// Claims go stale, and "2m ago" ages, without any write.
const longestRest = 20_000;
// The server sends a sign of life every second. One that is suspended keeps its connections open.
const longestSilence = 4000;

/**
 * Calls draw now and after each change of the store, and tell whenever the server starts or ceases to answer.
 * @param {() => Promise<void>} draw
 * @param {(state: 'live' | 'offline') => void} tell
 */
export function watchStore(draw, tell) {
  const redraw = throttled(draw);
  /** @type {EventSource | undefined} */
  let source;
  let state = '';
  let silence = 0;
  /** @param {'live' | 'offline'} next */
  const become = next => {
    if (state !== next) tell(next);
    state = next;
  };
  const awaitSign = () => {
    clearTimeout(silence);
    silence = setTimeout(() => {
      if (document.hidden) return;
      become('offline');
      abandonReads();
      connect();
    }, longestSilence);
  };
  // A browser allows a server six connections in all, so only a tab in view holds one.
  const connect = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource('api/changes');
    source.onerror = () => become('offline');
    source.addEventListener('alive', awaitSign);
    source.onmessage = () => {
      become('live');
      awaitSign();
      redraw();
    };
    awaitSign();
  };
  document.addEventListener('visibilitychange', connect);
  setInterval(redraw, longestRest);
  redraw();
  connect();
}

/**
 * Runs work one call at a time, and once more if it was asked for meanwhile.
 * @param {() => Promise<void>} work
 */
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
