package recipient_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"deskhand/app/work/outreach/recipient"
)

func TestWordsNameOnlyTheVerySameRecipient(t *testing.T) {
	const words = "Write to Ana+Bills@Customer.example, (31) 98765-4321, +55 11 98765-4321 and +1 415 555 0100."
	for address, named := range map[string]bool{
		"ana+bills@customer.example": true, "bills@customer.example": false,
		"+5531987654321": true, "+31987654321": false, "+5511987654321": true, "+11987654321": false, "+14155550100": true, "+5514155550100": false,
	} {
		assert.Equal(t, named, recipient.In(words, address), address)
	}
}
