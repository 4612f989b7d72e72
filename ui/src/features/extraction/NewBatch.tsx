import { Button, FileInput, Select, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, must, randomKey, useChange, type Schemas } from "../../api/client";
import { choices, useEmployees } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { base64 } from "../files/bytes";
import { ProjectPicker } from "../projects/ProjectPicker";
import { useSchemas } from "./queries";
import type { Schema } from "./words";

const mostFiles = 500;
const mostMegabytes = 140;

export function NewBatch() {
  const [open, dialog] = useDisclosure();
  const schemas = useSchemas().data?.filter(({ archived }) => !archived) ?? [];
  const employees = useEmployees().data;
  if (schemas.length === 0 || !employees) return null;
  return (
    <>
      <Button size="xs" variant="default" onClick={dialog.open}>
        {t("Document batch", "Lote de documentos")}
      </Button>
      {open && <BatchForm schemas={schemas} employees={employees} onClose={dialog.close} />}
    </>
  );
}

type Props = { schemas: Schema[]; employees: Schemas["Profile"][]; onClose: () => void };

function BatchForm({ schemas, employees, onClose }: Props) {
  const navigate = useNavigate();
  const [key] = useState(randomKey);
  const form = useForm({
    initialValues: {
      ...{ title: "", project: "", folder: "", files: [] as File[] },
      classification: "internal" as Schemas["Upload"]["classification"],
      schema: schemas[0]?.name ?? "",
      employee: employees.length === 1 ? (employees[0]?.id ?? "") : "",
    },
    validate: {
      files(files, { folder }) {
        if (files.length === 0 && !folder) return t("Choose at least one file.", "Escolha ao menos um arquivo.");
        const large =
          files.length > mostFiles || files.reduce((sum, { size }) => sum + size, 0) > mostMegabytes * 2 ** 20;
        return (
          large &&
          t(
            `At most ${mostFiles} files and ${mostMegabytes} MB at a time.`,
            `No máximo ${mostFiles} arquivos e ${mostMegabytes} MB por vez.`,
          )
        );
      },
    },
  });
  const { employee: slug, files, ...body } = form.values;
  const account = useQuery({
    queryKey: ["folder", "watchable", slug],
    queryFn: () => must(api.GET("/api/employees/{slug}/account", { params: { path: { slug } } })),
    enabled: !!slug,
  }).data;
  const start = useChange(
    async () => {
      const uploads = await Promise.all(
        files.map(async (file) => ({ name: file.name, content_base64: await base64(file, file.name) })),
      );
      return must(
        api.POST("/api/employees/{slug}/batch", {
          params: { path: { slug } },
          body: { ...body, files: uploads, dedupe_key: key },
        }),
      );
    },
    { form, done: ({ id }) => navigate(`/batches/${id}`) },
  );
  return (
    <Dialog
      title={t("Document batch", "Lote de documentos")}
      submit={t("Start", "Iniciar")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => start.mutate())}
      busy={start.isPending}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label={t("Title", "Título")} maxLength={300} data-autofocus {...form.getInputProps("title")} />
        <Select
          label={t("Schema", "Esquema")}
          allowDeselect={false}
          data={schemas.map(({ name, title }) => ({ value: name, label: title }))}
          {...form.getInputProps("schema")}
        />
        <Select
          label={t("Employee", "Funcionário")}
          required
          searchable
          allowDeselect={false}
          data={choices(employees)}
          {...form.getInputProps("employee")}
        />
        <Select
          label={t("Classification", "Classificação")}
          allowDeselect={false}
          data={classificationName.options().slice(1)}
          {...form.getInputProps("classification")}
        />
      </SimpleGrid>
      <FileInput
        label={t("Files", "Arquivos")}
        description={t(
          "PDFs, scans, photographs, Office files or text.",
          "PDFs, digitalizações, fotos, arquivos do Office ou texto.",
        )}
        multiple
        {...form.getInputProps("files")}
      />
      {account?.can_change && account.folders.length > 0 && (
        <Select
          label={t("Watched folder", "Pasta monitorada")}
          description={t(
            "What is in it joins the batch, and so does what arrives later.",
            "O que há nela entra no lote, assim como o que chegar depois.",
          )}
          allowDeselect={false}
          data={[{ value: "", label: t("None", "Nenhuma") }, ...choices(account.folders)]}
          {...form.getInputProps("folder")}
        />
      )}
      <ProjectPicker value={body.project} onChange={(id) => form.setFieldValue("project", id)} />
    </Dialog>
  );
}
