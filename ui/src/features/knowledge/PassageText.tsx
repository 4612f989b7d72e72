import { Text } from "@mantine/core";
import { Markdown } from "../../components/Markdown";

/** A passage is shown as it was written, unless it holds a table, which only reads well when drawn. */
export const PassageText = ({ children }: { children: string }) =>
  /^\|[ :|-]*-[ :|-]*$/m.test(children) ? (
    <Markdown>{children}</Markdown>
  ) : (
    <Text className="verbatim">{children}</Text>
  );
