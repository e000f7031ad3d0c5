/* global ownDocument, penOfSize, HTML_NAMESPACE */
/* exported downloadedFonts, drawGlyphs, measureWords */

const GLYPH_CELL = 36;
const GLYPH_SIZE = 22;

/** The families that the page itself defines. */
function downloadedFonts() {
  return [...new Set([...ownDocument.fonts].filter((face) => face.status === "loaded").map((face) => face.family))];
}

/**
 * Draws each character in a cell of its own, from top to bottom, and returns the picture as base64 PNG.
 * @param {string} families
 * @param {string} slant style and weight
 * @param {string[]} characters
 */
function drawGlyphs(families, slant, characters) {
  const canvas = /** @type {HTMLCanvasElement} */ (ownDocument.createElementNS(HTML_NAMESPACE, "canvas"));
  canvas.width = GLYPH_CELL;
  canvas.height = GLYPH_CELL * characters.length;
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("no canvas");
  pen.font = `${slant} ${GLYPH_SIZE}px ${families}`;
  characters.forEach((character, i) => pen.fillText(character, GLYPH_SIZE / 4, GLYPH_CELL * i + GLYPH_SIZE * 1.2));
  return canvas.toDataURL().replace("data:image/png;base64,", "");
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
