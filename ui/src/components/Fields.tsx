import { Checkbox, Text, Textarea, TextInput } from "@mantine/core";
import { Fragment, useState } from "react";
import { useFormats } from "../api/session";
import { t } from "../i18n";
import { codeArguments, humanise } from "../words";

// What would not show, or would reorder what does, is spelt out: an approver must see all that is sent.
const reveal = (text: string) =>
  text.replace(/(?![\t\n\r])[\p{Cc}\p{Cf}]/gu, (hidden) => `⟨U+${hidden.codePointAt(0)!.toString(16).toUpperCase()}⟩`);

type Props = { value: unknown; label?: string; onChange?: (value: unknown) => void };

/** A call's arguments as labelled values or, with onChange, as a form. */
export function Fields({ value, label, onChange }: Props) {
  if (typeof value !== "object" || value === null) return <Value value={value} label={label} onChange={onChange} />;
  const list = Array.isArray(value) ? (value as unknown[]) : undefined;
  const entries = Object.entries(value as Record<string, unknown>);
  if (entries.length === 0) return <Text c="dimmed">{t("Nothing", "Nada")}</Text>;
  return (
    <dl className="fields">
      {entries.map(([key, inner], i) => {
        const name = list ? String(i + 1) : humanise(reveal(key));
        return (
          <Fragment key={key}>
            <dt title={key}>{name}</dt>
            <dd className={codeArguments.includes(key) ? "typed" : undefined}>
              <Fields
                value={inner}
                label={name}
                onChange={onChange && ((next) => onChange(list ? list.with(i, next) : { ...value, [key]: next }))}
              />
            </dd>
          </Fragment>
        );
      })}
    </dl>
  );
}

function Value({ value, label, onChange }: Props) {
  if (!onChange || value === null) {
    return (
      <span className="verbatim">{typeof value === "string" ? reveal(value) || "“”" : JSON.stringify(value)}</span>
    );
  }
  if (typeof value === "boolean")
    return <Checkbox aria-label={label} checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />;
  if (typeof value === "number") return <Amount value={value} label={label} onChange={onChange} />;
  return (
    <Textarea
      aria-label={label}
      autosize
      value={value as string}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** A number in the site's format. Anything else is NaN, since a guess would be sent. */
function Amount({ value, label, onChange }: { value: number; label?: string; onChange: (value: number) => void }) {
  const { number, readNumber } = useFormats();
  const [typed, setTyped] = useState(number(value));
  const problem = (text: string) =>
    readNumber(text) === undefined ? `${t("Write it like", "Escreva como")} ${number("1234.56")}` : "";
  return (
    <TextInput
      aria-label={label}
      inputMode="decimal"
      value={typed}
      error={problem(typed)}
      onChange={({ currentTarget: input }) => {
        setTyped(input.value);
        onChange(readNumber(input.value) ?? NaN);
      }}
    />
  );
}

/** Whether every number in an edited value could be read. */
export const isReadable = (value: unknown): boolean =>
  typeof value === "object" && value !== null ? Object.values(value).every(isReadable) : !Number.isNaN(value);
