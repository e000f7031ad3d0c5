// Finds the fields of a document's sign-in form, at whatever stage it is.
() => {
  const USER = /user|login|e-?mail|account|identifier|benutzer|usuario|utilisateur/i;
  const CODE = /one.?time|otp|2fa|mfa|two.?factor|passcode|verif|authenticat|security.?code|^\W*(code|token|pin)\b/i;
  const NOT_CODE = /captcha|postal|zip|promo|coupon|recovery|scratch|backup|search/i;
  const SIGN_IN = /\b(sign|log)[ _-]?(in|on)\b|anmeld|einlog|connexion|connecter|iniciar|entrar|acced|inlog|войти|登录|登入|ログイン|로그인/i;
  const ONWARD = /^(next|continue|submit|verify|confirm|go|ok|weiter|suivant|continuer|siguiente|continuar)\b/i;
  const ELSEWHERE = /\b(with|via|using|forgot|show|passkey)\b/i;
  const SIGN_UP = /sign[ _-]?up|regist|create|join|subscribe|change|reset|update/i;

  /** @param {ParentNode} root @returns {HTMLElement[]} */
  const within = (root) =>
    [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("*"))].flatMap((element) =>
      element.shadowRoot ? [element, ...within(element.shadowRoot)] : element,
    );
  /** @param {HTMLElement} element */
  const isShown = (element) => {
    const box = element.getBoundingClientRect();
    return box.width > 4 && box.height > 4 && box.right > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  };
  /** @param {HTMLElement} button */
  const labelOf = (button) => (button.innerText || button.getAttribute("value") || button.ariaLabel || "").trim();
  /** @param {HTMLInputElement} field @param {RegExp} pattern */
  const reads = (field, pattern) =>
    [field.autocomplete, field.name, field.id, field.placeholder, field.ariaLabel, field.labels?.[0]?.innerText].some((text) => pattern.test(text ?? ""));

  const shown = within(document).filter((element) => element.matches("input, textarea, button, a[href], [role=button]") && isShown(element));

  /** @param {HTMLElement[]} controls those of one form, or those of none */
  function read(controls) {
    const fields = controls.filter((field) => field instanceof HTMLInputElement).filter((field) => !field.disabled && !field.readOnly);
    const buttons = controls.filter((button) => button.matches("button, [type=submit], [type=button], [role=button]"));
    const offered = buttons.filter((button) => !ELSEWHERE.test(labelOf(button)));
    const submit =
      offered.find((button) => SIGN_IN.test(labelOf(button))) ??
      offered.find((button) => ONWARD.test(labelOf(button))) ??
      offered.find((button) => Reflect.get(button, "form") && Reflect.get(button, "type") === "submit");
    const label = submit ? labelOf(submit) : "";
    const typed = fields.filter((field) => ["text", "email", "tel", "number", "password"].includes(field.type));
    const boxes = typed.filter((field) => field.maxLength === 1);
    const isCode = (/** @type {HTMLInputElement} */ field) => reads(field, CODE) && !reads(field, NOT_CODE) && !reads(field, /password|user/i);
    const hasPassword = typed.some((field) => field.type === "password");
    const codes = boxes.length >= 6 ? boxes : typed.filter((field) => field.autocomplete === "one-time-code" || isCode(field)).slice(0, 1);
    // With nothing else in the form, a field that hides its text is the password, whatever it is called.
    if (hasPassword && typed.every((field) => field.type !== "password" || codes.includes(field)) && !reads(codes[0], /one.?time|otp|2fa/i)) codes.length = 0;
    const passwords = typed.filter((field) => !codes.includes(field) && (field.type === "password" || field.autocomplete === "current-password"));
    const texts = typed.filter((field) => !codes.includes(field) && !passwords.includes(field));
    const [password] = passwords;
    const named = texts.find((field) => field.autocomplete.includes("username")) ?? texts.find((field) => field.type === "email" || reads(field, USER));
    const before = texts.findLast((field) => password && typed.indexOf(field) < typed.indexOf(password));

    // A form that sets a password, or that asks for more than who is there, does something else.
    const saysSignIn = SIGN_IN.test(label);
    const setsPassword = passwords.length > 1 || (!saysSignIn && (SIGN_UP.test(label) || password?.autocomplete === "new-password"));
    const asksMore = !saysSignIn && (texts.length > 1 || controls.some((control) => control.localName === "textarea"));
    if (setsPassword || (asksMore && Reflect.get(controls[0], "form"))) return undefined;
    if (password) return { rank: 3, user: named ?? before, password, codes, submit, label };
    if (codes.length > 0) return { rank: 2, codes, submit, label };
    const isFirstStage = saysSignIn || named?.autocomplete.includes("username") || ONWARD.test(label) || SIGN_IN.test(`${location.pathname} ${document.title}`);
    return named && isFirstStage ? { rank: 1, user: named, codes, submit, label } : undefined;
  }

  const forms = [...Map.groupBy(shown, (control) => control.closest("form")).values()].flatMap((controls) => read(controls) ?? []);
  const [form] = forms.sort((a, b) => b.rank - a.rank);
  const link = shown.find((control) => control.matches("a, button") && labelOf(control).length < 20 && SIGN_IN.test(labelOf(control)) && !ELSEWHERE.test(labelOf(control)));
  /** @type {Record<string, HTMLElement | undefined>} */
  const parts = form ? { user: form.user, password: form.password, submit: form.submit, ...Object.fromEntries(form.codes.map((box, i) => [`code${i}`, box])) } : { link };
  return {
    summary: () => ({ parts: Object.keys(parts).filter((name) => parts[name]), label: form?.label ?? "" }),
    /** @param {string} name */
    part: (name) => parts[name],
  };
};
