import { Select, TextInput, type TextInputProps } from "@mantine/core";
import { useState } from "react";
import { useFormats } from "../../api/session";
import { t } from "../../i18n";
import type { InputType } from "./sheet";

const isNumber = (text: string) => /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text);
const isDate = (text: string) => /^\d{4}-\d\d-\d\d$/.test(text);

export function typeOf(value: unknown): InputType {
  if (Array.isArray(value)) return "list";
  if (typeof value === "boolean") return "bool";
  if (typeof value !== "string" || isNumber(value)) return "number";
  return isDate(value) ? "date" : "text";
}

/** Writes a value the way the site does. Past most places a number is cut, and says so. */
export function useShown(most = 12) {
  const { number, date } = useFormats();
  const shown = (value: unknown): string => {
    if (Array.isArray(value)) return `[${value.map(shown).join("; ")}]`;
    if (typeof value === "boolean") return value ? t("Yes", "Sim") : t("No", "Não");
    if (typeof value !== "string") return "–";
    if (!isNumber(value)) return isDate(value) ? date(value) : value;
    const end = value.includes(".") ? value.indexOf(".") + 1 + most : Infinity;
    return number(value.slice(0, end)) + (value.length > end ? "…" : "");
  };
  return shown;
}

type Props = { type: InputType; value: unknown; onChange: (value: unknown) => void } & Pick<
  TextInputProps,
  "label" | "aria-label" | "placeholder" | "error" | "readOnly" | "flex"
>;

/** A field for a value of a type. A number stays a string of digits throughout. */
export function ValueField({ type, value, onChange, ...rest }: Props) {
  const text = typeof value === "string" ? value : "";
  if (type === "number" || type === "list") return <Written key={type} {...{ type, value, onChange }} {...rest} />;
  if (type === "bool") {
    return (
      <Select
        {...rest}
        data={[
          { value: "true", label: t("Yes", "Sim") },
          { value: "false", label: t("No", "Não") },
        ]}
        value={typeof value === "boolean" ? String(value) : text || null}
        onChange={(chosen) => onChange(chosen === "true")}
      />
    );
  }
  return (
    <TextInput
      {...rest}
      type={type}
      value={text}
      onChange={(event) => onChange(event.currentTarget.value || undefined)}
    />
  );
}

/** A number, or a list with semicolons, in the site's format. What is in another is refused, never guessed at. */
function Written({ type, value, onChange, ...rest }: Props) {
  const { number, readExact } = useFormats();
  const shown = useShown(Infinity);
  const items = Array.isArray(value) ? (value as unknown[]) : value === undefined ? [] : [value];
  const [typed, setTyped] = useState(() =>
    items.map((item) => (typeof item === "string" && isDate(item) ? item : shown(item))).join("; "),
  );
  const item = (text: string) => readExact(text) ?? (isDate(text) || /[^-+\d.,\s]/.test(text) ? text : undefined);
  const read = (text: string) => {
    if (type === "number") return readExact(text);
    const all = text.split(/[;\t]/).flatMap((part) => (part.trim() ? [item(part.trim())] : []));
    return all.includes(undefined) ? undefined : all;
  };
  const example = type === "number" ? number("1234.56") : `${number("1234.56")}; 20`;
  const problem = (text: string) =>
    text.trim() && read(text) === undefined ? `${t("Write it like", "Escreva como")} ${example}` : "";
  const nested = items.some(Array.isArray);
  return (
    <TextInput
      {...rest}
      placeholder={type === "list" ? example : rest.placeholder}
      readOnly={rest.readOnly || nested}
      value={typed}
      error={(!nested && problem(typed)) || rest.error}
      onChange={({ currentTarget: input }) => {
        setTyped(input.value);
        input.setCustomValidity(problem(input.value));
        onChange(input.value.trim() ? read(input.value) : undefined);
      }}
    />
  );
}
