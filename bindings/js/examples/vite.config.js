/** The examples need no plugin. This only names their pages, and the folder of their levels. */
export default {
  base: "./",
  publicDir: "../../levels",
  build: {
    chunkSizeWarningLimit: 20_000,
    rolldownOptions: { input: ["index.html", "platformer/index.html", "yard/index.html"] },
  },
};
