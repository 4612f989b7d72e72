import { t } from "../../i18n";
import type { Field } from "./words";

const field = (name: string, label: string, type: Field["type"], required = true): Field => ({
  name,
  label,
  type,
  required,
});

/** A schema for invoices to start from. */
export function invoiceStarter() {
  const amount = t("amount", "valor");
  return {
    title: t("Invoice", "Nota fiscal"),
    name: t("invoice", "nota-fiscal"),
    fields: [
      field(t("seller", "emitente"), t("Seller name", "Nome do emitente"), "text"),
      field(t("seller_cnpj", "cnpj_emitente"), t("Seller CNPJ", "CNPJ do emitente"), "cnpj", false),
      field(t("number", "numero"), t("Invoice number", "Número da nota"), "text"),
      field(t("issue_date", "emissao"), t("Issue date", "Data de emissão"), "date"),
      field(t("due_date", "vencimento"), t("Due date", "Vencimento"), "date", false),
      field(t("tax", "frete"), t("Tax", "Frete"), "money", false),
      field(t("discount", "desconto"), t("Discount", "Desconto"), "money", false),
      field("total", t("Total", "Valor total"), "money"),
    ],
    lines: [
      field(t("description", "descricao"), t("Description", "Descrição"), "text"),
      field(amount, t("Amount", "Valor"), "money"),
    ],
    checks: [
      {
        label: t("The lines add up to the total", "Os itens somam o total"),
        formula: `sum(${amount}) + ${t("tax - abs(discount)", "frete - abs(desconto)")} == total`,
      },
    ],
  };
}
