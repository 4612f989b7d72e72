import { Button, Group, Kbd, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import type { KeyboardEvent } from "react";
import { useFormats, useSession } from "../../api/session";
import { currentLanguage, t } from "../../i18n";
import { doubtText, type Field, type Found, type Value } from "./words";

export const isNumeric = ({ type }: Field) => type === "number" || type === "money";

/** Turns values into what a person sees and types, and back. A number stays text, so no digit is lost. */
export function useTyping() {
  const { number, readNumber, date } = useFormats();
  const point = useSession().site.number_format?.at(-3) ?? ".";
  const typed = (field: Field, value = "") => (isNumeric(field) ? number(value) : value);
  return {
    typed,
    shown: (field: Field, value: string) => (field.type === "date" && value ? date(value) : typed(field, value)),
    /** It is undefined for a number that is not in the site's format. */
    exact: (field: Field, text: string, was = "") => {
      if (text === typed(field, was)) return was;
      if (!isNumeric(field) || !text.trim()) return text;
      return readNumber(text) === undefined
        ? undefined
        : text.replace(new RegExp(`[^-\\d${point}]`, "g"), "").replace(point, ".");
    },
  };
}

type Props = {
  field: Field;
  label: string;
  value?: Value;
  text: string;
  error?: string;
  /** Without it, the value is only shown. */
  onChange?: (text: string) => void;
  onLook: (at?: Found["place"]) => void;
};

export function ValueInput({ field, label, value, text, error, onChange, onLook }: Props) {
  const { typed, shown } = useTyping();
  const others = (onChange && value?.others) ?? [];
  const source = others.find((other) => typed(field, other.value) === text) ?? value;
  const next = others[(others.findIndex((other) => other === source) + 1) % others.length];
  const take = (other?: Found) => {
    if (!other) return;
    onChange?.(typed(field, other.value));
    onLook(other.place);
  };
  const common = {
    label,
    error,
    value: text,
    withAsterisk: field.required && !!onChange,
    "data-doubtful": (onChange && value?.doubt) || undefined,
    onFocus: () => onLook(source?.place ?? others[0]?.place),
    onChange: ({ currentTarget }: { currentTarget: { value: string } }) => onChange?.(currentTarget.value),
    onKeyDown(event: KeyboardEvent) {
      if (event.altKey && event.key === "Enter") take(next);
    },
  };
  const options =
    field.type === "bool"
      ? [
          { value: "true", label: t("Yes", "Sim") },
          { value: "false", label: t("No", "Não") },
        ]
      : field.options;
  const untouched = text === typed(field, value?.value);
  const notes = [
    // The input orders day and month as the browser does, which need not be as the document does.
    field.type === "date" &&
      text &&
      new Date(text).toLocaleDateString(currentLanguage(), { dateStyle: "long", timeZone: "UTC" }),
    source?.snippet && `“${source.snippet}”`,
    untouched && value?.value && value.corrected_from === undefined && `${Math.round(value.confidence * 100)}%`,
    value?.corrected_from !== undefined &&
      `${t("corrected from", "corrigido de")} ${shown(field, value.corrected_from ?? "") || "—"}`,
  ];
  return (
    <Stack gap={2}>
      {options ? (
        <NativeSelect data={["", ...options]} {...common} />
      ) : (
        <TextInput
          type={field.type === "date" ? "date" : "text"}
          inputMode={isNumeric(field) ? "decimal" : undefined}
          readOnly={!onChange}
          {...common}
        />
      )}
      {onChange && untouched && value?.doubt && (
        <Text size="xs" fw={600}>
          {doubtText(value.doubt)}
        </Text>
      )}
      <Text size="xs" c="dimmed" className="verbatim">
        {notes.filter(Boolean).join(" · ")}
      </Text>
      <Group gap={4}>
        {others.map((other, i) => (
          <Button
            key={i}
            size="compact-sm"
            variant="default"
            maw="100%"
            title={other.snippet}
            onClick={() => take(other)}
            rightSection={other === next && <Kbd size="xs">Alt+Enter</Kbd>}
          >
            {shown(field, other.value)}
          </Button>
        ))}
      </Group>
    </Stack>
  );
}
