package fields

import (
	"regexp"
	"strings"
)

// concept is something that business documents print, with its usual labels in English, Portuguese, Spanish and German.
// A field that is named like one answers to all of its labels, and to none of the others of its kind.
type concept struct {
	kind   string
	labels []phrase
	// loosely are labels that stand for it only in a document that has none of its own.
	loosely []phrase
	// miscellany marks a list of unrelated things, which are only there to be told apart from the others.
	miscellany bool
}

var (
	// neutral words can be added to a label without changing what it names.
	neutral = strings.Fields("invoice amount date total hora time")

	documentNumber = &concept{kind: Text, labels: phrases("number, invoice, invoice id, rechnungsnr, rechnungsnummer")}
	tax            = &concept{kind: Money, labels: phrases("tax, taxes, vat, gst, sales tax, imposto, impostos, iva, mwst, ust"), loosely: phrases("icms, iss, issqn")}
	discount       = &concept{kind: Money, labels: phrases("discount, disc, desconto, descontos, descuento, rabatt")}
	grandTotal     = &concept{
		kind:   Money,
		labels: phrases("total, grand total, total geral, total with tax, total incl vat, total incl tax, total including vat, total including tax, gesamtbetrag, rechnungsbetrag, endbetrag"),
		loosely: phrases("amount due, balance due, total due, total payable, amount payable, total to pay, total charges, total price, " +
			"total pagar, amount pagar, amount invoice, amount liquido, total liquido, total servico, total pedido"),
	}

	concepts = []*concept{
		documentNumber, tax, discount, grandTotal,
		{kind: Text, labels: phrases("po number, po, purchase order, order number, order, pedido, numero pedido, pedido numero, ordem compra")},
		{kind: Text, labels: phrases("serie, series")},
		{kind: Text, miscellany: true, labels: phrases("account, customer, cliente, conta, kundennr, rps, protocolo, nosso, banco, rua, av, avenida, phone, telefone, inscricao, contract, contrato, page, folha, seite")},
		{kind: Money, labels: phrases("subtotal, sub total, net, untaxed, before tax, excl vat, produtos, mercadorias, servicos, itens, zwischensumme, netto, nettobetrag")},
		{kind: Money, labels: phrases("shipping, freight, delivery, frete, envio, versand")},
		{kind: Money, miscellany: true, labels: phrases("paid, previous, credits, deposit, weight, items, hours, pago, anterior, troco, peso, base, seguro, ipi, pis, cofins, irrf, inss, csll, tributos, juros, multa, retido, deducoes, parcela, unit, unitario")},
		{kind: Date, labels: phrases("date, issue, issued, emissao, emitida, emitido, emisión, rechnungsdatum"), loosely: phrases("bill date, billing date, statement date")},
		{kind: Date, labels: phrases("due, payment due, due by, pay by, payable by, vencimento, vence, venc, vencto, pagar ate, vencimiento, fallig, zahlungsziel")},
		{kind: Date, miscellany: true, labels: phrases("delivery, delivered, ship, shipped, order, period, paid, printed, entrega, saida, entrada, pedido, competencia, periodo, pagamento, processamento, recebimento, autorizacao, lieferdatum")},
	}

	columnHeads = phrases("description, item, items, product, service, descricao, discriminacao, produto, servico, descripción, beschreibung, bezeichnung")
	quantity    = &concept{kind: Money, labels: phrases("quantity, qty, hours, quantidade, quant, qtd, qtde, cantidad, menge, anzahl")}
	description = &concept{
		kind:    Text,
		labels:  phrases("description, item description, descricao, descricao produto, descricao servico, descricao produto servico, discriminacao, descripción, beschreibung, bezeichnung"),
		loosely: columnHeads,
	}
	columnConcepts = []*concept{
		description, quantity, discount, tax,
		{kind: Money, labels: phrases("unit price, price, rate, unit cost, preco, preco unitario, preco unit, unitario, unit, precio, einzelpreis, vk preis")},
		{kind: Money, labels: phrases("amount, total, line total, subtotal, zeilenbetrag, gesamtpreis")},
		{kind: Money, miscellany: true, labels: phrases("pos, code, sku, codigo, cod, ncm, cst, cfop, bc, ipi, aliq, item, credit, credito")},
	}
)

// party is somebody whom a document names.
type party int

const (
	nobody party = iota
	seller
	buyer
	third
)

var (
	parties = [...][]phrase{
		seller: phrases("seller, supplier, vendor, issuer, provider, from, sold by, issued by, emitente, emissor, prestador, fornecedor, vendedor, beneficiario, cedente, contratada, contratado, proveedor, lieferant"),
		buyer:  phrases("buyer, customer, client, recipient, bill to, billed to, sold to, to, destinatario, tomador, cliente, comprador, pagador, sacado, consumidor, contratante, adquirente, faturar para, faturado para, kunde"),
		third:  phrases("ship to, deliver to, carrier, transportador, transportadora, intermediario, local entrega"),
	}
	// naming words label a party's name, and heading words can stand in the heading of its section.
	naming  = strings.Fields("name company nome razao social empresarial")
	heading = append(strings.Fields("invoice address details service email mail cnpj cpf dados identificacao remetente servico servicos volumes transportados"), naming...)

	legalForm = regexp.MustCompile(`(?i)[ ,](ltda|s[./]?a|eireli|epp|me|inc|llc|llp|ltd|limited|corp|co|plc|gmbh|ag|kg|srl|bv)\.?$`)
	firstPage = regexp.MustCompile(`(?i)\b(page|p[aá]gina|p[aá]g|folha|fl|seite)[.:]? *0?1( *(of|de|von|/) *\d+)?($|  )`)

	currencySigns = map[string]string{"BRL": `R\$`, "USD": `US\$`, "EUR": `€`, "GBP": `£`}
	truths        = map[string]string{
		"true": "true", "yes": "true", "sim": "true", "[x]": "true", "(x)": "true", "☒": "true", "☑": "true",
		"false": "false", "no": "false", "nao": "false", "[ ]": "false", "( )": "false", "☐": "false",
	}
	truthPattern = regexp.MustCompile(`(?i)true|yes|sim|false|n[aã]?o|\[[x ]\]|\([x ]\)|[☒☑☐]`)
)
