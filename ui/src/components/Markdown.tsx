import { Typography } from "@mantine/core";
import Renderer, { type Components } from "react-markdown";
import gfm from "remark-gfm";
import { faithful } from "./faithful";

// An image would be fetched without a click, so only its description is shown.
const components: Components = {
  img: ({ alt }) => alt,
  a: ({ href, children }) => (
    <a href={href} title={href} target="_blank" rel="noreferrer noopener">
      {children}
    </a>
  ),
};

/** A model's text. HTML in it stays text. */
export const Markdown = ({ children }: { children?: string }) => (
  <Typography className="markdown" fz="sm">
    <Renderer remarkPlugins={[[gfm, { singleTilde: false }], faithful]} components={components}>
      {children}
    </Renderer>
  </Typography>
);
