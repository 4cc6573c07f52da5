// Text that was typed and not sent. The browser asks before it leaves a page that has any.

/** @type {(() => boolean)[]} */
const holders = [];

/** @param {() => boolean} hasUnsent */
export function guardUnsent(hasUnsent) {
  holders.push(hasUnsent);
}

addEventListener('beforeunload', event => {
  if (holders.some(hasUnsent => hasUnsent())) event.preventDefault();
});

/**
 * Whether a form has other values than it began with.
 * @param {Record<string, string>} values
 * @param {Record<string, string>} first
 */
export const differs = (values, first) => Object.keys(values).some(name => values[name] !== first[name]);

/** @param {EventTarget} form */
export const valuesOf = form =>
  /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (form))));
