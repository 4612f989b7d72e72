import type { Schemas } from "../../api/client";
import { words } from "../../i18n";

export type Schema = Schemas["ExtractionSchema"];
export type Field = Schemas["FieldsField"];
export type Value = Schemas["FieldsValue"];
export type Found = Schemas["FieldsFound"];
export type Extraction = Schemas["ExtractionView"];
export type Batch = Schemas["ExtractionBatch"];

export const typeName = words({
  text: ["Text", "Texto"],
  number: ["Number", "Número"],
  money: ["Money", "Dinheiro"],
  date: ["Date", "Data"],
  cpf: ["CPF", "CPF"],
  cnpj: ["CNPJ", "CNPJ"],
  email: ["E-mail", "E-mail"],
  bool: ["Yes or no", "Sim ou não"],
  enum: ["One of a list", "Item de uma lista"],
});

export const dateOrderName = words({
  unstated: ["Ask a person", "Perguntar a uma pessoa"],
  day_first: ["3 April", "3 de abril"],
  month_first: ["4 March", "4 de março"],
});

export const decimalName = words({
  unstated: ["Ask a person", "Perguntar a uma pessoa"],
  point: ["One and a half", "Um e meio"],
  comma: ["Fifteen hundred", "Mil e quinhentos"],
});

export const doubtText = words({
  missing: ["It is required, and was not found.", "É obrigatório e não foi encontrado."],
  overlooked: [
    "Nothing was taken, but the document has this label.",
    "Nada foi extraído, mas o documento tem este rótulo.",
  ],
  no_snippet: ["What the model quoted is not in the document.", "O trecho citado pelo modelo não está no documento."],
  unsupported: ["The value does not follow from the snippet.", "O valor não decorre do trecho."],
  mislabelled: ["This looks like another field's value.", "Parece ser o valor de outro campo."],
  unlabelled: ["No label says that it is this field.", "Nenhum rótulo diz que é este campo."],
  several: ["The document gives different values for it.", "O documento traz valores diferentes para ele."],
  ambiguous: ["It can be read in two ways.", "Pode ser lido de duas formas."],
  invalid: ["Its check digits are wrong.", "Os dígitos verificadores estão errados."],
  rule: ["It breaks the field's rule.", "Não cumpre a regra do campo."],
  confidence: ["The model was not sure.", "O modelo não teve certeza."],
  ocr: ["The scan is hard to read here.", "A digitalização está difícil de ler aqui."],
  check: ["It is part of a check that fails.", "Faz parte de uma verificação que falhou."],
});

export const flagText = words({
  partial: [
    "Part of the file could not be read well. Compare with the original.",
    "Parte do arquivo não foi bem lida. Compare com o original.",
  ],
  rows: ["The document may have more line items than these.", "O documento pode ter mais itens do que estes."],
});

export const stateName = words({
  reading: ["Reading", "Lendo"],
  checking: ["To check", "A conferir"],
  done: ["Done", "Concluído"],
  rejected: ["Rejected", "Rejeitado"],
  failed: ["Failed", "Falhou"],
  stopped: ["Stopped", "Interrompido"],
});

export const statusName = words({
  accepted: ["Passed every check", "Passou em todas as verificações"],
  checking: ["To check", "A conferir"],
  checked: ["Checked by a person", "Conferido por uma pessoa"],
  rejected: ["Rejected", "Rejeitado"],
});

export const colours = {
  reading: "blue",
  checking: "yellow",
  done: "green",
  accepted: "green",
  checked: "green",
  rejected: "gray",
  stopped: "gray",
  failed: "red",
};

/** The server's refusals of a typed value. */
export const refusalText = words({
  "is required": ["It is required.", "É obrigatório."],
  "its check digits are wrong": ["Its check digits are wrong.", "Os dígitos verificadores estão errados."],
  "choose one of its two readings": ["Choose one of its two readings.", "Escolha uma das duas leituras."],
  "is not an e-mail address": ["It is not an e-mail address.", "Não é um endereço de e-mail."],
});
