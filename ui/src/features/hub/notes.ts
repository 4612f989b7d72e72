const translations: [RegExp, string][] = [
  [/^It says that it has (\d+) entries, and the hub holds (\d+)\.$/, "Ela diz ter $1 entradas, e o hub tem $2."],
  [/^It says that it has (\d+) entries, and had (\d+) before\.$/, "Ela diz ter $1 entradas, e antes tinha $2."],
  [/^It has gone back to its earlier epoch /, "Ela voltou à época anterior "],
  [
    /^Its entry at position (\d+) is not the one that the hub holds\.$/,
    "A entrada dela na posição $1 não é a que o hub tem.",
  ],
  [
    /^Its log of (\d+) entries does not continue the (\d+) that the hub holds\.$/,
    "O registro dela, de $1 entradas, não continua as $2 que o hub tem.",
  ],
  [
    /^Its own check finds that its entry at position (\d+) .*/,
    "A verificação dela mesma mostra que a entrada na posição $1 foi alterada ou removida. O que o hub tem está como chegou.",
  ],
  [
    /^Entries from position (\d+) on have not arrived, and later ones have\. At the site:/,
    "As entradas a partir da posição $1 não chegaram, e outras posteriores sim. Na instalação:",
  ],
  [/^It had been revoked, .*/, "Ela tinha sido revogada, e foi revogada de novo."],
  [
    /^It trusts a later key .*/,
    "Ela confia em uma chave mais nova que a deste hub, então não aceita recibos nem políticas. Dê a ela um novo token.",
  ],
  [
    /^It has a receipt for (\d+) entries, and the hub held (\d+)\.$/,
    "Ela tem um recibo de $1 entradas, e o hub tinha $2.",
  ],
];

/** The hub writes its alerts' notes in English. One that is not known here is shown as it is. */
export const inPortuguese = (note: string) =>
  translations.reduce((text, [english, portuguese]) => text.replace(english, portuguese), note);
