import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const awaits = (methods: string): string => `ExpressionStatement[expression.argument.callee.property.name=/^(${methods})$/]`;

// A click can return while Chromium is still swapping pages. It then refuses these steps with "Not attached to an active page".
const historyDuringNavigation = {
  selector: `${awaits("click|dblclick|press|goBack|goForward")} + ${awaits("goBack|goForward|reload")}`,
  message: "Expect something on the new page before going back, going forward or reloading.",
};

// Paths are from the repository's root. The type checker knows the browser's names in `public/`.
export default defineConfig(
  { ignores: ["end2end/client"] },
  js.configs.recommended,
  typescript.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
  { rules: { "no-restricted-syntax": ["error", historyDuringNavigation] } },
  { files: ["public/*.js"], rules: { "no-undef": "off" } },
);
