// Finds a consent dialog, declines or closes it, and hides what is left of it.
// It never presses a button that accepts.
/** @param {Probe} probe */ (probe) => {
  /** A dialog has no more text than this. */
  const MAX_TEXT = 6000;
  const CONTROLS =
    "button, [role=button], input[type=button], input[type=submit], [onclick], " +
    "a:is(:not([href]), [href='#'], [href='#!'], [href^='javascript:'], [href*='cookie' i], [href*='consent' i], [href*='accept' i])";
  /** With more links than this, a box is a menu. */
  const MAX_LINKS = 20;
  const NAME = /cookie|consent|gdpr|onetrust|didomi|usercentrics|truste|\bcmp\b|\bcc-(window|banner)/i;

  /** @type {Element[]} */
  const answered = [];

  /**
   * Matches the start of a word. It is compiled on first use, which takes milliseconds.
   * @param {string} stems
   */
  function words(stems) {
    /** @type {RegExp | undefined} */
    let pattern;
    return { test: (/** @type {string} */ label) => (pattern ??= new RegExp(`(?<!\\p{L})(${stems})`, "iu")).test(label) };
  }
  const DECLINE = words(
    "reject|decline|deny|refus|disagree|do not (accept|agree|consent|allow)|don.t (accept|agree|allow)|no,? thank|opt.out|" +
      "ablehnen|verweigern|nicht (zustimmen|einverstanden|akzeptieren)|rechaz|denegar|no acept|rifiut|non accett|recus|rejeit|" +
      "não aceit|weiger|afwijzen|niet akkoord|odrzu|nie (zgadzam|akceptuj)|avvis|neka|afvis|avslå|hylkää|kieltäydy|odmítn|" +
      "elutasít|reddet|respinge|отклон|отказ|відхил|απόρριψη|without (accept|agree)|sans accepter|ohne (zustimm|einwillig|akzept)|" +
      "sin aceptar|senza accettare|sem aceitar|.*(拒否|拒绝|拒絕|不同意|同意しない|거부)",
  );
  const NECESSARY = words(
    "necessar|essential|required|notwendig|erforderlich|essen[zt]iell|nécessaire|essentiel|necesari|esencial|essenzial|necessári|noodzakelijk|niezbędn|nödvändig|nødvendig|välttämättöm|необходим",
  );
  const ONLY = words("only|just|nur|uniquement|seulement|s[oó]lo|apenas|alleen|tylko|endast|kun|bare|vain|только");
  const ACCEPT = words(
    "accept|agree|allow|consent|got it|ok(ay)?$|understand|yes|akzept|zustimm|einverstanden|erlauben|annehmen|verstanden|autoris|d.accord|" +
      "acept|permitir|entendido|accett|aceit|concordo|akkoord|toestaan|akceptuj|zgadzam|godkänn|godta|tillad|hyväksy|přijm|souhlas|" +
      "elfogad|kabul|принять|принима|соглас|прийня|αποδοχή|.*(同意|接受|許可|동의|수락)",
  );
  const CLOSE = words(
    "close|dismiss|schlie(ß|ss)en|fermer|cerrar|chiudi|fechar|sluiten|zamknij|stäng|luk|sulje|zavřít|kapat|закрыть|閉じる|关闭|닫기|[×✕✖✗x]$",
  );
  const MANAGE = words(
    "manage|settings|preferences|options|customi[sz]e|choices|einstellungen|anpassen|verwalten|personnalis|paramètr|paramétr|gérer|" +
      "configura|gestion|personaliz|impostazioni|preferenze|instellingen|voorkeuren|ustawienia",
  );
  const SAVES = words("save|confirm|speichern|bestätigen|enregistrer|valider|guardar|salva|conferma|opslaan|zapisz");
  const PAYS = /subscri|abonn|\babo\b|suscr|abbona|\bpay|payer|pagar|[€$£]/i;

  /** @param {Element} control */
  function labelOf(control) {
    const text = control instanceof HTMLInputElement ? control.value : control.textContent;
    return (text?.trim() || control.getAttribute("aria-label") || control.getAttribute("title") || "").replace(
      /\s+/g,
      " ",
    );
  }

  /**
   * @param {Element} control
   * @returns {"decline" | "accept" | "close" | "manage" | ""}
   */
  function meaningOf(control) {
    const label = labelOf(control);
    if (label.length > 60 || PAYS.test(label)) return "";
    if (DECLINE.test(label) || (NECESSARY.test(label) && ONLY.test(label))) return "decline";
    if (ACCEPT.test(label) || ACCEPT.test(control.getAttribute("aria-label") ?? "")) return "accept";
    if (SAVES.test(label)) return ""; // its boxes may be ticked already
    if (CLOSE.test(label)) return "close";
    return MANAGE.test(label) ? "manage" : "";
  }

  /** @param {Element} element */
  const isDialog = (element) => element.matches("dialog, [role=dialog], [role=alertdialog], [aria-modal=true]");
  /** @param {Element} element */
  const isNamed = (element) =>
    NAME.test(`${element.id} ${element.getAttribute("class")} ${element.getAttribute("aria-label")}`);
  /** @param {Element} element */
  function floats(element) {
    const { position, zIndex } = getComputedStyle(element);
    const overPage = position === "absolute" && Number(zIndex) > 0 && !element.closest("main, article");
    return overPage || position === "fixed" || position === "sticky";
  }

  /**
   * @param {Element} outer
   * @param {Element} inner
   */
  function holds(outer, inner) {
    /** @type {Element | null} */
    let at = inner;
    while (at && at !== outer) at = probe.parentOf(at);
    return at !== null;
  }

  /**
   * The drawn text in an element, with that of the shadow trees in it.
   * @param {Element} element
   */
  function textOf(element) {
    const trees = probe.roots.filter((root) => root instanceof ShadowRoot && holds(element, root.host));
    const parts = [element, ...trees.flatMap((tree) => [...tree.children])];
    return parts
      .map((part) => (part instanceof HTMLElement && !part.matches("style, script") ? part.innerText : ""))
      .join(" ");
  }

  const landmarks = probe.all("main, article, [role=main]");
  /**
   * Whether an element is the page itself, and not something laid over it.
   * @param {Element} element
   */
  const holdsContent = (element) =>
    element === document.body || landmarks.some((landmark) => element.contains(landmark));

  /**
   * The outermost box round an element that is laid over the page or named as a dialog.
   * @param {Element} element
   * @param {Map<Element, boolean>} tooLong what is known of the boxes
   */
  function overlayOf(element, tooLong = new Map()) {
    let overlay = null;
    for (let at = /** @type {Element | null} */ (element); at && !holdsContent(at); at = probe.parentOf(at)) {
      const named = at !== element && isNamed(at) && !at.closest("main, article, footer");
      if (!isDialog(at) && !floats(at) && !named) continue;
      if (!tooLong.has(at)) tooLong.set(at, textOf(at).length > MAX_TEXT);
      if (tooLong.get(at)) break;
      overlay = at;
    }
    return overlay;
  }

  /**
   * Sorts controls by the overlay that they are in. The whole of a child frame counts as one.
   * @param {Element[]} controls
   */
  function byOverlay(controls) {
    const tooLong = new Map();
    /** @type {Map<Element, Element[]>} */
    const groups = new Map();
    for (const control of controls) {
      const box = overlayOf(control, tooLong) ?? (window === top ? null : document.body);
      if (!box) continue;
      if (!groups.has(box)) groups.set(box, []);
      groups.get(box)?.push(control);
    }
    return groups;
  }

  /**
   * @param {Element} box
   * @param {string} text its own, which is on the topic
   * @param {Element[]} controls
   */
  function asksConsent(box, text, controls) {
    if (box.querySelector("input[type=password], input[type=email]")) return false;
    const meanings = controls.map(meaningOf);
    const declared = isDialog(box) || isNamed(box);
    if (!declared && box.querySelectorAll("a").length > MAX_LINKS) return false;
    // An application that is pinned to the window may well have an OK button.
    const isWholePage = window === top && !declared && document.body.innerText.length <= text.length;
    if (meanings.includes("decline") || (meanings.includes("accept") && !isWholePage)) return true;
    // In a language that the lists lack, its name or its form has to tell.
    const buttons = controls.filter((control) => control.localName !== "a").length;
    return (
      /cookie/i.test(text) &&
      buttons > 0 &&
      (isNamed(box) || (isDialog(box) && buttons > 1)) &&
      !box.querySelector("nav")
    );
  }

  /** @returns {Map<Element, Element[]>} Each consent dialog with its controls. */
  function findDialogs() {
    /** @type {Map<Element, Element[]>} */
    const dialogs = new Map();
    const listening = [...probe.clickable]
      .filter((target) => target instanceof Element)
      .filter((target) => target.childElementCount < 2);
    const controls = [...new Set([...probe.all(CONTROLS), ...listening])].filter(
      (control) => !control.querySelector(CONTROLS),
    );
    for (const [box, inside] of byOverlay(controls.filter(probe.shows))) {
      const text = textOf(box);
      if (text.length > MAX_TEXT || !probe.consentTopic.test(text)) continue;
      if (inside.every((control) => control.localName === "a" && !meaningOf(control))) continue;
      const own = controls.filter((control) => holds(box, control) && probe.shows(control));
      if (asksConsent(box, text, own)) dialogs.set(box, own);
    }
    return dialogs;
  }

  /**
   * Presses Reject, or else Close, unless the dialog says that closing accepts.
   * Failing both, it opens the settings, where Reject often is, and reports that.
   * @param {Element} box
   * @param {Element[]} controls
   */
  function answer(box, controls) {
    const stays = controls.filter((control) => !control.matches("a[href]:not([href^='#'], [href^='javascript:'])"));
    const closingAccepts = /by (closing|dismissing)|en fermant|chiudendo|al cerrar/i.test(textOf(box));
    const choice =
      stays.find((control) => meaningOf(control) === "decline") ??
      stays.find((control) => !closingAccepts && meaningOf(control) === "close");
    const settings = stays.find((control) => meaningOf(control) === "manage" && answered.length === 0);
    const pressed = choice ?? settings;
    if (pressed instanceof HTMLElement) pressed.click();
    return Boolean(settings && !choice);
  }

  /** @param {Element} element */
  function hide(element) {
    if (element instanceof HTMLDialogElement) element.close();
    if (element instanceof HTMLElement) element.style.setProperty("display", "none", "important");
  }

  /** Takes away the veil, the blur and the scroll lock that a dialog leaves when it is only hidden. */
  function unlock() {
    for (const element of document.elementsFromPoint(innerWidth / 2, innerHeight / 2)) {
      const box = element.getBoundingClientRect();
      const fills = box.width >= 0.95 * innerWidth && box.height >= 0.95 * innerHeight;
      if (fills && floats(element) && !holdsContent(element) && !textOf(element).trim()) hide(element);
    }
    for (const element of document.querySelectorAll("body > *, main")) {
      if (
        element instanceof HTMLElement &&
        holdsContent(element) &&
        getComputedStyle(element).filter.includes("blur")
      ) {
        element.style.setProperty("filter", "none", "important");
      }
    }
    for (const element of [document.documentElement, document.body]) {
      const { overflowY, position } = getComputedStyle(element);
      if (overflowY === "hidden") element.style.setProperty("overflow-y", "visible", "important");
      if (position === "fixed") element.style.setProperty("position", "static", "important");
    }
  }

  return {
    /** Answers each dialog. The whole of a child frame may be one. */
    answer() {
      const dialogs = [...findDialogs()];
      const outside = dialogs.reduce(
        (rest, [box]) => rest - textOf(box).length,
        dialogs.length > 0 ? document.body.innerText.length : 0,
      );
      const opened = dialogs.filter(([box, controls]) => answer(box, controls));
      answered.push(...dialogs.map(([box]) => box));
      return {
        found: dialogs.length > 0,
        wholeFrame: window !== top && outside < 20,
        openedSettings: opened.length > 0,
      };
    },

    /**
     * Hides the dialogs that are still there.
     * @param {string} frameMark an attribute on the frames that are dialogs
     */
    clear(frameMark) {
      const frames = probe.all(`[${frameMark}]`).map((frame) => overlayOf(frame) ?? frame);
      const left = [...answered, ...frames].filter((box) => box.checkVisibility());
      left.forEach(hide);
      if (left.length > 0) unlock();
    },
  };
};
