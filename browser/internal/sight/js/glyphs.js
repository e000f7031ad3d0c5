/* global ownDocument, penOfSize, toBase64 */
/* exported downloadedFonts, drawGlyphs, measureWords */

const GLYPH_CELL = 36;
const GLYPH_SIZE = 22;

/** The families that the page itself defines. */
function downloadedFonts() {
  return [...new Set([...ownDocument.fonts].filter((face) => face.status === "loaded").map((face) => face.family))];
}

/**
 * Draws each character in a cell of its own, and returns each cell's opacities as base64.
 * @param {string} families
 * @param {string} slant style and weight
 * @param {string} text
 */
function drawGlyphs(families, slant, text) {
  const characters = [...text];
  if (characters.length === 0) return [];
  const height = GLYPH_CELL * characters.length;
  const pen = penOfSize(GLYPH_CELL, height);
  pen.font = `${slant} ${GLYPH_SIZE}px ${families}`;
  characters.forEach((character, i) => pen.fillText(character, GLYPH_SIZE / 4, GLYPH_CELL * i + GLYPH_SIZE * 1.2));
  // Counted from the first opacity, each is the low byte of a word. A loop would take longer than the drawing.
  const words = pen.getImageData(0, 0, GLYPH_CELL, height + 1).data.buffer.slice(3, -1);
  const opacities = new Uint8Array(new Uint32Array(words));
  return characters.map((_, i) => toBase64(opacities.subarray(i * GLYPH_CELL ** 2, (i + 1) * GLYPH_CELL ** 2)));
}

/**
 * For each word: the width of its ink as a share of the width of its letters drawn one by one.
 * @param {string} families
 * @param {string} slant
 * @param {string[]} words
 */
function measureWords(families, slant, words) {
  const pen = penOfSize(1, 1);
  pen.font = `${slant} ${GLYPH_SIZE}px ${families}`;
  /** @type {Map<string, number>} */
  const widths = new Map();
  return words.map((word) => {
    let apart = 0;
    for (const letter of word) {
      if (!widths.has(letter)) widths.set(letter, pen.measureText(letter).width);
      apart += widths.get(letter) ?? 0;
    }
    const whole = pen.measureText(word);
    return apart > 0 ? (whole.actualBoundingBoxLeft + whole.actualBoundingBoxRight) / apart : 0;
  });
}
