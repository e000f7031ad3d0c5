/* global Scopes, StyleReader, AttributeReader, showsWords, unshadowed, ownDocument, tidy, FIELD_BREAK, RECORD_BREAK */
/* exported TreeWalk, copiesText */

/**
 * @typedef {object} WalkOptions
 * @property {string[]} keep the attributes to copy
 * @property {number} maxNodes
 * @property {boolean} shapes whether to walk the shapes of a drawing that has no text
 */

/**
 * Where a node lies: in a tree, or, if null, inside a field, which only the browser and pseudo-elements style.
 * @typedef {Scope | null} Place
 */

const SOURCE_TAGS = ["script", "style", "title", "link", "base"];
const RARELY_DRAWN_TAGS = ["head", "noscript", "noembed", "noframes", "datalist", "desc", "metadata", "option", "optgroup"];
const FIELD_TAGS = ["input", "textarea", "select", "option", "optgroup", "marquee", "use"];
const NOTABLE_TAGS = new Set([...SOURCE_TAGS, ...RARELY_DRAWN_TAGS, ...FIELD_TAGS, "template", "slot", "svg"]);

/**
 * Writes the flat tree as records, each led by a letter:
 * S a style, E an element of that style, ) its end, A an attribute,
 * T text, U undrawn text, and P the element that what follows belongs in.
 */
class TreeWalk {
  /** @type {string[]} */
  #out = [];
  /** Elements and text nodes, in the order of their records. @type {Node[]} */
  nodes = [];
  /** Elements whose text lies in a shadow root of the browser's own. @type {{element: Element, number: number, styled: Styled}[]} */
  fields = [];
  /** Elements that are laid out only when near the window. @type {Element[]} */
  skipped = [];
  #reader = new StyleReader(this.#out);
  #scopes;
  #attributes;
  #options;
  #closedRoots;
  #motion;

  /**
   * @param {WalkOptions} options
   * @param {RuleIndex} rules the document's
   * @param {Map<Node, ShadowRoot>} closedRoots by host
   * @param {Motion} motion
   */
  constructor(options, rules, closedRoots, motion) {
    this.#scopes = new Scopes(rules, this.#reader);
    this.#options = options;
    this.#attributes = new AttributeReader(options.keep, this.#out);
    this.#closedRoots = closedRoots;
    this.#motion = motion;
  }

  document() {
    const top = { record: "", drawsChildren: true, folded: false, skipsLayout: false, partReads: [], children: new Map() };
    this.#children(ownDocument, top, this.#scopes.document);
    return this.#out.splice(0).join(RECORD_BREAK);
  }

  /** @param {ShadowRoot[]} roots the insides of fields */
  insides(roots) {
    const rootsByHost = new Map(roots.map((root) => [root.host, root]));
    for (const { element, number, styled } of this.fields.splice(0)) {
      const root = rootsByHost.get(element);
      if (!root) continue;
      if (element.localName === "marquee") this.#motion.stopMarquee(root);
      this.#out.push("P" + number);
      this.#children(root, styled, null);
    }
    return this.#out.splice(0).join(RECORD_BREAK);
  }

  /**
   * @param {Node} view
   * @param {Styled} styled
   * @param {Place} scope
   */
  #children(view, styled, scope) {
    for (let child = view.firstChild; child && this.nodes.length <= this.#options.maxNodes; ) {
      child = this.#node(child, styled, scope, false).nextSibling;
    }
  }

  /**
   * @param {Node} node
   * @param {Styled} parent
   * @param {Place} scope
   * @param {boolean} slotted
   * @returns {Node} a view of the node
   */
  #node(node, parent, scope, slotted) {
    const type = node.nodeType;
    if (type === 3 || type === 4) {
      this.nodes.push(node);
      this.#out.push("T" + tidy(/** @type {Text} */ (node).data));
    } else if (type === 8) {
      this.#attributes.noteUndrawn(/** @type {Comment} */ (node).data);
    } else if (type === 1 || typeof type !== "number") {
      const element = /** @type {Element} */ (node);
      // Only a form's children can shadow its properties, and never with a string.
      const tag = element.localName;
      const view = typeof tag !== "string" || tag === "form" ? unshadowed(element) : element;
      this.#element(element, view, view === element ? tag : "form", parent, scope, slotted);
      return view;
    }
    return node;
  }

  /**
   * @param {Element} element
   * @param {Element} view
   * @param {string} tag
   * @param {Styled} parent
   * @param {Place} scope
   * @param {boolean} slotted
   */
  #element(element, view, tag, parent, scope, slotted) {
    const notable = NOTABLE_TAGS.has(tag);
    if ((notable || !scope) && this.#skips(element, tag, parent, scope)) return;
    const attributes = this.#attributes;
    attributes.read(view, tag);
    const root = view.shadowRoot ?? (this.#closedRoots.size ? this.#closedRoots.get(element) : undefined);
    const inner = root ? this.#enter(root, scope) : null;
    // Reading a style inside a closed details would have the browser lay that out.
    const shown = parent.drawsChildren && (!parent.folded || tag === "summary");
    const drawn = shown && !(notable && RARELY_DRAWN_TAGS.includes(tag) && !element.checkVisibility());
    const styled = drawn ? this.#style(element, parent, scope, slotted || inner !== null) : this.#reader.undrawn(tag, attributes.classes);
    if (styled.skipsLayout) this.skipped.push(element);

    const out = this.#out;
    this.nodes.push(element);
    out.push(styled.record);
    for (let i = 0; i < attributes.records.length; i++) out.push(attributes.records[i]);
    if (root && inner) this.#shadowTree(view, root, styled, inner);
    else if (!notable || this.#descends(element, tag, styled, scope)) this.#children(view, styled, scope);
    out.push(")");
  }

  /**
   * Whether an element is source code that is not shown, or the place where a field's own children go.
   * @param {Element} element
   * @param {string} tag
   * @param {Styled} parent
   * @param {Place} scope
   */
  #skips(element, tag, parent, scope) {
    if (!scope) return tag === "slot" || tag === "style" || element.querySelector("slot") !== null;
    if (!SOURCE_TAGS.includes(tag)) return false;
    if (element instanceof HTMLElement) return !(parent.drawsChildren && element.checkVisibility());
    if (tag === "title") this.#attributes.noteUndrawn(element.textContent);
    return true;
  }

  /**
   * @param {Element} element
   * @param {Styled} parent
   * @param {Place} scope
   * @param {boolean} onEdge it is a host or is slotted
   */
  #style(element, parent, scope, onEdge) {
    const names = this.#attributes;
    if (!scope) return this.#scopes.document.styles.part(element, names, parent);
    const { styles } = scope;
    const doubt = this.#motion.doubts.size ? this.#motion.doubts.get(element) : undefined;
    const visited = names.href === "" && names.tag === "a";
    if (doubt || onEdge || names.isPart) {
      const facts = [...(doubt ?? []), visited && "visited"].flatMap((why) => (why ? ["?" + why, ""] : []));
      const crossing = doubt ? null : this.#scopes.crossing;
      return crossing ? styles.special(element, names, parent, facts, crossing) : styles.unknown(element, names, facts);
    }
    if (visited) return styles.visited(element, names, parent);
    return names.styling ? styles.special(element, names, parent, []) : styles.plain(element, names, parent);
  }

  /**
   * Notes what an element holds besides its children, and says whether to walk those.
   * @param {Element} element
   * @param {string} tag
   * @param {Styled} styled
   * @param {Place} scope
   */
  #descends(element, tag, styled, scope) {
    if (FIELD_TAGS.includes(tag)) return this.#noteField(element, tag, styled);
    if (tag === "template" && element instanceof HTMLTemplateElement) this.#attributes.noteUndrawn(element.content.textContent);
    if (tag === "slot" && element instanceof HTMLSlotElement) return this.#fillSlot(element, styled, scope?.outer ?? null);
    // An icon's shapes cannot reach outside it.
    const isIcon = tag === "svg" && !(this.#options.shapes && isSmallDrawing(element)) && hasNoTextButTitle(element) && !copiesText(element);
    if (!isIcon || (styled.drawsChildren && getComputedStyle(element).overflow !== "hidden")) return true;
    this.#attributes.noteUndrawn(element.textContent.trim());
    return false;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {Styled} styled
   */
  #noteField(element, tag, styled) {
    if (tag === "input" && element.matches(":checked")) this.#out.push("Achecked" + FIELD_BREAK);
    const hasText = tag === "input" ? showsWords(element) : tag === "use" ? copiesText(element) : element instanceof HTMLElement;
    if (!hasText || !styled.drawsChildren) return true;
    this.fields.push({ element, number: this.nodes.length - 1, styled });
    // These draw a copy of their text, and not the text itself.
    return (tag !== "textarea" && tag !== "option") || element.childElementCount > 0;
  }

  /**
   * @param {ShadowRoot} root
   * @param {Place} scope its host's
   */
  #enter(root, scope) {
    this.#motion.still(root);
    return this.#scopes.enter(root, scope ?? this.#scopes.document, this.nodes.length);
  }

  /**
   * Walks a tree that has been entered, and leaves it.
   * @param {Element} host
   * @param {ShadowRoot} root
   * @param {Styled} styled
   * @param {Scope} inner
   */
  #shadowTree(host, root, styled, inner) {
    this.#children(root, styled, inner);
    this.#scopes.leave();
    const slots = [...root.querySelectorAll("slot")].filter((slot) => slot instanceof HTMLSlotElement);
    const slotted = new Set(slots.flatMap((slot) => slot.assignedNodes()));
    const unslotted = [...host.childNodes].filter((child) => !slotted.has(child));
    if (unslotted.length === 0) return;
    const undrawn = this.#reader.undrawn("slot", "");
    this.nodes.push(root);
    this.#out.push(undrawn.record);
    for (const child of unslotted) this.#node(child, undrawn, inner.outer, false);
    this.#out.push(")");
  }

  /**
   * Walks what is assigned to a slot, and says whether its fallback shows instead.
   * @param {HTMLSlotElement} slot
   * @param {Styled} styled
   * @param {Place} scope the host's
   */
  #fillSlot(slot, styled, scope) {
    const assigned = slot.assignedNodes();
    for (const child of assigned) this.#node(child, styled, scope, true);
    if (assigned.length) this.#attributes.noteUndrawn(slot.textContent);
    return assigned.length === 0;
  }
}

/** @param {Element} svg */
function hasNoTextButTitle(svg) {
  if (svg.querySelector("foreignObject")) return false; // a field or generated text is not in textContent
  const title = svg.firstElementChild instanceof SVGTitleElement ? svg.firstElementChild.textContent : "";
  return svg.textContent.trim() === title.trim();
}

/**
 * Whether an SVG element is, or holds, a `use` of something with text.
 * @param {Element} element
 */
function copiesText(element) {
  const uses = element.localName === "use" ? [element] : [...element.querySelectorAll("use")];
  return uses.some((use) => {
    const original = use instanceof SVGUseElement && ownDocument.getElementById(use.href.baseVal.slice(1));
    return original instanceof SVGElement && (original.matches("text") || original.querySelector("text") !== null);
  });
}

/**
 * Whether an SVG is larger than an icon, and has few enough shapes for each to be a control.
 * @param {Element} svg
 */
function isSmallDrawing(svg) {
  return Math.max(svg.clientWidth, svg.clientHeight) >= 64 && svg.getElementsByTagName("*").length <= 400;
}
