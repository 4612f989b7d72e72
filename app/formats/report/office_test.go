package report

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const review = `## Summary
Revenue: $[[value: total]]

- See [the plan](https://example.test/?a=1&b=2)
  1. [[value: word]]

## By region
[[chart: regions]] [[table: regions]]
## By month
[[chart: months]] ![Trend](<my chart.png>)
## Awkward
[[table: awkward]] [[bar: awkward]]
## Orders
[[table: orders]]`

// unpack fails unless every part is well-formed and every link inside the file leads somewhere.
func unpack(t *testing.T, content []byte) map[string]string {
	files, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	require.NoError(t, err)
	parts := map[string]string{}
	for _, f := range files.File {
		body, err := fs.ReadFile(files, f.Name)
		require.NoError(t, err)
		if parts[f.Name] = string(body); path.Ext(f.Name) != ".xml" && path.Ext(f.Name) != ".rels" {
			continue
		}
		doc := etree.NewDocument()
		require.NoError(t, doc.ReadFromBytes(body), f.Name)
		for _, link := range doc.FindElements("//Relationship") {
			if target := link.SelectAttrValue("Target", ""); link.SelectAttr("TargetMode") == nil {
				if !path.IsAbs(target) {
					target = path.Join("/", path.Dir(f.Name), "..", target)
				}
				_, err := fs.Stat(files, target[1:])
				require.NoError(t, err, f.Name)
			}
		}
	}
	return parts
}

func TestLibreOfficeShowsEachKind(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	command := []string{"-env:UserInstallation=file://" + folder + "/profile", "--headless", "--convert-to", "pdf", "--outdir", folder}
	kinds := []Kind{PPTX, DOCX, XLSX}
	for _, kind := range kinds {
		name := filepath.Join(folder, string(kind+"."+kind))
		require.NoError(t, os.WriteFile(name, written(t, kind, request(review)), 0o600))
		command = append(command, name)
	}
	out, err := exec.Command("soffice", command...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	for _, kind := range kinds {
		out, err := exec.Command("pdftotext", "-layout", filepath.Join(folder, string(kind)+".pdf"), "-").Output()
		require.NoError(t, err, kind)
		shown := regexp.MustCompile(` +`).ReplaceAllString(string(out), " ")
		for _, want := range []string{"Sales review", "Acme & Co · 2027-01-31", "$250,120.40", "South 98,210.00", "West -430.10",
			"Total sales by region", "</script><b>*x*</b>", "=1+1 -5", "100 Customer number 100 100.25"} {
			assert.Contains(t, shown, want, kind)
		}
		assert.GreaterOrEqual(t, strings.Count(shown, "152,340.50"), 2, "%s: in the chart and in the table", kind)
		for page := range strings.SplitSeq(strings.TrimSuffix(shown, "\f"), "\f") {
			assert.Contains(t, page, "R&D only", kind)
			if strings.Contains(page, "Customer number") {
				assert.Regexp(t, `(?i)order.id customer amount`, page, "%s repeats the header", kind)
			}
		}
	}
}

func TestChartsCanBeEditedAndHaveTheBrand(t *testing.T) {
	r := request("[[chart: months]]")
	r.Brand.Theme = "dark"
	for kind, folder := range map[Kind]string{PPTX: "ppt", DOCX: "word"} {
		parts := unpack(t, written(t, kind, r))
		assert.Contains(t, parts[folder+"/charts/chart1.xml"], "<c:f>&#39;Data&#39;!$C$2:$C$4</c:f>")
		assert.Contains(t, parts[folder+"/theme/theme1.xml"], `<a:accent1><a:srgbClr val="0B7285"/>`)
		assert.Equal(t, kind == DOCX, strings.Contains(parts[folder+"/theme/theme1.xml"], `<a:lt1><a:srgbClr val="FFFFFF"/>`), "paper stays white")
		rows, err := open(t, []byte(parts[folder+"/embeddings/data1.xlsx"])).GetRows("Data")
		require.NoError(t, err)
		assert.Equal(t, [][]string{{"month", "North", "South"}, {"2027-01-01", "10", "5"}, {"2027-02-01", "20"}, {"2027-03-01", "", "7"}}, rows)
	}
}

func TestAWideTableTurnsItsPagesOnly(t *testing.T) {
	body := unpack(t, written(t, DOCX, request("# A\nx\n# B\n[[table: wide]]\n# C\ny")))["word/document.xml"]
	assert.Equal(t, []string{`w:w="11906" w:h="16838"`, `w:w="16838" w:h="11906"`, `w:w="11906" w:h="16838"`},
		regexp.MustCompile(`w:w="\d+" w:h="\d+"`).FindAllString(body, -1))
}

func TestSlidesLoseNothingAndOverlapNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"# Heading", "---", "- ¤", "1. ¤ ¤", "> ¤", "```\n¤\n¤\n```", strings.Repeat("¤ and so on ", 60), strings.Repeat("¤", 1500),
		"[[table: regions]]", "[[chart: regions]]", "[[table: forty]]", "[[bar: forty]]", "[[table: none]]", "![Caption](<my chart.png>)"}
	for range 150 {
		markdown := "¤"
		for range 8 {
			markdown += "\n\n" + pieces[random.IntN(len(pieces))]
		}
		d, err := parse(PPTX, request(markdown), 100)
		require.NoError(t, err)
		slides, err := paginate(d)
		require.NoError(t, err)
		marks, rows := 0, 0
		for _, s := range slides {
			for i, a := range s.Shapes {
				require.LessOrEqual(t, a.Box.Y+a.Box.H, bodyBox.Y+bodyBox.H+0.01, markdown)
				for _, b := range s.Shapes[:i] {
					require.True(t, b.Box.Y+b.Box.H <= a.Box.Y || b.Box.X+b.Box.W <= a.Box.X, markdown)
				}
				for _, l := range a.Lines {
					marks += strings.Count(l.Text.String(), "¤")
				}
				if a.Table != nil {
					rows += len(a.Table.Rows)
				} else if a.Chart != nil {
					rows += len(a.Chart.Labels)
				}
			}
		}
		require.Equal(t, strings.Count(markdown, "¤"), marks, markdown)
		require.Equal(t, 3*strings.Count(markdown, "regions")+40*strings.Count(markdown, "forty"), rows, markdown)
	}
}

func TestAnyMarkdownGivesAWholeFileOrAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"\n", "\n\n", "\n- ", "\n1. ", "\n   ", "\n# ", "\n> ", "\n---\n", "\na|b\n-|-\n", "|", "*", "`", "```", "<", "&", "[", "]", "(", ")", "\\",
		"é", " ", "\x00", "&#0;", "![a](<my chart.png>)", "[a](http://a.test/\")", "[[value: word]]", "[[chart: awkward]]", "[[table: awkward]]"}
	whole := 0
	for i := range 400 {
		var markdown strings.Builder
		for range 12 {
			markdown.WriteString(pieces[random.IntN(len(pieces))])
		}
		kind := []Kind{PPTX, DOCX, XLSX, HTML}[i%4]
		content, err := Write(kind, request(markdown.String()))
		if err != nil {
			require.Regexp(t, `more cells|is no directive|nothing under|the picture`, err.Error(), markdown.String())
			continue
		}
		if whole++; kind != HTML {
			content = fmt.Append(nil, unpack(t, content))
		}
		require.NotContains(t, string(content), "\uFDD0", markdown.String())
	}
	assert.Greater(t, whole, 300)
}

func BenchmarkWrite(b *testing.B) {
	for _, kind := range []Kind{PPTX, DOCX, XLSX, HTML} {
		b.Run(string(kind), func(b *testing.B) {
			for b.Loop() {
				_, err := Write(kind, request(review))
				require.NoError(b, err)
			}
		})
	}
}
