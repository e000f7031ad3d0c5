/* exported oracle */

// The property test's oracle shares nothing with the collector. It swaps a
// word's letters for others of the same width, and the test compares screenshots.
var oracle = {
  /** @param {string} word */
  find(word) {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && walker.currentNode.nodeValue !== word);
    return /** @type {Text} */ (walker.currentNode);
  },

  /**
   * Scrolls as a person could, to put a word at a share of each view's height.
   * Returns its box, and the sum of all scroll offsets.
   * @param {string} word
   * @param {number} share
   */
  show(word, share) {
    const range = new Range();
    range.selectNode(this.find(word));
    let offsets = 0;
    for (let box = this.find(word).parentElement; box; box = box.parentElement) {
      const isWindow = box === document.documentElement;
      if (!isWindow && getComputedStyle(box).overflowY !== "auto") continue;
      const view = isWindow ? new DOMRect(0, 0, innerWidth, innerHeight) : box.getBoundingClientRect();
      const { left, top, width, height } = range.getBoundingClientRect();
      box.scrollBy(left - view.left - (view.width - width) / 2, top - view.top - share * (view.height - height));
      offsets += box.scrollLeft + box.scrollTop;
    }
    const { left, top, right, bottom } = range.getBoundingClientRect();
    return { box: [left, top, right, bottom], offsets, scrollX, scrollY };
  },

  /**
   * @param {string} from
   * @param {string} to
   */
  swap(from, to) {
    this.find(from).data = to;
  },
};
