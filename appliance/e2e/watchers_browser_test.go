package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

// pickValue sets a date or a time field, whose keystrokes differ by locale.
func (p *page) pickValue(name, value string) {
	p.find("input", name)
	evaluate[bool](p, fmt.Sprintf(`(() => {
		const field = document.querySelector("[data-found]");
		Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, %q);
		return field.dispatchEvent(new Event("input", { bubbles: true }));
	})()`, value))
}

func TestBrowserSetsTheCalendarAndFollowsAWatcher(t *testing.T) {
	t.Parallel()
	s, prices := Start(t), servePage(t, "Steel costs 10.\nCopper costs 40.")
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.admin("Calendar")
	p.choose("National holidays", "Brazil")
	p.press("Add a holiday")
	p.pickValue("Holiday", "2027-01-25")
	p.fill("Its name", "Aniversário de São Paulo")
	p.press("Every year")
	p.choose("Holidays that are worked", "Corpus Christi")
	evaluate[bool](p, `document.activeElement.blur(), true`) // the list stays open for more
	Until(t, func() bool { return !strings.Contains(p.text(), "Finados") }, p.text)
	p.press("Save")
	p.told("Saved.")
	p.see("Tiradentes")
	p.inspect("calendar")
	assert.Equal(t, `["BR","01-25",["Corpus Christi"]]`, s.Get("/api/calendar").Get("[country,holidays.0.date,worked]").Raw)

	p.open("/watchers")
	p.see("No watchers yet")
	p.press("New watcher")
	p.fill("Name", "Metal prices")
	p.fill("Address", prices.URL)
	p.choose("Then", "Give an employee a task")
	p.choose("Employee", "Clerk")
	p.choose("Repeat", "Advanced (cron)")
	p.fill("Minute, hour, day, month, weekday", "*/5 * * * *")
	p.see("at least 15 minutes apart")
	p.choose("Repeat", "Once")
	p.pickValue("Date", "2999-03-01")
	p.pickValue("Time of day", "17:30")
	p.see("Fri 2999-03-01 17:30")
	p.press("Save")
	p.see("Steel costs 10.")
	p.see("Once, on 2999-03-01 at 17:30")
	prices.body.Store("Steel costs 12.\nCopper costs 40.")
	p.press("Look now")
	p.see("+Steel costs 12.")
	p.see("Open the task")
	prices.body.Store("500")
	p.inspect("watcher-fired")
	p.press("Look now")
	p.see("The last look failed")
	p.press("Edit")
	p.choose("Repeat", "Every month, on a business day")
	p.choose("Business day", "last business day")
	p.choose("Fire when", "It crosses a threshold")
	p.fill("Threshold", "1,200.50")
	p.inspect("watcher-form")
	p.press("Save")
	p.see("Every month on the last business day at 17:30")
	assert.Equal(t, `["@bd -1 17:30","1200.5"]`, s.Get("/api/watchers/1").Get("[schedule,condition.value]").Raw)

	labels := map[string]string{
		"0 9 * * 1-5": "De segunda a sexta, às 09:00", "30 8 * * 6#L": "Todo mês, no último sábado, às 08:30", "0 */6 * * *": "A cada 6 horas",
		"0 7 * * 2#2": "Todo mês, na 2ª terça-feira, às 07:00", "0 9 L * *": "Todo mês, no último dia, às 09:00", "0 9,15 * * 1": "0 9,15 * * 1",
	}
	for schedule := range labels {
		addWatcher(s.Client, openTasks(), Object{"name": "Fila de trabalho", "schedule": schedule, "enabled": false})
	}
	s.Must(patch, "/api/members/"+s.ID, Object{"language": "pt-BR"})
	p.open("/watchers")
	for _, label := range labels {
		p.see(label)
	}
	p.inspect("watchers")
}
