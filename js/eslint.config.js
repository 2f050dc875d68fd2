import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  // The package runs anywhere, so it may use only what Node and browsers share.
  { files: ["src/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["lab/**"], languageOptions: { globals: globals.browser } },
  { files: ["build/**", "test/**"], languageOptions: { globals: globals.node } },
];
