package redline_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats/redline"
)

// resolveAll has LibreOffice's own commands accept, and reject, every change of each file.
const resolveAll = `Sub Main
	On Error Goto Finish
	Dim hidden(0) As New com.sun.star.beans.PropertyValue, format(0) As New com.sun.star.beans.PropertyValue
	hidden(0).Name = "Hidden" : hidden(0).Value = True
	format(0).Name = "FilterName" : format(0).Value = "MS Word 2007 XML"
	For Each stem In Array("new", "revised")
		For Each verb In Array("Accept", "Reject")
			doc = StarDesktop.loadComponentFromURL("file://%[1]s/" + stem + ".docx", "_blank", 0, hidden())
			If verb = "Accept" Then
				out = FreeFile : Open "%[1]s/" + stem + ".authors" For Output As #out
				changes = doc.getRedlines().createEnumeration()
				Do While changes.hasMoreElements() : Print #out, changes.nextElement().RedlineAuthor : Loop
				Close #out
			End If
			createUnoService("com.sun.star.frame.DispatchHelper").executeDispatch(doc.CurrentController.Frame, ".uno:" + verb + "AllTrackedChanges", "", 0, Array())
			doc.storeToURL("file://%[1]s/" + stem + verb + ".docx", format())
			doc.close(True)
		Next
	Next
Finish:
	StarDesktop.terminate()
End Sub`

func inLibreOffice(t *testing.T, files map[string]string) (read func(name string) []byte) {
	folder := t.TempDir()
	const library = ` xmlns:library="http://openoffice.org/2000/library"`
	files["profile/user/registrymodifications.xcu"] = `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/Office">` +
		`<prop oor:name="ooSetupInstCompleted" oor:op="fuse"><value>true</value></prop></item></oor:items>`
	files["profile/user/basic/script.xlc"] = `<library:libraries` + library + `><library:library library:name="Standard" library:link="false"/></library:libraries>`
	files["profile/user/basic/Standard/script.xlb"] = `<library:library` + library + ` library:name="Standard"><library:element library:name="Test"/></library:library>`
	files["profile/user/basic/Standard/Test.xba"] = `<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Test" script:language="StarBasic">` +
		fmt.Sprintf(resolveAll, folder) + `</script:module>`
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	office := exec.CommandContext(ctx, "soffice", "-env:UserInstallation=file://"+folder+"/profile", "--headless", "--norestore", "macro:///Standard.Test.Main")
	office.WaitDelay = time.Second
	out, err := office.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err, "%s", out)
		return data
	}
}

var contract = paragraph(styled("Heading1"), run("Payment")) +
	paragraph(run("The buyer pays within "), bold("thir"), bold("ty days"), run(" of the invoice"), `<w:r><w:footnoteReference w:id="2"/></w:r>`, run(", by transfer.")) +
	paragraph(run("See the "), link("general terms"), run(" for the rest.")) +
	paragraph(run("This clause goes away.")) +
	paragraph(run("Notice is given in writing.")) +
	`<w:tbl><w:tblGrid><w:gridCol w:w="3000"/><w:gridCol w:w="3000"/></w:tblGrid><w:tr>` + cell(paragraph(run("Monthly fee"))) + cell(paragraph(bold("R$ 1.000,00"))) + `</w:tr></w:tbl>` +
	paragraph(run("First half")) + paragraph(run("second half.")) + paragraph(run("The end."))

const (
	original = "Payment #\nThe buyer pays within *thirty days* of the invoice^, by transfer.\nSee the [_general terms_] for the rest.\nThis clause goes away.\n" +
		"Notice is given in writing.\n|Monthly fee\n|*R$ 1.000,00*\nFirst half\nsecond half.\nThe end."
	approved = "Payment #\nAmounts are in reais.\nThe buyer pays within *forty-five days* of delivery^, by transfer.\nSee the [_special terms_] & <annex> for the rest.\n" +
		"Notice is given in writing.\nE-mail counts.\nSo does a\tfax.\n|Yearly fee\n|*R$ 11.500,00*\nFirst half and second half.\nThe end."
)

var amendments = []redline.Change{
	to("# Payment", "# Payment\n\nAmounts are in reais."),
	to("within thirty days of the invoice[^1], by", "within forty-five days of delivery[^1], by"),
	to("the [general terms](https://example.com/terms) for", "the [special terms](https://example.com/terms) & <annex> for"),
	to("This clause goes away.", ""),
	to("in writing.", "in writing.\n\nE-mail counts.\n\nSo does a\tfax."),
	to("| Monthly fee | R$ 1.000,00 |", "| Yearly fee | R$ 11.500,00 |"),
	to("half\n\nsecond", "half and second"),
	to("Version one", "Version two"),
	to("[^1]: Before taxes", "[^1]: After taxes"),
}

// revised already has somebody else's changes.
var revised = paragraph(run("Delivery takes "), `<w:del w:id="7"`+earlier+`><w:r><w:delText>five</w:delText></w:r></w:del>`,
	`<w:ins w:id="8"`+earlier+`>`+run("ten working days at most")+`</w:ins>`, run(", by road."))

func TestLibreOfficeAcceptsTheApprovedTextAndRejectsToTheOriginal(t *testing.T) {
	t.Parallel()
	read := inLibreOffice(t, map[string]string{
		"new.docx":     string(changed(t, "a.docx", docx(t, contract), amendments...).Data),
		"revised.docx": string(changed(t, "a.docx", docx(t, revised), to("takes ten working days at most, by road", "takes ten calendar days at most, by sea")).Data),
	})
	for file, want := range map[string]map[string]string{
		"newAccept.docx":     {"document": approved, "header1": "Version *two*", "footnotes": "After taxes"},
		"newReject.docx":     {"document": original, "header1": "Version *one*", "footnotes": "Before taxes"},
		"revisedAccept.docx": {"document": "Delivery takes ten calendar days at most, by sea."},
		"revisedReject.docx": {"document": "Delivery takes five, by road."},
	} {
		for part, text := range want {
			assert.NotRegexp(t, `<w:(ins|del) `, partOf(t, read(file), part), "LibreOffice left a change in %s", file)
			assert.Equal(t, text, sketch(t, read(file), part, "none"), file)
		}
	}
	assert.Regexp(t, `^(Ana <Concei.+o> & "Co"\r?\n)+$`, string(read("new.authors")))
	assert.Contains(t, string(read("revised.authors")), "Counsel")
}
