import { words } from "../../i18n";

export const kindName = words({
  cpf: ["CPF", "CPF"],
  cnpj: ["CNPJ", "CNPJ"],
  card: ["Card numbers", "Números de cartão"],
  email: ["E-mail addresses", "Endereços de e-mail"],
  phone: ["Phone numbers", "Telefones"],
  icd: ["ICD codes", "Códigos CID"],
});
