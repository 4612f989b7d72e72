import { words } from "../../i18n";

export const confidenceName = words({
  low: ["Low confidence", "Confiança baixa"],
  medium: ["Medium confidence", "Confiança média"],
  high: ["High confidence", "Confiança alta"],
});

export const resultName = words({
  good: ["It worked", "Deu certo"],
  mixed: ["It partly worked", "Deu certo em parte"],
  bad: ["It did not work", "Não deu certo"],
});

export const resultColour = { good: "green", mixed: "yellow", bad: "red" };

export const noteText = words({
  not_highest: [
    "The recommended option does not have the highest total, and the memo does not say why.",
    "A opção recomendada não tem o maior total, e o memorando não diz por quê.",
  ],
  no_sources: ["The confidence is high, but no source is given.", "A confiança é alta, mas nenhuma fonte é citada."],
  no_risks: ["No risk is named.", "Nenhum risco é apontado."],
  no_cons: ["The recommended option has no cons.", "A opção recomendada não tem nenhum contra."],
  one_criterion: ["The options are judged by a single criterion.", "As opções são avaliadas por um único critério."],
  not_reviewed: [
    "The second model could not review this memo.",
    "O segundo modelo não conseguiu revisar este memorando.",
  ],
});
