import { defineConfig } from "vite";

// The script of the HTML deliverable. It is a classic one, since a file or a sandboxed frame cannot load modules.
export default defineConfig({
  publicDir: false,
  build: {
    emptyOutDir: false,
    lib: { entry: "src/dashboard/main.ts", formats: ["iife"], name: "dashboard", fileName: () => "dashboard.js" },
  },
});
