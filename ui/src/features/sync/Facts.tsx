import { Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";

/** Labelled values. One that is empty is left out. */
export const Facts = ({ of }: { of: [label: string, value: ReactNode][] }) => (
  <dl className="fields">
    {of.map(
      ([label, value]) =>
        value && (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd className="verbatim">{value}</dd>
          </Fragment>
        ),
    )}
  </dl>
);

/** A key, a hash or a path, which one click selects. */
export const Key = ({ children }: { children: string }) => (
  <Text span ff="monospace" size="xs" className="verbatim" style={{ userSelect: "all" }}>
    {children}
  </Text>
);
