import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: "src/web",
  plugins: [react()],
  logLevel: "warn",
  build: {
    outDir: "../../dist/web",
    emptyOutDir: true,
    // The content policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The first releases with light-dark().
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    // One script: a part loaded later could come from another program that has taken the port.
    chunkSizeWarningLimit: 700,
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
  },
});
