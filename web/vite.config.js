import { defineConfig } from "vite";

export default defineConfig({
  // So that the site works from any folder of a host.
  base: "./",
  build: { chunkSizeWarningLimit: 1000 },
  // The yard is in the repository's `scenes`.
  server: { fs: { allow: [".", "../scenes"] } },
});
