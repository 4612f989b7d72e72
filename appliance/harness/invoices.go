package harness

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"

	"deskhand/app/formats/identifier"
)

// InvoiceSchema suits invoices in English and Portuguese. It names no vendor's own labels.
const InvoiceSchema = `{"name": "invoice", "title": "Invoice", "fields": [
	{"name": "seller", "label": "Seller name", "required": true},
	{"name": "seller_cnpj", "label": "Seller CNPJ", "type": "cnpj"},
	{"name": "number", "label": "Invoice number", "required": true},
	{"name": "issue_date", "label": "Issue date", "type": "date", "required": true},
	{"name": "due_date", "label": "Due date", "type": "date"},
	{"name": "total", "label": "Total", "type": "money", "required": true}],
	"lines": [{"name": "description", "label": "Description", "required": true}, {"name": "amount", "label": "Line total", "type": "money", "required": true}]}`

// Invoice is a file with its right values, by the names of [InvoiceSchema].
type Invoice struct {
	Name  string
	Data  []byte
	Want  map[string]string
	Lines []map[string]string
}

// printed is a page of a PDF in the making. Places are in points from the top left.
type printed struct {
	bytes.Buffer
	y int
}

// row moves down and writes pairs of a place and a text. A text with a negative place ends there, as figures do.
func (p *printed) row(down int, pairs ...any) {
	p.y += down
	for pair := range slices.Chunk(pairs, 2) {
		x, text := pair[0].(int), pair[1].(string)
		if x < 0 {
			x = -x - len(text)*9/2
		}
		encoded, _ := charmap.Windows1252.NewEncoder().String(text) // the texts are ours
		fmt.Fprintf(&p.Buffer, "BT /F 8 Tf %d %d Td <%x> Tj ET\n", x, 842-p.y, encoded)
	}
}

func (p *printed) pdf() []byte {
	out, offsets := bytes.NewBufferString("%PDF-1.4\n"), ""
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%sendstream", p.Len(), p), "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
	}
	for i, object := range objects {
		offsets += fmt.Sprintf("%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "xref\n0 6\n0000000000 65535 f \n%strailer\n<</Size 6/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", offsets, out.Len())
	return out.Bytes()
}

type firm struct{ name, cnpj string }

type item struct {
	name            string
	quantity, cents int
}

// sale is what an invoice is about. Amounts are in cents.
type sale struct {
	seller, buyer, carrier firm
	number                 string
	issued, due            time.Time
	items                  []item
	goods, extra           int
}

func reais(cents int) string {
	whole := fmt.Sprint(cents / 100)
	if len(whole) > 3 {
		whole = whole[:len(whole)-3] + "." + whole[len(whole)-3:]
	}
	return fmt.Sprintf("%s,%02d", whole, cents%100)
}

func day(t time.Time) string { return t.Format("02/01/2006") }

func newSale(random *rand.Rand) (s sale) {
	names := []string{"Metalúrgica Ipê Ltda", "Papelaria São Bento Ltda", "Comercial Três Rios S.A.", "Alimentos Boa Safra Ltda", "Gráfica Horizonte Azul Ltda", "Elétrica Paraná Sul Ltda"}
	order := random.Perm(len(names))
	for i, f := range []*firm{&s.seller, &s.buyer, &s.carrier} {
		base, check := fmt.Sprintf("%08d0001", 10_000_000+random.IntN(80_000_000)), 0
		for !identifier.CNPJ.Accepts(fmt.Sprintf("%s%02d", base, check)) {
			check++
		}
		*f = firm{names[order[i]], fmt.Sprintf("%s.%s.%s/0001-%02d", base[:2], base[2:5], base[5:8], check)}
	}
	s.number, s.extra = fmt.Sprint(1000+random.IntN(90_000)), 1500+random.IntN(9000)
	s.issued = time.Date(2026, time.Month(1+random.IntN(12)), 1+random.IntN(28), 0, 0, 0, 0, time.UTC)
	s.due = s.issued.AddDate(0, 0, 15+random.IntN(30))
	goods := []string{"Parafuso sextavado", "Papel sulfite A4", "Cabo flexível azul", "Manutenção preventiva", "Instalação de luminárias", "Caixa de papelão"}
	for _, i := range random.Perm(len(goods))[:2+random.IntN(2)] {
		one := item{goods[i], 2 + random.IntN(12), 500 + random.IntN(40_000)}
		s.items, s.goods = append(s.items, one), s.goods+one.quantity*one.cents
	}
	return s
}

func (s *sale) table(p *printed, headings ...string) {
	p.row(14, 30, headings[0], -360, headings[1], -450, headings[2], -560, headings[3])
	for _, i := range s.items {
		p.row(12, 30, i.name, -360, fmt.Sprint(i.quantity), -450, reais(i.cents), -560, reais(i.quantity*i.cents))
	}
}

// danfe is the paper of a sale of goods: boxes with the label above the value.
func (s *sale) danfe(p *printed) (total int) {
	p.row(30, 30, "IDENTIFICAÇÃO DO EMITENTE", 300, "DANFE", 420, "Nº "+s.number)
	p.row(12, 30, s.seller.name, 300, "1 - SAÍDA", 420, "SÉRIE 1")
	p.row(12, 30, "Rua das Acácias, 410 - Campinas - SP", 420, "FOLHA 1/1")
	p.row(16, 30, "NATUREZA DA OPERAÇÃO", 230, "INSCRIÇÃO ESTADUAL", 420, "CNPJ")
	p.row(11, 30, "Venda de mercadoria", 230, "244.518.907.113", 420, s.seller.cnpj)
	p.row(22, 30, "DESTINATÁRIO / REMETENTE")
	p.row(12, 30, "NOME / RAZÃO SOCIAL", 230, "CNPJ / CPF", 350, "DATA DA EMISSÃO", 470, "DATA DA SAÍDA")
	p.row(11, 30, s.buyer.name, 230, s.buyer.cnpj, 350, day(s.issued), 470, day(s.issued.AddDate(0, 0, 2)))
	p.row(22, 30, "FATURA / DUPLICATA")
	p.row(12, 30, "Vencimento: "+day(s.due))
	p.row(22, 30, "CÁLCULO DO IMPOSTO")
	p.row(12, 30, "VALOR DO ICMS", 150, "VALOR DO FRETE", 270, "VALOR TOTAL DOS PRODUTOS", 440, "VALOR TOTAL DA NOTA")
	p.row(11, -135, reais(s.goods*18/100), -255, reais(s.extra), -425, reais(s.goods), -560, reais(s.goods+s.extra))
	p.row(22, 30, "TRANSPORTADOR / VOLUMES TRANSPORTADOS")
	p.row(12, 30, "NOME / RAZÃO SOCIAL", 230, "CNPJ / CPF", 420, "PESO BRUTO")
	p.row(11, 30, s.carrier.name, 230, s.carrier.cnpj, 420, "12,500")
	p.row(22, 30, "DADOS DOS PRODUTOS")
	s.table(p, "DESCRIÇÃO DO PRODUTO", "QUANT.", "VALOR UNIT.", "VALOR TOTAL")
	return s.goods + s.extra
}

// service is a city's invoice for services, with the buyer first.
func (s *sale) service(p *printed) (total int) {
	p.row(30, 30, "PREFEITURA MUNICIPAL", 400, "Número da Nota")
	p.row(12, 30, "NOTA FISCAL DE SERVIÇOS ELETRÔNICA", 400, s.number)
	p.row(14, 30, "RPS Nº 88 Série A", 400, "Data e Hora de Emissão")
	p.row(12, 400, day(s.issued)+" 14:32:05")
	for i, f := range []firm{s.buyer, s.seller} {
		p.row(22, 230, []string{"TOMADOR DE SERVIÇOS", "PRESTADOR DE SERVIÇOS"}[i])
		p.row(12, 30, "CPF/CNPJ: "+f.cnpj, 300, fmt.Sprint("Inscrição Municipal: 4.120.77", i, "-3"))
		p.row(12, 30, "Nome/Razão Social: "+f.name)
		p.row(12, 30, fmt.Sprint("Endereço: Avenida Brasil, ", 120+i*700))
	}
	p.row(10)
	s.table(p, "Discriminação", "Qtde", "Unitário", "Total")
	p.row(22, 200, "VALOR TOTAL DA NOTA = R$ "+reais(s.goods))
	p.row(18, 30, "Base de Cálculo (R$)", 200, "Alíquota (%)", 350, "Valor do ISS (R$)")
	p.row(11, 30, reais(s.goods), 200, "5,00%", 350, reais(s.goods/20))
	p.row(22, 30, "Data de vencimento: "+day(s.due))
	return s.goods
}

// bill has a letterhead, and a discount.
func (s *sale) bill(p *printed) (total int) {
	months := strings.Fields("janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro")
	p.row(30, 30, s.seller.name, 420, "FATURA Nº "+s.number)
	p.row(12, 30, "CNPJ "+s.seller.cnpj, 420, "Pedido: 7"+s.number[1:]+"2")
	p.row(12, 30, "Rua do Porto, 12 - Curitiba - PR")
	p.row(24, 30, "Cliente:", 340, "Vencimento:", -560, day(s.due))
	p.row(12, 30, s.buyer.name, 340, "Emitida em:", 450, fmt.Sprint(s.issued.Day(), " de ", months[s.issued.Month()-1], " de 2026"))
	p.row(12, 30, "CNPJ "+s.buyer.cnpj)
	p.row(10)
	s.table(p, "Descrição", "Qtd", "Preço unitário", "Valor")
	p.row(22, 400, "Subtotal", -560, "R$ "+reais(s.goods))
	p.row(12, 400, "Desconto", -560, "R$ "+reais(s.extra/4))
	p.row(12, 400, "Total", -560, "R$ "+reais(s.goods-s.extra/4))
	p.row(24, 30, "Após o vencimento, multa de R$ 25,00.")
	return s.goods - s.extra/4
}

// BrazilianInvoices generates PDFs in three layouts. The companies and their numbers are made up.
func BrazilianInvoices(seed uint64, n int) (all []Invoice) {
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // it must repeat
	decimal := func(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }
	for i := range n {
		s, page := newSale(random), &printed{}
		total := []func(*printed) int{s.danfe, s.service, s.bill}[i%3](page)
		invoice := Invoice{Name: fmt.Sprintf("%s-%d.pdf", []string{"danfe", "nfse", "fatura"}[i%3], i+1), Data: page.pdf(), Want: map[string]string{
			"seller": s.seller.name, "seller_cnpj": s.seller.cnpj, "number": s.number, "total": decimal(total),
			"issue_date": s.issued.Format(time.DateOnly), "due_date": s.due.Format(time.DateOnly),
		}}
		for _, one := range s.items {
			invoice.Lines = append(invoice.Lines, map[string]string{"description": one.name, "amount": decimal(one.quantity * one.cents)})
		}
		all = append(all, invoice)
	}
	return all
}
