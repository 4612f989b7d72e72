import { Box, Button, Checkbox, Group, Select, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useMembers } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Page } from "../../components/Page";
import { t } from "../../i18n";
import { roleName } from "../../words";
import { NewPassword } from "../account/Door";
import { Invitations } from "../signin/Invitations";
import { MemberActions } from "../signin/MemberActions";
import { Teams } from "./Teams";

export default function People() {
  const members = useMembers();
  const [adding, dialog] = useDisclosure();
  const change = useChange(
    ({ id, ...body }: Pick<Schemas["Colleague"], "id"> & Partial<Pick<Schemas["Colleague"], "role" | "active">>) =>
      must(api.PATCH("/api/members/{id}", { params: { path: { id } }, body })),
    { saved: true },
  );
  const title = t("Add a member", "Adicionar um membro");
  return (
    <Page
      title={t("People", "Pessoas")}
      actions={
        <Button size="xs" onClick={dialog.open}>
          {title}
        </Button>
      }
    >
      <Loaded query={members}>
        {(list) => (
          <Rows empty="">
            {list.map(({ id, name, email, role, active }) => (
              <div key={id} className="row">
                <Group gap="sm">
                  <Box flex="1 1 200px" miw={0}>
                    <Text fw={600} truncate>
                      {name}
                    </Text>
                    <Text c="dimmed" size="xs" truncate>
                      {email}
                    </Text>
                  </Box>
                  <Select
                    size="xs"
                    aria-label={t(`Role of ${name}`, `Papel de ${name}`)}
                    data={roleName.options()}
                    value={role}
                    onChange={(next) => change.mutate({ id, role: next ?? role })}
                  />
                  <Checkbox
                    label={t("Active", "Ativo")}
                    checked={active}
                    onChange={() => change.mutate({ id, active: !active })}
                  />
                  <MemberActions member={{ id, name }} />
                </Group>
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
      {adding && <MemberForm title={title} onClose={dialog.close} />}
      <Invitations />
      <Teams />
    </Page>
  );
}

function MemberForm({ title, onClose }: { title: string; onClose: () => void }) {
  const form = useForm<Schemas["NewMember"]>({ initialValues: { name: "", email: "", password: "", role: "member" } });
  const add = useChange(() => must(api.POST("/api/members", { body: form.values })), { form, done: onClose });
  return (
    <Dialog title={title} onClose={onClose} onSubmit={form.onSubmit(() => add.mutate())} busy={add.isPending}>
      <TextInput label={t("Name", "Nome")} required data-autofocus {...form.getInputProps("name")} />
      <TextInput
        label={t("E-mail", "E-mail")}
        type="email"
        required
        autoComplete="off"
        {...form.getInputProps("email")}
      />
      <NewPassword label={t("First password", "Primeira senha")} {...form.getInputProps("password")} />
      <Select label={t("Role", "Papel")} data={roleName.options()} {...form.getInputProps("role")} />
    </Dialog>
  );
}
