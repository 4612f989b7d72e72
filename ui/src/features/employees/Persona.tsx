import { Select, Textarea, TextInput } from "@mantine/core";
import type { GetInputPropsReturnType } from "@mantine/form";
import { t, words } from "../../i18n";
import { levelName } from "../../words";

const levelMeaning = words({
  intern: [
    "Asks before it changes anything outside its own files.",
    "Pergunta antes de alterar qualquer coisa fora dos próprios arquivos.",
  ],
  regular: [
    "Changes company systems and tells you. Asks before anything leaves the company.",
    "Altera sistemas da empresa e avisa. Pergunta antes de algo sair da empresa.",
  ],
  senior: [
    "Changes company systems by itself. The company floor still applies.",
    "Altera sistemas da empresa sozinho. O piso da empresa continua valendo.",
  ],
});

/** The fields that hiring and an employee's settings share. */
export const Persona = ({
  input,
}: {
  input: (field: "name" | "description" | "instructions" | "level") => GetInputPropsReturnType;
}) => (
  <>
    <TextInput label={t("Name", "Nome")} required maxLength={100} {...input("name")} />
    <TextInput
      label={t("What it is for", "Para que serve")}
      description={t("One line, shown to colleagues", "Uma linha, mostrada aos colegas")}
      {...input("description")}
    />
    <Textarea
      label={t("Instructions", "Instruções")}
      description={t("Write them as you would for a new colleague", "Escreva como faria para um novo colega")}
      autosize
      minRows={4}
      {...input("instructions")}
    />
    <Select
      label={t("Level", "Nível")}
      description={levelMeaning(String(input("level").value))}
      data={levelName.options()}
      {...input("level")}
    />
  </>
);
