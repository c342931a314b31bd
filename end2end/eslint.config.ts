import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

// Paths are from the repository's root. The type checker knows the browser's names in `public/`.
export default defineConfig(
  { ignores: ["end2end/client"] },
  js.configs.recommended,
  typescript.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
  { files: ["public/*.js"], rules: { "no-undef": "off" } },
);
