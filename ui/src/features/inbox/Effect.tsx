import { Box, Text } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { Fields } from "../../components/Fields";
import { t } from "../../i18n";
import { Passages } from "../proposals/Passages";
import { proposalIn } from "../proposals/proposal";
import { messageOf } from "../outreach/words";

type Props = { effect?: Schemas["TaskEffect"]; content?: unknown; onChange?: (content: unknown) => void };

/** What a call sends, and where to. */
export function Effect({ effect, content, onChange }: Props) {
  const proposal = proposalIn(effect);
  if (proposal && !onChange) return <Passages proposal={proposal} />;
  return (
    <Box className="quiet" p="sm" bdrs="md">
      <Fields
        value={(onChange ? content : (messageOf(effect) ?? effect?.content ?? content)) ?? {}}
        onChange={onChange}
      />
      {effect?.attachments?.map(({ name, version }, i) => (
        <Text key={i} size="xs" mt="xs" className="verbatim">
          {t(`Sends the file ${name}, version ${version}`, `Envia o arquivo ${name}, versão ${version}`)}
        </Text>
      ))}
      {effect?.target && !messageOf(effect) && (
        <Text c="dimmed" size="xs" ff="monospace" mt="xs" className="verbatim">
          {effect.target}
        </Text>
      )}
    </Box>
  );
}
