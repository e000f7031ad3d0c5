import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools/", "dist/", "fixtures/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  // These run in a page's isolated world, as plain scripts.
  { files: ["browser/**/*.js", "internal/inspect/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["internal/console/**/*.js"], languageOptions: { globals: globals.browser } },
];
