package transcript_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"deskhand/app/formats/transcript"
)

func TestEachProgramsCaptionsGiveTheSameTalk(t *testing.T) {
	const want = "[00:00:03] João Conceição: O total é 42 & nada mais.\n[01:02:05] Bo: Is 1 < 2? Yes."
	const subRip = "1\n00:00:03,100 --> 00:00:05,000\nJoão Conceição: O total é\n42\n\n2\n00:00:05,000 --> 00:00:06,000\n{\\an8}<font color=\"red\">& nada mais.</font>\n\n" +
		"3\n01:02:05,000 --> 01:02:06,000 X1:40 X2:600\nBo: Is 1 < 2? <i>Yes.</i>\n"
	for name, captions := range map[string]string{
		"Teams": "WEBVTT\n\na1b2/12-0\n00:00:03.100 --> 00:00:05.000\n<v Jo&#227;o Conceição>O total é\n42</v>\n\na1b2/12-1\n00:00:05.000 --> 00:00:06.000\n" +
			"<v João Conceição>&amp; nada mais.</v>\n\nc3/1-0\n01:02:05.000 --> 01:02:06.000\n<v Bo>Is 1 &lt; 2? Yes.</v>",
		"Zoom": "WEBVTT\n\n1\n00:00:03.100 --> 00:00:05.000\nJoão Conceição: O total é 42\n\n2\n00:00:05.000 --> 00:00:06.000\nJoão Conceição: & nada mais.\n\n" +
			"3\n01:02:05.000 --> 01:02:06.000\nBo: Is 1 < 2? Yes.\n",
		"WebVTT in full": "WEBVTT - Review\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE made\nby a program\n\n00:03.100 --> 00:04.000 align:start\n<v.loud João Conceição>O total é\n\n" +
			"00:04.000 --> 00:05.000\n42\n\n00:05.000 --> 00:06.000\n<00:05.500><c.red>&amp; nada mais.</c>\n\n1:02:05.000 --> 1:02:06.000\n<v Bo>Is 1 &lt; 2?</v> <v Bo>Yes.",
		"SubRip":                     subRip,
		"SubRip, double spaced":      strings.ReplaceAll(subRip, "\n", " \n\n"),
		"SubRip, with no empty line": strings.ReplaceAll(subRip, "\n\n", "\n"),
	} {
		assert.Equal(t, want, transcript.Tidy(captions), name)
		assert.Equal(t, want, transcript.Tidy(strings.ReplaceAll(captions, " ", "\u00A0")), name)
	}
}

func TestOtherTextLosesNothing(t *testing.T) {
	const notes = "Review\n\n1\nAna: from 10:00 --> 11:00 we met.\nNOTE this\n  <b>Bo</b>: 2"
	assert.Equal(t, notes, transcript.Tidy("\n"+notes+"\n"))
	assert.Equal(t, "Review\n\n[00:00:01] Ana Hello. Bo 42", transcript.Tidy("Review\n\n0:0:1.0 --> 0:0:2.5\nAna\nHello.\n\n0:0:3.0 --> 0:0:4.5\nBo\n42\n\n0:0:5.0 --> 0:0:6.5"))
	assert.Empty(t, transcript.Tidy("WEBVTT\n\n"))
}

func TestNobodyIsGivenAnothersWords(t *testing.T) {
	cues := func(lines ...string) (captions string) {
		for _, line := range lines {
			captions += "\n\n00:01.000 --> 00:02.000\n" + line
		}
		return transcript.Tidy("WEBVTT" + captions)
	}
	for _, name := range []string{"Silva, Ana", "Ana | Finance", "ana_s@example.com", "+55 11 5555-0100", "Ana [Acme]"} {
		want := "[00:00:01] Bo: Who pays?\n[00:00:01] " + name + ": Not me.\n[00:00:01] Bo: I will."
		assert.Equal(t, want, cues("Bo: Who pays?", name+": Not me.", "Bo: I will."))
		assert.Equal(t, want, cues("Bo: Who pays?", "<i>"+name+": Not me.</i>", "Bo: I will."))
	}
	assert.Equal(t, "[00:00:01] Bo: Who pays?\n[00:00:01] I will.", cues("<v Bo>Who pays?</v>", "I will."))
}
