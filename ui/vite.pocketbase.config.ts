import { defineConfig } from "vite";

// The extension of PocketBase's dashboard, which wraps it in a function of its own.
export default defineConfig({
  publicDir: false,
  build: {
    outDir: "dist/pocketbase",
    lib: { entry: "src/pocketbase/main.ts", formats: ["iife"], name: "deskhand", fileName: () => "main.js" },
  },
});
