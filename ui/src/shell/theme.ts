import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: "md",
  respectReducedMotion: true,
  fontFamily: "Inter Variable, system-ui, sans-serif",
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.25rem" }, h2: { fontSize: "0.95rem" }, h3: { fontSize: "0.95rem" } },
  },
  components: {
    Menu: { defaultProps: { withInitialFocusPlaceholder: false } },
    Text: { defaultProps: { size: "sm" } },
    Anchor: { defaultProps: { size: "sm" } },
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 500 }, styles: { root: { flexShrink: 0 } } },
    Paper: { defaultProps: { withBorder: true } },
    Select: { defaultProps: { allowDeselect: false } },
  },
});

/** Raises the library's greys and tints to a contrast of 4.5 to 1. */
export const colours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--quiet": "#f7f8fa",
    "--mantine-color-dimmed": "#5c636e",
    "--mantine-color-error": "#c92a2a",
    "--mantine-color-default-border": "#dee2e6",
    "--mantine-color-green-light-color": "#1b6329",
    "--mantine-color-yellow-light-color": "#7a4a00",
    "--mantine-color-red-light-color": "#a51d1d",
    "--mantine-color-red-filled": "#c92a2a",
  },
  dark: {
    "--quiet": "#1d1d1f",
    "--mantine-color-dimmed": "#a9adb4",
    "--mantine-color-error": "#ff8787",
    "--mantine-color-red-filled": "#c92a2a",
  },
});
