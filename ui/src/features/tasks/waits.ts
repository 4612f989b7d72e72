import { t, words } from "../../i18n";
import { reasonText } from "../employees/Status";

const ownWait = words({
  reply: ["It waits for a reply from:", "Ela espera uma resposta de:"],
  promise: ["It waits for what was promised by:", "Ela espera o que foi prometido por:"],
  unreachable: [
    "The other system cannot be reached. Nothing was sent, and the task keeps trying.",
    "O outro sistema está fora do ar. Nada foi enviado, e a tarefa continua tentando.",
  ],
  retry: [
    "A technical failure cut the work short. The task tries again by itself.",
    "Uma falha técnica interrompeu o trabalho. A tarefa tenta de novo sozinha.",
  ],
  budget: [
    "The project's budget is used up. The task goes on by itself once that is raised.",
    "O orçamento do projeto acabou. A tarefa continua sozinha quando ele for aumentado.",
  ],
});

export const waitText = (reason?: string) =>
  ownWait.codes.some((code) => code === reason)
    ? ownWait(reason)
    : `${t("The employee cannot work just now.", "O funcionário não pode trabalhar agora.")} ${reasonText(reason)}`;
