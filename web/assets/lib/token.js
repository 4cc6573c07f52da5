// The token that lets the page read or write. It comes in the address that the server prints, and is kept for this origin.

const key = 'token';

/** Takes a token out of the address, so that neither a shared link nor the history has it. Reports whether there was one. */
export function takeToken() {
  const token = location.hash.match(/^#token=([\w-]*)/)?.[1];
  if (token === undefined) return false;
  localStorage.setItem(key, token);
  history.replaceState(null, '', '#/');
  return true;
}

/** @returns {Record<string, string>} */
export function authorization() {
  const token = localStorage.getItem(key);
  return token ? { Authorization: `Bearer ${token}` } : {};
}
