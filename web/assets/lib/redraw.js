// How any part of the page asks for all of it to be drawn again.

/** @type {() => Promise<void>} */
let drawer = async () => {};

/** @param {() => Promise<void>} draw */
export function drawWith(draw) {
  drawer = draw;
}

/** Draws the page from the store and the address, at once. Call it after changing any state that a view keeps. */
export const redraw = () => drawer();
