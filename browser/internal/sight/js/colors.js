/* exported inSRGB, extremesOf, penOfSize */

const LARGEST_PICTURE = 512 * 512;

/**
 * @param {number} width
 * @param {number} height
 */
function penOfSize(width, height) {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("no canvas");
  return pen;
}

/** @type {Map<string, string>} */
const converted = new Map();

/**
 * A computed colour of any colour space as rgb() or rgba().
 * @param {string} color
 */
function inSRGB(color) {
  if (color.startsWith("rgb")) return color;
  let plain = converted.get(color);
  if (!plain) {
    const pen = penOfSize(1, 1);
    pen.fillStyle = "transparent"; // stays if the canvas does not know the colour
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b, a] = pen.getImageData(0, 0, 1, 1).data;
    converted.set(color, (plain = `rgba(${r}, ${g}, ${b}, ${a / 255})`));
  }
  return plain;
}

/**
 * Two colours between which all of a small, still picture lies, or "" if that is not known.
 * @param {string} address
 */
function extremesOf(address) {
  const picture = new Image();
  picture.src = address;
  const { naturalWidth: width, naturalHeight: height } = picture;
  if (!picture.complete || width * height === 0 || width * height > LARGEST_PICTURE) return "";
  const pen = penOfSize(width, height);
  pen.drawImage(picture, 0, 0);
  let pixels;
  try {
    pixels = new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
  } catch {
    return ""; // from another origin
  }
  const data = new Uint8Array(Uint32Array.from(new Set(pixels)).buffer); // a texture has few colours
  const low = [255, 255, 255];
  const high = [0, 0, 0];
  let alpha = 0;
  for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] === 0) continue;
    alpha = Math.max(alpha, data[i + 3] / 255);
    for (let c = 0; c < 3; c++) {
      low[c] = Math.min(low[c], data[i + c]);
      high[c] = Math.max(high[c], data[i + c]);
    }
  }
  return `rgba(${low.join(", ")}, ${alpha}) rgba(${high.join(", ")}, ${alpha})`;
}
