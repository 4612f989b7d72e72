/** Code, or what it printed. Aligned text scrolls sideways instead of wrapping. */
export const Code = ({ aligned, children }: { aligned?: boolean; children?: string }) => (
  <pre className={aligned ? "code quiet" : "code quiet verbatim"} tabIndex={aligned ? 0 : undefined}>
    {children}
  </pre>
);
