import { Typography } from "@mantine/core";
import Renderer, { type Components } from "react-markdown";
import gfm from "remark-gfm";
import { citations } from "./citations";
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

type Props = { children?: string; Cite?: Components["cite"] };

/** A model's text. HTML in it stays text. Cite, if given, shows each citation, whose number is its child. */
export const Markdown = ({ children, Cite }: Props) => (
  <Typography className="markdown" fz="sm">
    <Renderer
      remarkPlugins={[[gfm, { singleTilde: false }], faithful, ...(Cite ? [citations] : [])]}
      components={{ ...components, cite: Cite }}
    >
      {children}
    </Renderer>
  </Typography>
);
