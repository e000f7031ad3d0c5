/* global StyleReader, unshadowed, ownDocument, tidy, STYLING_ATTRIBUTE, FIELD_BREAK, RECORD_BREAK */
/* exported TreeWalk */

/**
 * @typedef {object} WalkOptions
 * @property {string[]} keep the attributes to copy
 * @property {string} selector
 * @property {number} maxNodes
 */

const SOURCE_TAGS = new Set(["script", "style", "title", "link", "base"]);
const NEVER_DRAWN_TAGS = new Set(["head", "noscript", "noembed", "noframes", "datalist", "desc", "metadata"]);
const WORDLESS_INPUT = /^(hidden|password|checkbox|radio|range|color|image)$/;
const UNDRAWN_ATTRIBUTE = /^(title$|aria-|data-|content$|placeholder$|value$|label$|summary$)/;
const SHORTEST_UNDRAWN = 12;
const LONGEST_ADDRESS = 8192;

/**
 * Writes the flat tree as records, each led by a letter:
 * S a style, E an element of that style, ) its end, A an attribute, M a selector
 * match, T text, U undrawn text, and P the element that what follows belongs in.
 */
class TreeWalk {
  /** @type {string[]} */
  #out = [];
  /** Elements and text nodes, in the order of their records. @type {Node[]} */
  nodes = [];
  /** Elements whose text lies in a shadow root of the browser's own. @type {Element[]} */
  fields = [];
  styles = new StyleReader(this.#out);
  /** @type {Set<string>} */
  #undrawn = new Set();
  #options;
  #keep;
  #closedRoots;
  #motion;
  #inField = false;

  /**
   * @param {WalkOptions} options
   * @param {Map<Node, ShadowRoot>} closedRoots by host
   * @param {Motion} motion
   */
  constructor(options, closedRoots, motion) {
    this.#options = options;
    this.#keep = new Set(options.keep);
    this.#closedRoots = closedRoots;
    this.#motion = motion;
  }

  document() {
    const top = { id: -1, drawsChildren: true, skipsLayout: false, children: new Map() };
    for (const node of ownDocument.childNodes) this.#node(node, top, false);
    return this.#flush();
  }

  /** @param {ShadowRoot[]} roots the insides of fields */
  insides(roots) {
    this.#inField = true;
    const top = { id: -1, drawsChildren: true, skipsLayout: false, children: null };
    const places = new Map(this.nodes.map((node, index) => [node, index]));
    for (const root of roots) {
      if (root.host.localName === "marquee") this.#motion.stopMarquee(root);
      this.#out.push("P" + places.get(root.host));
      for (const node of root.childNodes) this.#node(node, top, true);
    }
    return this.#flush();
  }

  #flush() {
    return this.#out.splice(0).join(RECORD_BREAK);
  }

  /**
   * @param {Node} node
   * @param {Styled} parent
   * @param {boolean} scoped rules of a shadow tree may reach it
   */
  #node(node, parent, scoped) {
    if (this.nodes.length > this.#options.maxNodes) return;
    if (node instanceof Text) {
      this.nodes.push(node);
      this.#out.push("T" + tidy(node.data));
    } else if (node instanceof Element) {
      this.#element(node, parent, scoped);
    } else if (node instanceof Comment) {
      this.#noteUndrawn(node.data);
    }
  }

  /**
   * @param {Element} element
   * @param {Styled} parent
   * @param {boolean} scoped
   */
  #element(element, parent, scoped) {
    const view = unshadowed(element);
    const tag = tidy(view.localName);
    if (this.#inField && (tag === "slot" || tag === "style" || (tag === "div" && view.querySelector("slot")))) return;
    if (SOURCE_TAGS.has(tag) && !(parent.drawsChildren && element instanceof HTMLElement && view.checkVisibility())) {
      if (element instanceof SVGTitleElement) this.#noteUndrawn(view.textContent);
      return;
    }
    const names = { tag, classes: "", id: "", inline: "", styling: false };
    const attributes = view.hasAttributes() ? this.#attributes(view, names) : null;
    const root = view.shadowRoot ?? this.#closedRoots.get(element);
    if (root) this.#motion.still(root);
    const styled = this.#style(element, names, parent, scoped || root !== undefined);
    if (styled.skipsLayout) this.#motion.layOut(element);

    this.nodes.push(element);
    this.#out.push("E" + styled.id);
    if (attributes) this.#out.push(...attributes);
    if (this.#options.selector && view.matches(this.#options.selector)) this.#out.push("M");
    if (root) this.#shadowTree(view, root, styled);
    else if (tag === "slot" && element instanceof HTMLSlotElement) this.#slot(element, styled);
    else if (this.#descends(element, tag, styled)) this.#children(view, styled, scoped);
    this.#out.push(")");
  }

  /**
   * @param {Element} element
   * @param {{tag: string, classes: string, id: string, inline: string, styling: boolean}} names
   * @param {Styled} parent
   * @param {boolean} scoped
   */
  #style(element, names, parent, scoped) {
    const { tag, classes } = names;
    const listed = tag === "option" || tag === "optgroup";
    const drawn = parent.drawsChildren && (!(listed || NEVER_DRAWN_TAGS.has(tag)) || element.checkVisibility());
    if (!drawn) return this.styles.undrawn(tag, classes);
    // A link to the page itself counts as visited, and computed styles lie about those.
    const visited = tag === "a" && element.getAttribute("href") === "";
    const moving = this.#motion.doubts.get(element);
    const doubt = visited ? (moving ? "moving-link" : "visited") : moving;
    if (scoped) return this.styles.whole(element, tag, classes, null, doubt ?? "");
    if (doubt !== undefined) return this.styles.whole(element, tag, classes, { ...parent, children: null }, doubt);
    if (names.styling) return this.styles.whole(element, tag, classes, parent, "");
    return this.styles.shared(element, names, parent);
  }

  /**
   * Notes what an element holds besides its children, and says whether to walk those.
   * @param {Element} element
   * @param {string} tag
   * @param {Styled} styled
   */
  #descends(element, tag, styled) {
    switch (tag) {
      case "template":
        if (element instanceof HTMLTemplateElement) this.#noteUndrawn(element.content.textContent);
        return true;
      case "input":
        if (element instanceof HTMLInputElement && element.checked) this.#out.push("Achecked" + FIELD_BREAK);
        if (styled.drawsChildren && showsWords(element)) this.fields.push(element);
        return true;
      case "textarea":
      case "option":
        if (!styled.drawsChildren || !(element instanceof HTMLElement)) return true;
        this.fields.push(element);
        return element.childElementCount > 0;
      case "select":
      case "optgroup":
      case "marquee":
      case "use":
        if (styled.drawsChildren && (tag !== "use" || copiesText(element))) this.fields.push(element);
        return true;
      case "svg":
        // An icon's shapes cannot reach outside it.
        return /\S/.test(element.textContent) || copiesText(element) || getComputedStyle(element).overflow !== "hidden";
    }
    return true;
  }

  /**
   * @param {Node} view
   * @param {Styled} styled
   * @param {boolean} scoped
   */
  #children(view, styled, scoped) {
    for (let child = view.firstChild; child; child = unshadowed(child).nextSibling) this.#node(child, styled, scoped);
  }

  /**
   * @param {Element} host
   * @param {ShadowRoot} root
   * @param {Styled} styled
   */
  #shadowTree(host, root, styled) {
    this.#children(root, styled, true);
    const slots = [...root.querySelectorAll("slot")].filter((slot) => slot instanceof HTMLSlotElement);
    const slotted = new Set(slots.flatMap((slot) => slot.assignedNodes()));
    const unslotted = [...host.childNodes].filter((child) => !slotted.has(child));
    if (unslotted.length === 0) return;
    const undrawn = this.styles.undrawn("slot", "");
    this.nodes.push(root);
    this.#out.push("E" + undrawn.id);
    for (const child of unslotted) this.#node(child, undrawn, true);
    this.#out.push(")");
  }

  /**
   * @param {HTMLSlotElement} slot
   * @param {Styled} styled
   */
  #slot(slot, styled) {
    const assigned = slot.assignedNodes();
    for (const child of assigned.length ? assigned : slot.childNodes) this.#node(child, styled, true);
    if (assigned.length) this.#noteUndrawn(slot.textContent);
  }

  /**
   * Fills in the names that decide an element's style, and returns the records of the kept attributes.
   * @param {Element} view
   * @param {{tag: string, classes: string, id: string, inline: string, styling: boolean}} names
   */
  #attributes(view, names) {
    let records = null;
    for (const name of view.getAttributeNames()) {
      if (name === "class") {
        names.classes = view.className.length ? view.className : (view.getAttribute(name) ?? "");
        continue;
      }
      const value = view.getAttribute(name) ?? "";
      if (name === "id") names.id = value;
      else if (name === "style") names.inline = value;
      else if (name === "href" || name === "src") (records ??= []).push("A" + name + FIELD_BREAK + address(view, name, value));
      else if (STYLING_ATTRIBUTE.test(name)) names.styling = true;
      else if (UNDRAWN_ATTRIBUTE.test(name) && !isShownValue(view, name)) this.#noteUndrawn(value);
      const kept = name === "value" ? names.tag === "li" : name !== "href" && name !== "src" && name !== "checked";
      if (kept && this.#keep.has(name)) (records ??= []).push("A" + name + FIELD_BREAK + tidy(value));
    }
    return records;
  }

  /** @param {string} text */
  #noteUndrawn(text) {
    if (text.length < SHORTEST_UNDRAWN || this.#undrawn.has(text)) return;
    this.#undrawn.add(text);
    this.#out.push("U" + tidy(text));
  }
}

/**
 * @param {Element} view
 * @param {"href" | "src"} name
 * @param {string} value
 */
function address(view, name, value) {
  if (value.length > LONGEST_ADDRESS) return "";
  const resolved = view instanceof HTMLAnchorElement && name === "href" ? view.href : URL.parse(value, view.baseURI)?.href;
  return tidy(resolved ?? value);
}

/** @param {Element} input */
function showsWords(input) {
  if (!(input instanceof HTMLInputElement)) return false;
  if (input.type === "password") return !input.value && input.placeholder !== "";
  return !WORDLESS_INPUT.test(input.type) && Boolean(input.value || input.placeholder || /submit|reset/.test(input.type));
}

/**
 * Whether an attribute reaches the tree as a field's text, or is a password and goes nowhere.
 * @param {Element} view
 * @param {string} name
 */
function isShownValue(view, name) {
  if (name !== "value" && name !== "placeholder") return false;
  return view instanceof HTMLInputElement && (view.type === "password" || (showsWords(view) && view.checkVisibility()));
}

/**
 * Whether an SVG element is, or holds, a `use` of something with text.
 * @param {Element} element
 */
function copiesText(element) {
  const uses = element instanceof SVGUseElement ? [element] : [...element.querySelectorAll("use")];
  return uses.some((use) => {
    const original = use instanceof SVGUseElement && ownDocument.getElementById(use.href.baseVal.slice(1));
    return original && (original.matches("text") || original.querySelector("text") !== null);
  });
}
