/* global unshadowed, ownDocument, inSRGB */
/* exported describePicture */

/** The side of the grid on which an icon's shapes are sampled. */
const ICON_GRID = 28;
const MOST_ICON_SHAPES = 6;
const MOST_SAMPLED_ICONS = 30;

/** By an icon's markup. @type {Map<string, string>} */
const sampledIcons = new Map();

/**
 * What a picture or an icon is called, and what it looks like.
 * @param {Element} element
 * @param {boolean} sampled whether its outline is wanted
 */
function describePicture(element, sampled) {
  const view = unshadowed(element);
  const shapes = element instanceof SVGSVGElement ? shapesOf(element) : [];
  const style = getComputedStyle(shapes[0] ?? element);
  const glyph = getComputedStyle(element, "::before");
  const masked = style.maskImage !== "none";
  const paint = shapes.length ? paintOf(shapes[0]) : masked ? style.backgroundColor : glyph.color;
  const { left, top, right, bottom } = view.getBoundingClientRect();
  const hints = ["class", "data-icon", "data-testid"].map((name) => view.getAttribute(name));
  hints.push(usedAddress(view), /[^/]{0,60}(?="\)$)/.exec(masked ? style.maskImage : style.backgroundImage)?.[0] ?? "");
  const markup = shapes.length ? view.innerHTML : [glyph.content, glyph.fontWeight, style.backgroundImage, style.backgroundPosition, style.maskImage].join();
  const key = markup + (shapes.length ? style.fill === "none" : "");
  if (sampled && shapes.length && !sampledIcons.has(key) && sampledIcons.size < MOST_SAMPLED_ICONS) sampledIcons.set(key, sampleShapes(shapes));
  const wrapper = view.parentElement && unshadowed(view.parentElement);
  return {
    name: nameOf(view),
    label: wrapper?.childElementCount === 1 && !/\S/.test(wrapper.textContent) && !wrapper.closest("[aria-hidden=true]") ? nameOf(wrapper) : "",
    hint: hints.join(" "),
    look: key.slice(0, 2000),
    color: /^(rgb|color|ok|la|lc)/.test(paint) ? inSRGB(paint) : "",
    blank: element instanceof SVGSVGElement && shapes.length === 0 && !view.querySelector("use, image, text, foreignObject"),
    grid: sampledIcons.get(key) ?? "",
    box: [left, top, right, bottom],
  };
}

/** @param {Element} view */
function nameOf(view) {
  const labels = view.ariaLabelledByElements?.map((label) => unshadowed(label).textContent).join(" ");
  const title = view instanceof SVGElement ? view.querySelector(":scope > title")?.textContent : "";
  return (labels || view.getAttribute("aria-label") || title || view.getAttribute("title") || "").replace(/\s+/g, " ").trim();
}

/** @param {Element} shape */
function paintOf(shape) {
  const { fill, stroke } = getComputedStyle(shape);
  return fill === "none" ? stroke : fill;
}

/**
 * The painted shapes of a drawing, or of the symbol that it uses.
 * @param {SVGSVGElement} svg
 */
function shapesOf(svg) {
  const used = ownDocument.getElementById(usedAddress(svg).slice(1));
  const shapes = [...unshadowed(used ?? svg).querySelectorAll("path, line, polyline, polygon, circle, ellipse, rect")].slice(0, MOST_ICON_SHAPES);
  return shapes.filter((shape) => shape instanceof SVGGeometryElement).filter((shape) => !shape.closest("clipPath, mask") && paintOf(shape) !== "none");
}

/** @param {Element} view */
function usedAddress(view) {
  const use = view.querySelector("use");
  return use instanceof SVGUseElement ? use.href.baseVal : "";
}

/**
 * Rows of 0 and 1 over the shapes' bounds. A shape of another colour than the first cuts a hole.
 * @param {SVGGeometryElement[]} shapes
 */
function sampleShapes(shapes) {
  const boxes = shapes.map((shape) => shape.getBBox());
  const [left, top] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  const side = Math.max(...boxes.flatMap(({ x, y, width, height }) => [x + width - left, y + height - top]));
  const painted = shapes.toReversed().map((shape) => {
    const { fill, stroke } = getComputedStyle(shape);
    return { shape, fills: fill !== "none", strokes: stroke !== "none", ink: paintOf(shape) === paintOf(shapes[0]) };
  });
  const point = new DOMPoint();
  let grid = "";
  for (let i = 0; i < ICON_GRID ** 2; i++) {
    point.x = left + (((i % ICON_GRID) + 0.5) * side) / ICON_GRID;
    point.y = top + ((Math.floor(i / ICON_GRID) + 0.5) * side) / ICON_GRID;
    grid += Number(painted.find(({ shape, fills, strokes }) => (fills && shape.isPointInFill(point)) || (strokes && shape.isPointInStroke(point)))?.ink ?? false);
  }
  return grid;
}
