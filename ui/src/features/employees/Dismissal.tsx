import { Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";

export function Dismissal({ employee, onClose }: { employee: Schemas["Profile"]; onClose: () => void }) {
  const navigate = useNavigate();
  const params = { path: { slug: employee.slug } };
  const remove = useChange(() => must(api.DELETE("/api/employees/{slug}", { params })), {
    done: () => navigate("/employees"),
  });
  return (
    <Dialog
      title={t(`Delete ${employee.name}?`, `Excluir ${employee.name}?`)}
      submit={t("Really delete", "Excluir mesmo")}
      onClose={onClose}
      onSubmit={() => remove.mutate()}
      busy={remove.isPending}
    >
      <Text>
        {t(
          "Its open tasks stop and its files are removed. Past tasks stay readable. This is final.",
          "As tarefas abertas param e os arquivos dele são removidos. As tarefas passadas continuam legíveis. Não há volta.",
        )}
      </Text>
    </Dialog>
  );
}
