package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/formats/identifier"
	"deskhand/app/oversight/governance/dlp"
	. "deskhand/appliance/harness"
)

// randomCPF is valid, and punctuated.
func randomCPF(r *rand.Rand) string {
	digits := fmt.Sprintf("%09d", r.IntN(1e9))
	for range 2 {
		sum := 0
		for i, digit := range digits {
			sum += int(digit-'0') * (len(digits) + 1 - i)
		}
		digits += fmt.Sprint(sum * 10 % 11 % 10)
	}
	return digits[:3] + "." + digits[3:6] + "." + digits[6:9] + "-" + digits[9:]
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkMasking(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	manual, err := os.ReadFile(filepath.Join(Root(), "docs", "authority.md"))
	require.NoError(b, err)
	r := rand.New(rand.NewPCG(7, 6))
	phone := func() string { return fmt.Sprintf("(11) 9%04d-%04d", r.IntN(1e4), r.IntN(1e4)) }
	fmt.Printf("\nMasking all six kinds, in MB per second of one core's time, median of %d; target 50\n", rounds)
	for _, input := range []struct {
		name, first string
		next        func(i int) string
	}{
		{"Prose", "", func(int) string { return string(manual) + randomCPF(r) + "\n" }},
		{"Letters", "", func(i int) string {
			return fmt.Sprintf("Prezada equipe, a cliente de CPF %s pediu em 04/01/2027 a segunda via do pedido %d, no valor de R$ %d,90. "+
				"Ela não recebeu a cobrança anterior e prefere resposta por cliente%d@example.org ou pelo telefone %s. Atenciosamente, atendimento.\n\n",
				randomCPF(r), r.Int64N(1e10), r.IntN(1000), i, phone())
		}},
		{"Ledger", "date,order,supplier,quantity,amount\n", func(int) string {
			return fmt.Sprintf("2027-01-%02d,%011d,Acme Ltda,%d,%d.%02d\n", 1+r.IntN(28), r.Int64N(1e11), r.IntN(500), r.IntN(1e6), r.IntN(100))
		}},
		{"JSON", "", func(i int) string {
			return fmt.Sprintf(`{"id":%d,"name":"Jo\u00e3o","cpf":%q,"url":"https:\/\/example.org\/a%%20b\/%d","created":"2027-01-04T12:30:45Z","total":%d.5},`,
				i, randomCPF(r), i, r.IntN(1e5))
		}},
		{"Customers", "name;cpf;email;phone;since\n", func(i int) string {
			return fmt.Sprintf("Cliente Número %d;%s;cliente%d@example.org;%s;04/01/2027\n", i, randomCPF(r), i, phone())
		}},
	} {
		fmt.Printf("  %-10s", input.name)
		for _, size := range []int{12 << 10, 1 << 20} {
			var text strings.Builder
			text.WriteString(input.first)
			for i := 0; text.Len() < size; i++ {
				text.WriteString(input.next(i))
			}
			var rates []float64
			var masked string
			for range rounds {
				started, done := processorTime(b), 0
				for ; done < 4<<20; done += text.Len() {
					masked = dlp.NewLedger(identifier.All).Mask(text.String())
				}
				rates = append(rates, float64(done)/1e6/(processorTime(b)-started).Seconds())
			}
			require.NotContains(b, masked, "@example")
			require.Equal(b, input.name == "Ledger", masked == text.String(), "only the ledger holds no identifier")
			fmt.Printf("  %4d KB: %4.0f, %s", size>>10, median(rates), verdict(median(rates) >= 50))
		}
		fmt.Println()
	}
}
