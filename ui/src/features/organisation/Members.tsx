import {
  Badge,
  Box,
  Button,
  Checkbox,
  Group,
  List,
  Menu,
  MultiSelect,
  Select,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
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
import { useGrants } from "./grants";
import { Handover, Leavers } from "./Handover";

type Member = Schemas["Colleague"];

const pageSize = 50;

export function Members() {
  const { can } = useSession();
  const [adding, dialog] = useDisclosure();
  const [sought, setSought] = useState("");
  const [shown, setShown] = useState(pageSize);
  const title = t("Add a member", "Adicionar um membro");
  const found = useMembers().data?.filter(({ name, email }) =>
    plain(`${name} ${email}`).includes(plain(sought.trim())),
  );
  return (
    <Stack gap="xs">
      {can("configure") && <Leavers />}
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
  const grants = useGrants();
  const manageable =
    grants.roles.some(({ value }) => value === role) &&
    custom_roles.every((held) => grants.customRoles.some(({ value }) => value === held));
  const [leaving, leave] = useDisclosure();
  const [handing, handover] = useDisclosure();
  const change = useChange(
    (body: Partial<Pick<Member, "role" | "custom_roles" | "active">>) =>
      must(api.PATCH("/api/members/{id}", { params: { path: { id } }, body })),
    { saved: true, done: leave.close },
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
          readOnly={!manageable}
          data={manageable ? grants.roles : roleName.options()}
          value={role}
          onChange={(next) => change.mutate({ role: next ?? role })}
        />
        {roles.length > 0 && (
          <MultiSelect
            size="xs"
            w={180}
            aria-label={t(`Custom roles of ${name}`, `Papéis personalizados de ${name}`)}
            placeholder={custom_roles.length === 0 ? t("No custom role", "Sem papel extra") : undefined}
            readOnly={!manageable}
            data={manageable ? grants.customRoles : roles}
            value={custom_roles}
            onChange={(next) => change.mutate({ custom_roles: next })}
          />
        )}
        <Checkbox
          label={t("Active", "Ativo")}
          disabled={!manageable}
          checked={active}
          onChange={() => (active ? leave.open() : change.mutate({ active: true }))}
        />
        <MemberActions member={member}>
          {handsOver && (
            <Menu.Item onClick={handover.open}>{t("Hand over their work", "Repassar o trabalho")}</Menu.Item>
          )}
        </MemberActions>
      </Group>
      {leaving && (
        <Dialog
          title={t(`Deactivate ${name}?`, `Desativar ${name}?`)}
          submit={t("Deactivate", "Desativar")}
          onClose={leave.close}
          onSubmit={() => change.mutate({ active: false })}
          busy={change.isPending}
          beside={
            <Button variant="default" onClick={leave.close}>
              {t("Cancel", "Cancelar")}
            </Button>
          }
        >
          <Losses />
        </Dialog>
      )}
      {handing && <Handover member={member} onClose={handover.close} />}
    </div>
  );
}

const Losses = () => (
  <>
    <Text>
      {t(
        "They are signed out at once. Making them active again does not undo any of this:",
        "A pessoa perde o acesso na hora. Reativá-la não desfaz nada disto:",
      )}
    </Text>
    <List size="sm">
      <List.Item>{t("Their open tasks stop.", "As tarefas em aberto são interrompidas.")}</List.Item>
      <List.Item>{t("Their API keys are deleted.", "As chaves de API são excluídas.")}</List.Item>
      <List.Item>
        {t(
          "Invitations and reset links made by or for them stop working.",
          "Convites e links de redefinição criados por ela ou para ela deixam de valer.",
        )}
      </List.Item>
    </List>
  </>
);

function MemberForm({ title, onClose }: { title: string; onClose: () => void }) {
  const form = useForm<Schemas["NewMember"]>({ initialValues: { name: "", email: "", password: "", role: "member" } });
  const { roles } = useGrants();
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
      <Select label={t("Role", "Papel")} data={roles} {...form.getInputProps("role")} />
    </Dialog>
  );
}
