import { Fragment, type ReactNode } from "react";

/** Names beside their values. A fact with no value is left out. */
export const FactList = ({ facts }: { facts: readonly (readonly [name: string, value: ReactNode])[] }) => (
  <dl className="fields">
    {facts.map(
      ([name, fact]) =>
        fact && (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd className="verbatim">{fact}</dd>
          </Fragment>
        ),
    )}
  </dl>
);
