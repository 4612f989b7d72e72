import { Anchor, Button, FileButton, Group, Paper, Pill, Stack, Textarea } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { IconPaperclip } from "@tabler/icons-react";
import { useRef, useState, type ReactNode } from "react";
import { useChange, type Schemas } from "../../api/client";
import { t } from "../../i18n";
import { upload } from "../files/bytes";

type Props = {
  label: string;
  submit: string;
  send: (text: string, files: Schemas["Upload"][]) => Promise<unknown>;
  /** Suggestions, shown while nothing is typed. */
  starters?: string[];
  /** Called when a text is begun, or typed over. */
  onBegin?: () => void;
  beside?: ReactNode;
  children?: ReactNode;
};

/** A message with attachments. What was typed stays until the site has it. */
export function Composer({ label, submit, send, starters = [], onBegin, beside, children }: Props) {
  const [text, setText] = useState("");
  const [files, setFiles] = useState<File[]>([]);
  const input = useRef<HTMLTextAreaElement>(null);
  const resetPicker = useRef<() => void>(null);
  const sending = useChange(async () => send(text, await Promise.all(files.map(upload))), {
    done() {
      setText("");
      setFiles([]);
    },
  });
  const go = () => void (text.trim() && !sending.isPending && sending.mutate());
  const attach = (added: File[]) => {
    setFiles([...files.filter((file) => !added.some(({ name }) => name === file.name)), ...added]);
    resetPicker.current?.();
  };
  return (
    <Paper
      p="sm"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        attach([...event.dataTransfer.files]);
      }}
    >
      <Stack gap="xs">
        <Textarea
          ref={input}
          aria-label={label}
          placeholder={label}
          variant="unstyled"
          autosize
          minRows={2}
          maxRows={14}
          value={text}
          onChange={({ currentTarget: { value } }) => {
            if (!text || value.length <= 1) onBegin?.();
            setText(value);
          }}
          onKeyDown={getHotkeyHandler([["mod+Enter", go]])}
        />
        {!text && starters.length > 0 && (
          <Stack gap={2} align="flex-start">
            {starters.map((starter, i) => (
              <Anchor
                key={i}
                component="button"
                size="xs"
                ta="left"
                onClick={() => {
                  setText(starter);
                  input.current?.focus();
                }}
              >
                {starter}
              </Anchor>
            ))}
          </Stack>
        )}
        {files.length > 0 && (
          <Pill.Group>
            {files.map((file) => (
              <Pill
                key={file.name}
                withRemoveButton
                onRemove={() => setFiles(files.filter((other) => other !== file))}
                removeButtonProps={{ "aria-label": t("Remove", "Remover"), "aria-hidden": false, tabIndex: 0 }}
              >
                {file.name}
              </Pill>
            ))}
          </Pill.Group>
        )}
        {children}
        <Group gap="xs">
          <FileButton multiple onChange={attach} resetRef={resetPicker}>
            {(props) => (
              <Button {...props} size="xs" variant="default" leftSection={<IconPaperclip size={14} />}>
                {t("Attach", "Anexar")}
              </Button>
            )}
          </FileButton>
          {beside}
          <Button
            ml="auto"
            size="xs"
            onClick={go}
            disabled={!text.trim()}
            loading={sending.isPending}
            title="Ctrl+Enter"
          >
            {submit}
          </Button>
        </Group>
      </Stack>
    </Paper>
  );
}
