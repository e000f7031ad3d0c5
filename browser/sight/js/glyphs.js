/* global ownDocument, penOfSize */
/* exported downloadedFonts, drawGlyphs, measureWords */

const GLYPH_CELL = 48;
const GLYPH_SIZE = 24;

/** The families that the page itself defines. */
function downloadedFonts() {
  return [...new Set([...ownDocument.fonts].filter((face) => face.status === "loaded").map((face) => face.family))];
}

/**
 * @param {string} font a CSS font, without its size
 * @param {string} slant
 * @param {number} cells
 */
function penFor(font, slant, cells) {
  const pen = penOfSize(GLYPH_CELL, GLYPH_CELL * cells);
  pen.font = `${slant} ${GLYPH_SIZE}px ${font}`;
  return pen;
}

/**
 * Draws each character in a cell of its own, and returns the cells' coverage, a byte for each pixel.
 * @param {string} families
 * @param {string} slant style and weight
 * @param {string[]} characters
 */
function drawGlyphs(families, slant, characters) {
  const pen = penFor(families, slant, characters.length);
  characters.forEach((character, i) => {
    pen.save();
    pen.beginPath();
    pen.rect(0, GLYPH_CELL * i, GLYPH_CELL, GLYPH_CELL);
    pen.clip();
    pen.fillText(character, GLYPH_SIZE / 3, GLYPH_CELL * i + GLYPH_SIZE * 1.4);
    pen.restore();
  });
  const { data } = pen.getImageData(0, 0, GLYPH_CELL, GLYPH_CELL * characters.length);
  const coverage = new Uint8Array(data.length / 4);
  for (let i = 0; i < coverage.length; i++) coverage[i] = data[4 * i + 3];
  return coverage;
}

/**
 * For each word: the width of its ink as a share of the width of its letters drawn one by one.
 * @param {string} families
 * @param {string} slant
 * @param {string[]} words
 */
function measureWords(families, slant, words) {
  const pen = penFor(families, slant, 1);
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
