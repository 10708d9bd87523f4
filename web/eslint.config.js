// For all JavaScript and TypeScript in the repository, so ESLint runs from its root.
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/target", "**/dist"]),
  { extends: [js.configs.recommended], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  {
    files: ["web/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
