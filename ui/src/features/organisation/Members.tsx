import { Badge, Box, Button, Checkbox, Group, Menu, MultiSelect, Select, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { api, must, useChange, type Schemas } from "../../api/client";
import { choices, useMembers, useRoles, useSession } from "../../api/session";
import { Add } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { plain, roleName } from "../../words";
import { NewPassword } from "../account/Door";
import { Invitations } from "../signin/Invitations";
import { MemberActions } from "../signin/MemberActions";
import { Handover } from "./Handover";

type Member = Schemas["Colleague"];

const pageSize = 50;

export function Members() {
  const [adding, dialog] = useDisclosure();
  const [sought, setSought] = useState("");
  const [shown, setShown] = useState(pageSize);
  const title = t("Add a member", "Adicionar um membro");
  const found = useMembers().data?.filter(({ name, email }) =>
    plain(`${name} ${email}`).includes(plain(sought.trim())),
  );
  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <TextInput
          size="xs"
          type="search"
          aria-label={t("Find a member", "Buscar um membro")}
          placeholder={t("Find a member", "Buscar um membro")}
          value={sought}
          onChange={(event) => setSought(event.currentTarget.value)}
        />
        <Add onClick={dialog.open}>{title}</Add>
      </Group>
      <Loaded query={useMembers()}>
        {() => (
          <Rows empty={t("Nobody matches.", "Ninguém corresponde.")}>
            {(found ?? []).slice(0, shown).map((member) => (
              <Row key={member.id} member={member} />
            ))}
          </Rows>
        )}
      </Loaded>
      {found && found.length > shown && (
        <Button variant="subtle" onClick={() => setShown(shown + pageSize)}>
          {t("Show more", "Mostrar mais")}
        </Button>
      )}
      <Box mt="lg">
        <Invitations />
      </Box>
      {adding && <MemberForm title={title} onClose={dialog.close} />}
    </Stack>
  );
}

function Row({ member }: { member: Member }) {
  const { id, name, email, role, custom_roles, active, origin } = member;
  const { can, atHub } = useSession();
  const handsOver = can("configure") && !atHub;
  const roles = choices(useRoles().data);
  const [handing, handover] = useDisclosure();
  const change = useChange(
    (body: Partial<Pick<Member, "role" | "custom_roles" | "active">>) =>
      must(api.PATCH("/api/members/{id}", { params: { path: { id } }, body })),
    { saved: true },
  );
  return (
    <div className="row">
      <Group gap="sm">
        <Box flex="1 1 180px" miw={0}>
          <Text fw={600} truncate>
            {name}
          </Text>
          <Text c="dimmed" size="xs" truncate>
            {email}
          </Text>
        </Box>
        {origin && <Badge color="gray">{origin.toUpperCase()}</Badge>}
        {!active && handsOver && (
          <Button size="xs" variant="default" onClick={handover.open}>
            {t("Hand over…", "Repassar…")}
          </Button>
        )}
        <Select
          size="xs"
          w={140}
          aria-label={t(`Role of ${name}`, `Papel de ${name}`)}
          data={roleName.options()}
          value={role}
          onChange={(next) => change.mutate({ role: next ?? role })}
        />
        {roles.length > 0 && (
          <MultiSelect
            size="xs"
            w={180}
            aria-label={t(`Custom roles of ${name}`, `Papéis personalizados de ${name}`)}
            placeholder={custom_roles.length === 0 ? t("No custom role", "Sem papel extra") : undefined}
            data={roles}
            value={custom_roles}
            onChange={(next) => change.mutate({ custom_roles: next })}
          />
        )}
        <Checkbox label={t("Active", "Ativo")} checked={active} onChange={() => change.mutate({ active: !active })} />
        <MemberActions member={member}>
          {handsOver && (
            <Menu.Item onClick={handover.open}>{t("Hand over their work", "Repassar o trabalho")}</Menu.Item>
          )}
        </MemberActions>
      </Group>
      {handing && <Handover member={member} onClose={handover.close} />}
    </div>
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
